export type Tokens = {
  current(): Promise<string>;
  /** Databricks refused the last one. */
  rejected(): void;
};

export type Token = { readonly text: string; readonly expires: number };

/** The Databricks CLI renews a token only in its last ten seconds. */
const RENEW_BEFORE_MS = 5000;

/** The HTTP client would quote a bad header in its error. */
export const isTokenText = (text: unknown): text is string => typeof text === 'string' && /^[!-~]+$/.test(text);

export const tokenOf = (text: unknown, expires: number): Token | undefined =>
  isTokenText(text) ? { text, expires } : undefined;

/** Asks when there is no token, or it is about to expire. */
export function renewedTokens(ask: () => Promise<Token>): Tokens {
  let latest: Promise<Token> | undefined;
  return {
    async current() {
      // Chained, so that concurrent calls ask once.
      const next = latest?.then((token) => (token.expires - RENEW_BEFORE_MS < Date.now() ? ask() : token)) ?? ask();
      latest = next;
      try {
        return (await next).text;
      } catch (error) {
        if (latest === next) latest = undefined;
        throw error;
      }
    },
    rejected() {
      latest = undefined;
    },
  };
}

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

export type Latest<T> = { token?: Promise<T> };

/** Each call waits for the one before, so that concurrent calls ask once and no refresh token is used twice. */
export async function renewInTurn<T>(
  latest: Latest<T>,
  first: () => Promise<T>,
  renew: (token: T) => T | Promise<T>,
): Promise<T> {
  const next = latest.token?.then(renew) ?? first();
  latest.token = next;
  try {
    return await next;
  } catch (error) {
    if (latest.token === next) latest.token = undefined;
    throw error;
  }
}

/** Asks when there is no token, or it is about to expire. */
export function renewedTokens(ask: () => Promise<Token>): Tokens {
  const latest: Latest<Token> = {};
  const renew = (token: Token) => (token.expires - RENEW_BEFORE_MS < Date.now() ? ask() : token);
  return {
    current: async () => (await renewInTurn(latest, ask, renew)).text,
    rejected() {
      latest.token = undefined;
    },
  };
}

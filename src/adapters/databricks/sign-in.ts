import type { DBSQLClient } from '@databricks/sql';
import { Problem } from '../../model/errors.ts';
import type { Agent } from '../remote/agent.ts';
import { Setback } from '../remote/waiting.ts';
import { managedIdentityToken, principalToken } from './azure-tokens.ts';
import { azureCliToken, databricksCliToken } from './cli-tokens.ts';
import type { Candidates } from './credentials.ts';
import { metadataServiceToken } from './editor-tokens.ts';
import { googleToken } from './google-tokens.ts';
import { federatedToken } from './identity-tokens.ts';
import { oauthTokens } from './oauth-tokens.ts';
import type { Auth, Credentials } from './sign-in-ways.ts';
import { renewedTokens, type Tokens } from './tokens.ts';

export type SignIn = {
  authenticate(): Promise<{ Authorization: string }>;
  /** The way that gave the last token, or else the first to be tried. */
  auth(): Auth;
  /** Databricks refused the token. */
  rejected(): void;
  /** For a text from the service, which might repeat what it was sent. */
  withoutSecrets(text: string): string;
};

function tokensFor(url: URL, credentials: Credentials, client: DBSQLClient, agent: Agent): Tokens {
  switch (credentials.auth) {
    case 'token':
      return { current: async () => credentials.token, rejected() {} };
    case 'oauth-m2m':
    case 'browser':
      return oauthTokens(url, credentials, client);
    case 'cli':
      return renewedTokens(() => databricksCliToken(url, credentials.profile));
    case 'metadata-service':
      return renewedTokens(() => metadataServiceToken(url, credentials.address));
    case 'azure-cli':
      return renewedTokens(() => azureCliToken(credentials.tenantId));
    case 'azure-msi':
      return renewedTokens(() => managedIdentityToken(url, credentials.clientId, agent));
    case 'azure-client-secret':
    case 'github-oidc-azure':
      return renewedTokens(() => principalToken(url, credentials, agent));
    case 'google-credentials':
    case 'google-id':
      return renewedTokens(() => googleToken(url, credentials, agent));
    default:
      return renewedTokens(() => federatedToken(url, credentials, agent));
  }
}

type Way = { readonly auth: Auth; readonly tokens: Tokens };

/** A setback is waited out rather than passed over, so that a bad minute does not change who signs in. */
async function firstThatWorks(ways: readonly Way[], preface: string | undefined): Promise<Way> {
  const reasons = preface ? [preface] : [];
  for (const way of ways) {
    try {
      await way.tokens.current();
      return way;
    } catch (error) {
      if (!(error instanceof Problem) || error instanceof Setback) throw error;
      reasons.push(reasons.length > 0 ? `Tried ${way.auth}: ${error.message}` : error.message);
    }
  }
  throw new Problem('connection', reasons.join(' '));
}

export function createSignIn(url: URL, candidates: Candidates, client: DBSQLClient, agent: Agent): SignIn {
  const { ways: all, preface } = candidates;
  const ways = all.map((each) => ({ auth: each.auth, tokens: tokensFor(url, each, client, agent) }));
  const secrets = new Set(all.flatMap((each) => ('clientSecret' in each && each.clientSecret) || []));
  let chosen = ways.length === 1 && !preface ? ways[0] : undefined;
  return {
    async authenticate() {
      chosen ??= await firstThatWorks(ways, preface);
      const token = await chosen.tokens.current();
      secrets.add(token);
      return { Authorization: `Bearer ${token}` };
    },
    auth: () => (chosen ?? all[0]).auth,
    rejected: () => chosen?.tokens.rejected(),
    withoutSecrets: (text) => [...secrets].reduce((rest, secret) => rest.replaceAll(secret, '…'), text),
  };
}

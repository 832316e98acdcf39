import type { DBSQLClient } from '@databricks/sql';
import type { Agent } from '../remote/agent.ts';
import { azureCliToken, databricksCliToken } from './cli-tokens.ts';
import type { Credentials } from './credentials.ts';
import { entraToken, federatedToken } from './identity-tokens.ts';
import { oauthTokens } from './oauth-tokens.ts';
import { renewedTokens, type Tokens } from './tokens.ts';

export type SignIn = {
  authenticate(): Promise<{ Authorization: string }>;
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
    case 'azure-cli':
      return renewedTokens(() => azureCliToken(credentials.tenantId));
    case 'entra':
      return renewedTokens(() => entraToken(credentials, agent));
    default:
      return renewedTokens(() => federatedToken(url, credentials, agent));
  }
}

export function createSignIn(url: URL, credentials: Credentials, client: DBSQLClient, agent: Agent): SignIn {
  const tokens = tokensFor(url, credentials, client, agent);
  const secrets = new Set('clientSecret' in credentials && credentials.clientSecret ? [credentials.clientSecret] : []);
  return {
    async authenticate() {
      const token = await tokens.current();
      secrets.add(token);
      return { Authorization: `Bearer ${token}` };
    },
    rejected: tokens.rejected,
    withoutSecrets: (text) => [...secrets].reduce((rest, secret) => rest.replaceAll(secret, '…'), text),
  };
}

import type { DBSQLClient } from '@databricks/sql';
// The package's own `authType` refuses hosts outside a fixed list, such as government clouds and private
// names, and signs in once for each concurrent call. The class behind it does neither.
import {
  DatabricksOAuthManager,
  OAuthFlow,
} from '@databricks/sql/dist/connection/auth/DatabricksOAuth/OAuthManager.js';
import { defaultOAuthScopes } from '@databricks/sql/dist/connection/auth/DatabricksOAuth/OAuthScope.js';
import { messageOf, Problem } from '../../model/errors.ts';
import { codeOf } from '../remote/network.ts';
import type { Settings } from './credentials.ts';

type Token = Awaited<ReturnType<DatabricksOAuthManager['getToken']>>;

export type SignIn = {
  authenticate(): Promise<{ Authorization: string }>;
  /** Databricks refused the token. */
  rejected(): void;
};

/** Browser sign-ins, in memory only, so that two sides on one workspace open one window. */
const browserTokens = new Map<string, Promise<Token>>();

function explain(error: unknown, auth: string): unknown {
  const reason = messageOf(error);
  const status = (error as { response?: { statusCode?: number } }).response?.statusCode ?? 0;
  if (status === 429 || status >= 500) return Object.assign(new Error(reason), { statusCode: status });
  if (/^E[A-Z_]+$|CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(codeOf(error)) || /timed out/.test(reason)) return error;
  const advice =
    auth === 'browser'
      ? 'Try again with port 8030 free, or use a token.'
      : "Check `client_id` and `client_secret`, and that the service principal's secret has not expired.";
  return new Problem('connection', `Signing in to Databricks failed: ${reason}. ${advice}`);
}

export function createSignIn({ url, credentials }: Settings, client: DBSQLClient): SignIn {
  if (credentials.auth === 'token') {
    return { authenticate: async () => ({ Authorization: `Bearer ${credentials.token}` }), rejected() {} };
  }
  const { auth, clientId, clientSecret } = credentials;
  const flow = auth === 'browser' ? OAuthFlow.U2M : OAuthFlow.M2M;
  const manager = new DatabricksOAuthManager({ flow, host: url.host, clientId, clientSecret, context: client });
  const tokens = auth === 'browser' ? browserTokens : new Map<string, Promise<Token>>();
  const key = `${url.host} ${clientId}`;
  return {
    async authenticate() {
      // Chained, because a refresh token works only once.
      const next =
        tokens.get(key)?.then((token) => manager.refreshAccessToken(token)) ?? manager.getToken(defaultOAuthScopes);
      tokens.set(key, next);
      try {
        return { Authorization: `Bearer ${(await next).accessToken}` };
      } catch (error) {
        if (tokens.get(key) === next) tokens.delete(key);
        throw explain(error, auth);
      }
    },
    rejected() {
      if (auth === 'oauth-m2m') tokens.delete(key);
    },
  };
}

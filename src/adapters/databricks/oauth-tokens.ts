import type { DBSQLClient } from '@databricks/sql';
// The package's own `authType` refuses hosts outside a fixed list, such as government clouds and private
// names, and signs in once for each concurrent call. The class behind it does neither.
import {
  DatabricksOAuthManager,
  OAuthFlow,
} from '@databricks/sql/dist/connection/auth/DatabricksOAuth/OAuthManager.js';
import {
  defaultOAuthScopes,
  type OAuthScopes,
} from '@databricks/sql/dist/connection/auth/DatabricksOAuth/OAuthScope.js';
import { messageOf, Problem } from '../../model/errors.ts';
import { codeOf } from '../remote/network.ts';
import type { CredentialsOf } from './sign-in-ways.ts';
import { type Latest, renewInTurn, type Tokens } from './tokens.ts';
import { reasonInHeaders } from './transport.ts';

type Response = { readonly statusCode?: number; readonly headers?: Readonly<Record<string, string>> };
type Token = Awaited<ReturnType<DatabricksOAuthManager['getToken']>>;

/**
 * A secret refuses any scope wider than its own. The widest goes first, since a cluster needs `all-apis` and a
 * restricted query may not call a Unity Catalog function.
 */
const MACHINE_SCOPES = ['all-apis', 'sql', 'sql:restricted-query', 'sql:read:restricted-query'];

/** Browser sign-ins, in memory only, so that two sides on one workspace open one window. */
const browserTokens = new Map<string, Latest<Token>>();

/** The vendor's own asks for `all-apis` on behalf of a machine, whatever it is given. */
class Manager extends DatabricksOAuthManager {
  protected override getScopes(requested: OAuthScopes): OAuthScopes {
    return requested;
  }
}

async function machineToken(manager: Manager): Promise<Token> {
  const reasons = new Map<string, string>();
  for (const scope of MACHINE_SCOPES) {
    try {
      return await manager.getToken([scope]);
    } catch (error) {
      if (!/^(invalid_scope|access_denied)|\bscopes?\b/i.test(messageOf(error))) throw error;
      reasons.set(scope, messageOf(error));
    }
  }
  const advice = 'Generate a secret with the `sql` scope for the service principal.';
  throw new Problem('connection', `Signing in to Databricks failed: ${reasons.get('sql')}. ${advice}`);
}

function explain(error: unknown, auth: string): unknown {
  if (error instanceof Problem) return error;
  const { statusCode: status = 0, headers = {} } = (error as { response?: Response }).response ?? {};
  const reason = [messageOf(error), reasonInHeaders((name) => headers[name])].filter(Boolean).join(': ');
  if (status === 429 || status >= 500) return Object.assign(new Error(reason), { statusCode: status });
  if (/^E[A-Z_]+$|PROXY|CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(codeOf(error)) || /timed out/.test(reason))
    return error;
  const advice =
    auth === 'browser'
      ? 'Try again with port 8030 free, or use a token.'
      : "Check `client_id` and `client_secret`, and that the service principal's secret has not expired.";
  return new Problem('connection', `Signing in to Databricks failed: ${reason}. ${advice}`);
}

export function oauthTokens(
  url: URL,
  { auth, clientId, clientSecret }: CredentialsOf<'oauth-m2m' | 'browser'>,
  client: DBSQLClient,
): Tokens {
  const flow = auth === 'browser' ? OAuthFlow.U2M : OAuthFlow.M2M;
  const manager = new Manager({ flow, host: url.host, clientId, clientSecret, context: client });
  const first = () => (auth === 'browser' ? manager.getToken(defaultOAuthScopes) : machineToken(manager));
  const key = `${url.host} ${clientId}`;
  if (auth === 'browser' && !browserTokens.has(key)) browserTokens.set(key, {});
  const latest = (auth === 'browser' && browserTokens.get(key)) || {};
  return {
    async current() {
      try {
        return (await renewInTurn(latest, first, (token) => manager.refreshAccessToken(token))).accessToken;
      } catch (error) {
        throw explain(error, auth);
      }
    },
    rejected() {
      if (auth === 'oauth-m2m') latest.token = undefined;
    },
  };
}

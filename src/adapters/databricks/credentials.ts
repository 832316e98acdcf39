import { Problem } from '../../model/errors.ts';
import type { DatabricksConnection } from './settings.ts';

export type Credentials =
  | { readonly auth: 'token'; readonly token: string }
  | { readonly auth: 'oauth-m2m' | 'browser'; readonly clientId?: string; readonly clientSecret?: string };

export type Settings = { readonly url: URL; readonly path: string; readonly credentials: Credentials };

const AUTH_TYPES: Readonly<Record<string, Credentials['auth']>> = {
  pat: 'token',
  'oauth-m2m': 'oauth-m2m',
  'external-browser': 'browser',
  'databricks-cli': 'browser',
};

const variable = (name: string) => process.env[`DATABRICKS_${name}`]?.trim() || undefined;

function required(value: string | undefined, setting: string): string {
  const text = value?.trim() || variable(setting.toUpperCase());
  if (text) return text;
  throw new Problem('input', `Databricks needs \`${setting}\`. Set it, or set DATABRICKS_${setting.toUpperCase()}.`);
}

/** What the config names comes before whatever happens to be in the environment. */
function chooseAuth({ auth, token, client_id, client_secret }: DatabricksConnection): Credentials['auth'] {
  if (auth) return auth;
  if (token) return 'token';
  if (client_id || client_secret) return 'oauth-m2m';
  const named = AUTH_TYPES[variable('AUTH_TYPE') ?? ''];
  if (named) return named;
  if (variable('TOKEN')) return 'token';
  if (variable('CLIENT_SECRET')) return 'oauth-m2m';
  const ways = 'Set DATABRICKS_TOKEN, or DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET, or `auth: browser`.';
  throw new Problem('connection', `No Databricks credentials were found. ${ways}`);
}

function credentialsOf(connection: DatabricksConnection): Credentials {
  const auth = chooseAuth(connection);
  if (auth === 'browser') return { auth, clientId: connection.client_id };
  if (auth === 'oauth-m2m') {
    const clientId = required(connection.client_id, 'client_id');
    return { auth, clientId, clientSecret: required(connection.client_secret, 'client_secret') };
  }
  const token = required(connection.token, 'token');
  // The HTTP client would quote a bad header in its error.
  if (/[^!-~]/.test(token))
    throw new Problem('input', 'The Databricks token holds a space or a stray character. Copy it again.');
  return { auth, token };
}

function urlOf(host: string): URL {
  const text = host.includes('://') ? host : `https://${host}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'https:' && !url.username && !url.password) return url;
  throw new Problem('input', 'The Databricks `host` must be a host name or an https:// address, with no user name.');
}

export function resolveSettings(connection: DatabricksConnection): Settings {
  const host = required(connection.host ?? variable('HOST') ?? variable('SERVER_HOSTNAME'), 'host');
  const warehouse = variable('WAREHOUSE_ID');
  const path = connection.http_path ?? variable('HTTP_PATH') ?? (warehouse && `/sql/1.0/warehouses/${warehouse}`);
  return { url: urlOf(host), path: required(path, 'http_path'), credentials: credentialsOf(connection) };
}

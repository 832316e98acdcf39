// Where the server is and how to sign in, from the config first and then as psql finds them.
import { existsSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import type { ConnectionOptions } from 'node:tls';
import pgpass from 'pgpass';
import { Problem } from '../../model/errors.ts';
import { readPem } from '../remote/pem.ts';
import { portNumber } from '../remote/settings.ts';
import type { PostgresConnection } from './settings.ts';

export type Login = { readonly host: string; readonly port: number; readonly user: string; readonly database: string };

/** `optional`: a server that has no TLS will do. */
export type Tls = { readonly options: ConnectionOptions | false; readonly optional: boolean };

const variable = (name: string) => process.env[name] || undefined;

export const isSocket = (host: string): boolean => host.startsWith('/');

export function loginOf(connection: PostgresConnection): Login {
  const host = connection.host || variable('PGHOST');
  if (!host && variable('PGSERVICE')) {
    throw new Problem('input', 'PGSERVICE is set, and service files are not read. Set `host` or PGHOST.');
  }
  const port = portNumber(connection.port || variable('PGPORT') || 5432, 'PostgreSQL');
  const user = connection.user || variable('PGUSER') || userInfo().username;
  return { host: host ?? 'localhost', port, user, database: connection.database || variable('PGDATABASE') || user };
}

/** Called only if the server asks for one. */
export async function passwordOf(connection: PostgresConnection, login: Login): Promise<string> {
  const given = connection.password || variable('PGPASSWORD');
  if (given) return given;
  const warnings = new PassThrough({ encoding: 'utf8' });
  pgpass.warnTo(warnings);
  const host = isSocket(login.host) ? 'localhost' : login.host;
  const found = await new Promise<string | undefined>((resolve) => pgpass({ ...login, host }, resolve));
  if (found !== undefined) return found;
  const ignored = String(warnings.read() ?? '')
    .replace('WARNING: ', 'The ')
    .trim();
  const advice = ignored ? `${ignored}.` : 'Set PGPASSWORD, or add a line to ~/.pgpass.';
  throw new Problem('connection', `PostgreSQL asks for the password of ${login.user}. ${advice}`);
}

/** The file that is named, or else the one where psql looks, if it is there. */
function pemOf(named: string | undefined, namedBy: string, usual: string): string | undefined {
  const path = named ?? join(homedir(), '.postgresql', usual);
  if (!named && !existsSync(path)) return undefined;
  return readPem({ path, namedBy: named ? namedBy : usual }, usual.endsWith('.key') ? 'key' : 'certificate');
}

/** The certificate is verified under every mode but `disable`, since one that is not proves nothing. */
export function tlsOf(connection: PostgresConnection, { host }: Login): Tls {
  const mode = connection.sslmode ?? variable('PGSSLMODE') ?? 'prefer';
  if (mode === 'disable' || isSocket(host)) return { options: false, optional: false };
  const authority = connection.ca_file || variable('PGSSLROOTCERT');
  const ca =
    authority === 'system'
      ? undefined
      : pemOf(authority, connection.ca_file ? '`ca_file`' : 'PGSSLROOTCERT', 'root.crt');
  // Any public authority signs for anyone who asks.
  if (mode === 'verify-ca' && !ca) throw new Problem('input', '`sslmode: verify-ca` needs `ca_file`.');
  const options: ConnectionOptions = {
    ca,
    cert: pemOf(variable('PGSSLCERT'), 'PGSSLCERT', 'postgresql.crt'),
    key: pemOf(variable('PGSSLKEY'), 'PGSSLKEY', 'postgresql.key'),
    rejectUnauthorized: true,
    ...(mode === 'verify-ca' && { checkServerIdentity: () => undefined }),
  };
  const onThisMachine = /^(localhost|127(\.\d+){3}|::1)$/i.test(host);
  return { options, optional: onThisMachine && !authority && (mode === 'prefer' || mode === 'allow') };
}

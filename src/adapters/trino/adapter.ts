import type { Adapter, DbtTarget } from '../adapter.ts';
import { inProject } from '../remote/settings.ts';
import { settings, type TrinoConnection } from './settings.ts';

export const trino: Adapter<TrinoConnection> = {
  type: 'trino',
  settings,
  open: async (connection) => (await import('./trino-driver.ts')).createTrinoDriver(connection),
  // Whatever the host, since two clusters often share one metastore.
  home: ({ catalog, schema }) => ({ catalog: catalog.toLowerCase(), schema }),
  mayMount: ['athena'],
  externalPackages: ['trino-client', 'proxy-agent'],
  init: { label: 'Trino', hint: 'or Starburst', secretsFrom: 'TRINO_PASSWORD or TRINO_TOKEN' },
  dbt: {
    types: ['trino'],
    dialect: 'trino',
    grammar: 'trino',
    connection: fromDbt,
    crossesCatalogs: true,
    defaultStrategy: 'append',
  },
};

/** dbt's `cert` is a path, or says whether to verify. */
function authorityOf(target: DbtTarget): string | undefined {
  const cert = target.text('cert');
  if (/^false$/i.test(cert ?? '')) {
    target.noteIfSet('cert', "The server's certificate is always verified: set `ca_file` if it is a private one.");
  }
  if (cert === undefined || /^(true|false)$/i.test(cert)) return undefined;
  return inProject(target, cert);
}

function signInOf(target: DbtTarget): Pick<TrinoConnection, 'password' | 'token' | 'http_scheme'> {
  const method = target.text('method') ?? 'none';
  // With this method alone dbt speaks plain HTTP, unless it is told otherwise.
  if (method === 'none') return { http_scheme: (target.text('http_scheme') ?? 'http') === 'http' ? 'http' : undefined };
  if (target.has('jwt_token') && method !== 'ldap') return { token: target.secret('jwt_token', 'TRINO_TOKEN') };
  if (target.has('password') && method !== 'kerberos') return { password: target.secret('password', 'TRINO_PASSWORD') };
  target.noteIfSet('method', 'Set TRINO_PASSWORD or TRINO_TOKEN.');
  return {};
}

function fromDbt(target: DbtTarget): TrinoConnection {
  for (const name of ['impersonation_user', 'roles']) target.noteIfSet(name, 'The user needs the grants by default.');
  for (const name of ['session_properties', 'http_headers']) target.noteIfSet(name, "The server's defaults apply.");
  return {
    type: 'trino',
    host: target.required('host'),
    port: target.text('port'),
    user: target.text('user'),
    catalog: target.text('catalog') ?? target.required('database'),
    schema: target.required('schema'),
    ...signInOf(target),
    ca_file: authorityOf(target),
  };
}

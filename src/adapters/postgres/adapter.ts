import type { Adapter, DbtTarget } from '../adapter.ts';
import { inProject } from '../remote/settings.ts';
import { type PostgresConnection, SSL_MODES, settings } from './settings.ts';

export const postgres: Adapter<PostgresConnection> = {
  type: 'postgres',
  settings,
  open: async (connection) => (await import('./postgres-driver.ts')).createPostgresDriver(connection),
  // Whatever the host, since two spellings of one would make a fixed schema pass against itself.
  home: ({ database = process.env.PGDATABASE ?? '', schema = 'public' }) => ({ catalog: database, schema }),
  placeVariables: ['PGHOST', 'PGPORT', 'PGDATABASE', 'PGUSER'],
  externalPackages: ['pg', 'pgpass'],
  init: { label: 'PostgreSQL', secretsFrom: 'PGPASSWORD or ~/.pgpass' },
  dbt: {
    types: ['postgres'],
    dialect: 'postgres',
    grammar: 'postgresql',
    connection: fromDbt,
    rareHazards: ['concat_null', 'array_position'],
  },
};

function fromDbt(target: DbtTarget): PostgresConnection {
  target.noteIfSet('sslkey', 'Set PGSSLCERT and PGSSLKEY.');
  const sslmode = SSL_MODES.find((mode) => mode === target.text('sslmode'));
  if (!sslmode)
    target.noteIfSet('sslmode', "The server's certificate is always verified: set `ca_file` if it is a private one.");
  const authority = target.text('sslrootcert');
  return {
    type: 'postgres',
    host: target.text('host'),
    port: target.text('port'),
    user: target.text('user'),
    database: target.text('dbname', 'database'),
    schema: target.required('schema'),
    password: target.secret(target.has('pass') ? 'pass' : 'password', 'PGPASSWORD', {
      host: process.env.PGHOST,
      user: process.env.PGUSER,
    }),
    role: target.text('role'),
    sslmode,
    ca_file: authority && authority !== 'system' ? inProject(target, authority) : undefined,
  };
}

import { dbtSecrets, maxConcurrentQueries } from '../remote/settings.ts';
import { type ConnectionOf, FLAG_ONLY, type Settings } from '../settings.ts';

export const SSL_MODES = ['verify-full', 'verify-ca', 'disable'] as const;

export const settings = {
  host: {
    description: 'A host name, or the folder of a Unix socket. By default PGHOST, then localhost.',
    value: (is) => is.address,
    init: { question: 'PostgreSQL host', variable: 'PGHOST', otherwise: 'localhost' },
  },
  port: {
    description: 'By default PGPORT, then 5432.',
    value: (is) => is.positiveInteger.or(is.text),
    init: { question: 'Port', variable: 'PGPORT', otherwise: '5432' },
  },
  user: {
    description: 'By default PGUSER, then your login name.',
    init: { question: 'User', variable: 'PGUSER', otherwise: 'your login name' },
  },
  database: {
    description: "By default PGDATABASE, then the user's name.",
    init: { question: 'Database', variable: 'PGDATABASE', otherwise: "the user's name" },
  },
  schema: {
    description: 'The schema that holds the tables. public by default.',
    init: { question: 'Schema', otherwise: 'public' },
  },
  password: {
    kind: 'secret',
    description: 'A variable that holds the password. By default PGPASSWORD, then ~/.pgpass.',
  },
  ...dbtSecrets,
  role: { description: 'A role to take on after signing in.', init: FLAG_ONLY },
  sslmode: {
    description: 'verify-full by default. verify-ca leaves out the check of the host name, and disable leaves out TLS.',
    value: (is) => is.oneOf(SSL_MODES),
    init: FLAG_ONLY,
  },
  ca_file: {
    kind: 'path',
    description: 'A PEM file with the certificate authority to trust. Relative to this file. PGSSLROOTCERT by default.',
    init: FLAG_ONLY,
  },
  max_concurrent_queries: maxConcurrentQueries,
} satisfies Settings;

export type PostgresConnection = ConnectionOf<'postgres', typeof settings>;

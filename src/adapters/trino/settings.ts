import { caFile, dbtSecrets, maxConcurrentQueries } from '../remote/settings.ts';
import { type ConnectionOf, FLAG_ONLY, type Settings } from '../settings.ts';

export const settings = {
  host: {
    required: true,
    description: "The coordinator's host name.",
    value: (is) => is.address,
    init: { question: 'Trino host' },
  },
  port: {
    description: '443 by default, or 8080 over plain HTTP.',
    value: (is) => is.positiveInteger.or(is.text),
    init: { question: 'Port', otherwise: '443' },
  },
  user: {
    description: 'Who signs in. With a token it can be left out.',
    init: { question: 'User', otherwise: "the token's" },
  },
  catalog: { required: true, description: 'The catalog that holds the schema.', init: { question: 'Catalog' } },
  schema: { required: true, description: 'The schema that holds the tables.', init: { question: 'Schema' } },
  password: { kind: 'secret', description: 'A variable that holds the password. TRINO_PASSWORD by default.' },
  token: { kind: 'secret', description: 'A variable that holds a JWT or an OAuth token. TRINO_TOKEN by default.' },
  ...dbtSecrets,
  http_scheme: {
    description: 'https by default. http is for a server with no sign-in, and takes no password or token.',
    value: (is) => is.oneOf(['https', 'http']),
    init: FLAG_ONLY,
  },
  ca_file: caFile,
  max_concurrent_queries: maxConcurrentQueries,
} satisfies Settings;

export type TrinoConnection = ConnectionOf<'trino', typeof settings>;

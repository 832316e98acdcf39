import { maxConcurrentQueries } from '../remote/settings.ts';
import { type ConnectionOf, FLAG_ONLY, type Settings } from '../settings.ts';

const SIGN_INS = [
  { value: 'token', label: 'With a token', hint: 'from DATABRICKS_TOKEN' },
  {
    value: 'oauth-m2m',
    label: 'As a service principal',
    hint: 'from DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET',
  },
  { value: 'browser', label: 'In the browser' },
] as const;

export const settings = {
  host: {
    description: 'The workspace host. DATABRICKS_HOST by default.',
    value: (is) => is.address,
    init: { question: 'Workspace host', variable: 'DATABRICKS_HOST' },
  },
  http_path: {
    description: "The SQL warehouse's HTTP path. DATABRICKS_HTTP_PATH by default.",
    init: { question: "The SQL warehouse's HTTP path", variable: 'DATABRICKS_HTTP_PATH' },
  },
  catalog: {
    description: "By default, the workspace's default catalog.",
    init: { question: 'Catalog', otherwise: "the workspace's default" },
  },
  schema: { required: true, description: 'The schema that holds the tables.', init: { question: 'Schema' } },
  auth: {
    description: 'By default, whichever has its secret set.',
    value: (is) => is.oneOf(SIGN_INS.map(({ value }) => value)),
    init: {
      question: 'How do you sign in?',
      otherwise: 'whichever has its secret set',
      menu: { choices: SIGN_INS, likely: () => (process.env.DATABRICKS_CLIENT_SECRET ? 'oauth-m2m' : 'token') },
    },
  },
  token: { kind: 'secret', description: 'A variable that holds the token. DATABRICKS_TOKEN by default.' },
  client_id: { description: "The service principal's id. DATABRICKS_CLIENT_ID by default.", init: FLAG_ONLY },
  client_secret: {
    kind: 'secret',
    description: 'A variable that holds its secret. DATABRICKS_CLIENT_SECRET by default.',
  },
  ca_file: {
    kind: 'path',
    description: 'A PEM file with a certificate authority to trust. Relative to this file.',
    init: FLAG_ONLY,
  },
  max_concurrent_queries: maxConcurrentQueries,
} satisfies Settings;

export type DatabricksConnection = ConnectionOf<'databricks', typeof settings>;

import { existsSync } from 'node:fs';
import { caFile, dbtSecrets, maxConcurrentQueries } from '../remote/settings.ts';
import { type ConnectionOf, FLAG_ONLY, type InitSetting, type Settings } from '../settings.ts';
import { profilesPath, variable } from './variables.ts';

const SIGN_INS = [
  { value: 'token', label: 'With a token', hint: 'from DATABRICKS_TOKEN' },
  {
    value: 'oauth-m2m',
    label: 'As a service principal',
    hint: 'from DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET',
  },
  { value: 'browser', label: 'In the browser' },
  { value: 'profile', label: 'As the Databricks CLI does', hint: 'from ~/.databrickscfg' },
  { value: 'azure-client-secret', label: 'As an Entra ID principal', hint: 'from ARM_CLIENT_ID and ARM_CLIENT_SECRET' },
] as const;

function likelySignIn(): string {
  if (variable('CLIENT_SECRET')) return 'oauth-m2m';
  return !variable('TOKEN') && existsSync(profilesPath()) ? 'profile' : 'token';
}

function fromProfile(key: 'host' | 'warehouse_id'): InitSetting['suppliedBy'] {
  return async (known) => (await import('./workspace.ts')).profileWith(key, known);
}

export const settings = {
  profile: {
    description: 'A profile in ~/.databrickscfg, for the host and the sign-in.',
    init: FLAG_ONLY,
  },
  host: {
    description: "The workspace host. By default, DATABRICKS_HOST or the profile's.",
    value: (is) => is.address,
    init: { question: 'Workspace host', variable: 'DATABRICKS_HOST', suppliedBy: fromProfile('host') },
  },
  http_path: {
    description: "The SQL warehouse's HTTP path. DATABRICKS_HTTP_PATH by default.",
    init: {
      question: "The SQL warehouse's HTTP path",
      variable: 'DATABRICKS_HTTP_PATH',
      suppliedBy: fromProfile('warehouse_id'),
    },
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
      menu: { choices: SIGN_INS, likely: likelySignIn },
    },
  },
  token: { kind: 'secret', description: 'A variable that holds the token. DATABRICKS_TOKEN by default.' },
  client_id: { description: "The service principal's id. DATABRICKS_CLIENT_ID by default.", init: FLAG_ONLY },
  client_secret: {
    kind: 'secret',
    description: 'A variable that holds its secret. DATABRICKS_CLIENT_SECRET by default.',
  },
  azure_client_id: { description: "An Entra ID principal's id. ARM_CLIENT_ID by default.", init: FLAG_ONLY },
  azure_client_secret: {
    kind: 'secret',
    description: 'A variable that holds its secret. ARM_CLIENT_SECRET by default.',
  },
  ...dbtSecrets,
  ca_file: caFile,
  max_concurrent_queries: maxConcurrentQueries,
} satisfies Settings;

export type DatabricksConnection = ConnectionOf<'databricks', typeof settings>;

// The ways to sign in that the Databricks CLI knows, and what each needs of a profile or the variables.
import type { Cloud } from './clouds.ts';

export type Credentials =
  | { readonly auth: 'token'; readonly token: string }
  | { readonly auth: 'oauth-m2m' | 'browser'; readonly clientId?: string; readonly clientSecret?: string }
  /** The Databricks CLI keeps the sign-in. */
  | { readonly auth: 'cli'; readonly profile?: string }
  | { readonly auth: 'metadata-service'; readonly address: string }
  | { readonly auth: 'azure-cli'; readonly tenantId?: string }
  | { readonly auth: 'azure-msi'; readonly clientId?: string }
  /** Without a secret, GitHub vouches for the principal. */
  | {
      readonly auth: 'azure-client-secret' | 'github-oidc-azure';
      readonly tenantId?: string;
      readonly clientId: string;
      readonly clientSecret?: string;
    }
  | { readonly auth: 'github-oidc' | 'azure-devops-oidc'; readonly clientId?: string; readonly audience?: string }
  /** `from` is the variable or the file that holds the identity token. */
  | { readonly auth: 'env-oidc' | 'file-oidc'; readonly clientId?: string; readonly from: string }
  /** `key` is a service account's JSON, or its file. */
  | { readonly auth: 'google-credentials'; readonly key: string }
  | { readonly auth: 'google-id'; readonly account: string };

export type Auth = Credentials['auth'];
export type CredentialsOf<Way extends Auth> = Credentials & { readonly auth: Way };

/** The variable that stands for each key of a profile. */
export const VARIABLES = {
  token: 'DATABRICKS_TOKEN',
  client_id: 'DATABRICKS_CLIENT_ID',
  client_secret: 'DATABRICKS_CLIENT_SECRET',
  metadata_service_url: 'DATABRICKS_METADATA_SERVICE_URL',
  azure_tenant_id: 'ARM_TENANT_ID',
  azure_client_id: 'ARM_CLIENT_ID',
  azure_client_secret: 'ARM_CLIENT_SECRET',
  azure_use_msi: 'ARM_USE_MSI',
  audience: 'DATABRICKS_TOKEN_AUDIENCE',
  oidc_token_env: 'DATABRICKS_OIDC_TOKEN_ENV',
  databricks_id_token_filepath: 'DATABRICKS_OIDC_TOKEN_FILEPATH',
  google_credentials: 'GOOGLE_CREDENTIALS',
  google_service_account: 'DATABRICKS_GOOGLE_SERVICE_ACCOUNT',
};

export type Key = keyof typeof VARIABLES;
export type Found = Credentials | { readonly lacks: Key };
type Lookup = (key: Key) => string | undefined;

const needing = (key: Key, value: Lookup, make: (given: string) => Found): Found => {
  const given = value(key);
  return given ? make(given) : { lacks: key };
};

const offersGithubIdentity = () => Boolean(process.env.ACTIONS_ID_TOKEN_REQUEST_TOKEN);
const identityVariable = (value: Lookup) => value('oidc_token_env') ?? 'DATABRICKS_OIDC_TOKEN';

type Provider = {
  find(value: Lookup): Found;
  /** Whether the Databricks CLI would try it where no `auth_type` is set, provided that it lacks nothing. */
  isLikely(value: Lookup, cloud: Cloud): boolean;
};

/** The ways in which something other than Databricks says who the user is, in the order in which the CLI tries them. */
const PROVIDERS = {
  'metadata-service': {
    find: (value) => needing('metadata_service_url', value, (address) => ({ auth: 'metadata-service', address })),
    isLikely: () => true,
  },
  'github-oidc': {
    find: (value) => ({ auth: 'github-oidc', clientId: value('client_id'), audience: value('audience') }),
    isLikely: offersGithubIdentity,
  },
  'azure-devops-oidc': {
    find: (value) => ({ auth: 'azure-devops-oidc', clientId: value('client_id') }),
    isLikely: () => Boolean(process.env.SYSTEM_ACCESSTOKEN),
  },
  'env-oidc': {
    find: (value) => ({ auth: 'env-oidc', clientId: value('client_id'), from: identityVariable(value) }),
    isLikely: (value) => Boolean(process.env[identityVariable(value)]),
  },
  'file-oidc': {
    find: (value) =>
      needing('databricks_id_token_filepath', value, (from) => ({
        auth: 'file-oidc',
        clientId: value('client_id'),
        from,
      })),
    isLikely: () => true,
  },
  'github-oidc-azure': {
    find: (value) =>
      needing('azure_client_id', value, (clientId) => ({
        auth: 'github-oidc-azure',
        tenantId: value('azure_tenant_id'),
        clientId,
      })),
    isLikely: (_, cloud) => cloud === 'azure' && offersGithubIdentity(),
  },
  'azure-msi': {
    find: (value) => ({ auth: 'azure-msi', clientId: value('azure_client_id') }),
    isLikely: (value, cloud) => cloud === 'azure' && /^(true|1)$/i.test(value('azure_use_msi') ?? ''),
  },
  'azure-client-secret': {
    find: (value) =>
      needing('azure_client_id', value, (clientId) =>
        needing('azure_client_secret', value, (clientSecret) => ({
          auth: 'azure-client-secret',
          tenantId: value('azure_tenant_id'),
          clientId,
          clientSecret,
        })),
      ),
    isLikely: (_, cloud) => cloud === 'azure',
  },
  'azure-cli': {
    find: (value) => ({ auth: 'azure-cli', tenantId: value('azure_tenant_id') }),
    isLikely: (_, cloud) => cloud === 'azure',
  },
  'google-credentials': {
    find: (value) => needing('google_credentials', value, (key) => ({ auth: 'google-credentials', key })),
    isLikely: (_, cloud) => cloud === 'google',
  },
  'google-id': {
    find: (value) => needing('google_service_account', value, (account) => ({ auth: 'google-id', account })),
    isLikely: (_, cloud) => cloud === 'google',
  },
} satisfies Partial<Record<Auth, Provider>>;

/** By the Databricks CLI's `auth_type`. */
export const AUTH_TYPES = new Map<string | undefined, Auth>([
  ['pat', 'token'],
  ['oauth-m2m', 'oauth-m2m'],
  // It adds a header that only the account's own API reads.
  ['oauth-m2m-gcp', 'oauth-m2m'],
  ['external-browser', 'browser'],
  ['databricks-cli', 'cli'],
  ...Object.keys(PROVIDERS).map((type) => [type, type as Auth] as const),
]);

export const byProvider = (auth: keyof typeof PROVIDERS, value: Lookup): Found => PROVIDERS[auth].find(value);

export function likelyProviders(value: Lookup, cloud: Cloud): Credentials[] {
  const likely = Object.values<Provider>(PROVIDERS).filter(({ isLikely }) => isLikely(value, cloud));
  return likely.map(({ find }) => find(value)).filter((found) => 'auth' in found);
}

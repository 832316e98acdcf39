// Whom to sign in as: what the config says, then the variables and the workspace's profile.
import { Problem } from '../../model/errors.ts';
import type { Profile } from './profiles.ts';
import type { DatabricksConnection } from './settings.ts';
import { isTokenText } from './tokens.ts';
import { hostVariable, variable } from './variables.ts';
import { isAt, parseHost, profileOf, type Workspace } from './workspace.ts';

export type Credentials =
  | { readonly auth: 'token'; readonly token: string }
  | { readonly auth: 'oauth-m2m' | 'browser'; readonly clientId?: string; readonly clientSecret?: string }
  /** The Databricks CLI keeps the sign-in. */
  | { readonly auth: 'cli'; readonly profile?: string }
  | { readonly auth: 'azure-cli'; readonly tenantId?: string }
  | { readonly auth: 'entra'; readonly tenantId: string; readonly clientId: string; readonly clientSecret: string }
  | { readonly auth: 'github-oidc'; readonly clientId?: string; readonly audience?: string }
  /** `from` is the variable or the file that holds the identity token. */
  | { readonly auth: 'env-oidc' | 'file-oidc'; readonly clientId?: string; readonly from: string };

export type CredentialsOf<Way extends Auth> = Credentials & { readonly auth: Way };

type Auth = Credentials['auth'];
type Source = Omit<Profile, 'name'> & { readonly name?: string; readonly auth?: Auth };

const AUTH_TYPES = new Map<string | undefined, Auth>([
  ['pat', 'token'],
  ['oauth-m2m', 'oauth-m2m'],
  ['external-browser', 'browser'],
  ['databricks-cli', 'cli'],
  ['azure-cli', 'azure-cli'],
  ['azure-client-secret', 'entra'],
  ['github-oidc', 'github-oidc'],
  ['env-oidc', 'env-oidc'],
  ['file-oidc', 'file-oidc'],
]);

/** The variable that stands for each key of a profile. */
const VARIABLES = {
  token: 'DATABRICKS_TOKEN',
  client_id: 'DATABRICKS_CLIENT_ID',
  client_secret: 'DATABRICKS_CLIENT_SECRET',
  azure_tenant_id: 'ARM_TENANT_ID',
  azure_client_id: 'ARM_CLIENT_ID',
  azure_client_secret: 'ARM_CLIENT_SECRET',
  audience: 'DATABRICKS_TOKEN_AUDIENCE',
  oidc_token_env: 'DATABRICKS_OIDC_TOKEN_ENV',
  databricks_id_token_filepath: 'DATABRICKS_OIDC_TOKEN_FILEPATH',
};

type Key = keyof typeof VARIABLES;

const WAYS =
  'Set DATABRICKS_TOKEN, or DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET, or `auth: browser`, or run `databricks auth login`.';

function fromConfig({ auth, token, client_id, client_secret }: DatabricksConnection): Source {
  const implied = !token && client_id ? 'oauth-m2m' : undefined;
  return { auth: auth === 'profile' ? undefined : (auth ?? implied), token, client_id, client_secret };
}

function fromVariables(): Source {
  const values = Object.entries(VARIABLES).map(([key, name]) => [key, process.env[name]?.trim() || undefined]);
  return { ...Object.fromEntries(values), auth: AUTH_TYPES.get(variable('AUTH_TYPE')) };
}

function authOf({ name, auth, auth_type, token, client_secret, azure_client_secret }: Source): Auth | undefined {
  if (auth_type && !AUTH_TYPES.has(auth_type)) {
    const way = `signs in by ${auth_type}, which driftscope cannot`;
    throw new Problem('connection', `The Databricks profile "${name}" ${way}. ${WAYS}`);
  }
  const implied = token ? 'token' : client_secret ? 'oauth-m2m' : undefined;
  // The ARM variables are also set for other tools, so only a profile's Entra ID secret speaks for itself.
  return auth ?? AUTH_TYPES.get(auth_type) ?? implied ?? (name && azure_client_secret ? 'entra' : undefined);
}

type Found = Credentials | { readonly lacks: Key };

/** The ways in which another provider than Databricks says who the user is. */
function byProvider(
  auth: Exclude<Auth, 'token' | 'oauth-m2m' | 'browser' | 'cli'>,
  value: (key: Key) => string | undefined,
): Found {
  const tenantId = value('azure_tenant_id');
  if (auth === 'azure-cli') return { auth, tenantId };
  if (auth === 'entra') {
    const [clientId, clientSecret] = [value('azure_client_id'), value('azure_client_secret')];
    if (tenantId && clientId && clientSecret) return { auth, tenantId, clientId, clientSecret };
    return { lacks: tenantId ? (clientId ? 'azure_client_secret' : 'azure_client_id') : 'azure_tenant_id' };
  }
  const clientId = value('client_id');
  if (auth === 'github-oidc') return { auth, clientId, audience: value('audience') };
  if (auth === 'env-oidc') return { auth, clientId, from: value('oidc_token_env') ?? 'DATABRICKS_OIDC_TOKEN' };
  const from = value('databricks_id_token_filepath');
  return from ? { auth, clientId, from } : { lacks: 'databricks_id_token_filepath' };
}

/** The first source that has a way to sign in decides it. Gives the name of a setting if that is all that it lacks. */
function combine(sources: readonly Source[]): Found | undefined {
  const holder = (key: keyof Source) => sources.find((source) => source[key]?.trim());
  const profile = holder('name')?.name;
  const decider = sources.find(authOf);
  // A profile with nothing but a host leaves the sign-in to the CLI.
  const auth = decider ? authOf(decider) : profile ? 'cli' : undefined;
  if (auth === undefined) return undefined;
  if (auth === 'cli') return { auth, profile };
  if (auth === 'browser') return { auth, clientId: sources[0]?.client_id };
  if (auth === 'token') {
    const token = holder('token')?.token?.trim();
    return token ? { auth, token } : { lacks: 'token' };
  }
  if (auth !== 'oauth-m2m') return byProvider(auth, (key) => holder(key)?.[key]?.trim());
  const secret = holder('client_secret');
  const clientId = (sources[0]?.client_id || secret?.client_id || holder('client_id')?.client_id)?.trim();
  if (!clientId) return { lacks: 'client_id' };
  return secret ? { auth, clientId, clientSecret: secret.client_secret?.trim() } : { lacks: 'client_secret' };
}

/** Whether DATABRICKS_HOST says that the variables are another workspace's. */
const variablesAreForeign = ({ url }: Workspace) => hostVariable() !== undefined && !isAt(hostVariable(), url);

async function search(connection: DatabricksConnection, workspace: Workspace) {
  const config = fromConfig(connection);
  const { profile } = workspace;
  // Nothing says that the variables are for the workspace of a profile that nobody named.
  const unnamed = profile && !connection.profile && !variable('CONFIG_PROFILE');
  const variables = connection.auth === 'profile' || unnamed ? {} : fromVariables();
  const foreign = variablesAreForeign(workspace);
  const own = foreign ? {} : variables;
  if (profile) return combine([config, profile, own]);

  const found = combine([config, own]);
  if (found && 'auth' in found) return found;
  // A token is one workspace's, but a service principal may belong to several.
  const principal = foreign ? { client_id: variables.client_id, client_secret: variables.client_secret } : {};
  return combine([config, own, (await profileOf(workspace)) ?? {}, principal]);
}

export async function findCredentials(connection: DatabricksConnection, workspace: Workspace): Promise<Credentials> {
  const found = await search(connection, workspace);
  if (found && 'auth' in found) {
    if (found.auth !== 'token' || isTokenText(found.token)) return found;
    throw new Problem('input', 'The Databricks token holds a space or a stray character. Copy it again.');
  }
  if ((found?.lacks ?? 'token') === 'token' && variable('TOKEN') && variablesAreForeign(workspace)) {
    const hosts = `is for ${parseHost(hostVariable() ?? '')?.host}, by DATABRICKS_HOST, so it is not sent to ${workspace.url.host}`;
    throw new Problem(
      'connection',
      `DATABRICKS_TOKEN ${hosts}. Name this workspace's variable in \`token\`, or set \`profile\`.`,
    );
  }
  if (!found)
    throw new Problem('connection', `No Databricks credentials were found for ${workspace.url.host}. ${WAYS}`);
  throw new Problem('input', `Databricks needs \`${found.lacks}\`. Set it, or set ${VARIABLES[found.lacks]}.`);
}

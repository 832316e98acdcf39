// Whom to sign in as: what the config says, then the variables and the workspace's profile.
import { Problem } from '../../model/errors.ts';
import { cloudOf } from './clouds.ts';
import type { Profile } from './profiles.ts';
import type { DatabricksConnection } from './settings.ts';
import {
  AUTH_TYPES,
  type Auth,
  byProvider,
  type Credentials,
  type Found,
  type Key,
  likelyProviders,
  VARIABLES,
} from './sign-in-ways.ts';
import { isTokenText } from './tokens.ts';
import { hostVariable, variable } from './variables.ts';
import { isAt, parseHost, profileOf, type Workspace } from './workspace.ts';

export type Candidates = {
  /** Each is tried if those before it are refused. */
  readonly ways: readonly [Credentials, ...Credentials[]];
  /** What to say first if none works, where nobody asked for any of them. */
  readonly preface?: string;
};

type Source = Omit<Profile, 'name'> & { readonly name?: string; readonly auth?: Auth };

const WAYS =
  'Set DATABRICKS_TOKEN, or DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET, or `auth: browser`, or run `databricks auth login`.';

function fromConfig({ auth, ...connection }: DatabricksConnection): Source {
  const { token, client_id, client_secret, azure_client_id, azure_client_secret } = connection;
  const entra = azure_client_id || azure_client_secret ? 'azure-client-secret' : undefined;
  const implied = token ? undefined : client_id ? 'oauth-m2m' : entra;
  const keys = { token, client_id, client_secret, azure_client_id, azure_client_secret };
  return { auth: auth === 'profile' ? undefined : (auth ?? implied), ...keys };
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
  const entra = name && azure_client_secret ? 'azure-client-secret' : undefined;
  return auth ?? AUTH_TYPES.get(auth_type) ?? implied ?? entra;
}

const holderOf = (sources: readonly Source[], key: keyof Source) => sources.find((source) => source[key]?.trim());
const valuesIn = (sources: readonly Source[]) => (key: Key | 'name') => holderOf(sources, key)?.[key]?.trim();

/** The first source that has a way to sign in decides it. Gives the name of a setting if that is all that it lacks. */
function decided(sources: readonly Source[]): Found | undefined {
  const value = valuesIn(sources);
  const auth = authOf(sources.find(authOf) ?? {});
  if (auth === undefined) return undefined;
  if (auth === 'cli') return { auth, profile: value('name') };
  if (auth === 'browser') return { auth, clientId: sources[0]?.client_id };
  if (auth === 'token') {
    const token = value('token');
    return token ? { auth, token } : { lacks: 'token' };
  }
  if (auth !== 'oauth-m2m') return byProvider(auth, value);
  const secret = holderOf(sources, 'client_secret');
  const clientId = (sources[0]?.client_id || secret?.client_id || value('client_id'))?.trim();
  if (!clientId) return { lacks: 'client_id' };
  return secret ? { auth, clientId, clientSecret: secret.client_secret?.trim() } : { lacks: 'client_secret' };
}

/** Whether DATABRICKS_HOST says that the variables are another workspace's. */
const variablesAreForeign = ({ url }: Workspace) => hostVariable() !== undefined && !isAt(hostVariable(), url);

async function sourcesOf(connection: DatabricksConnection, workspace: Workspace): Promise<Source[]> {
  const config = fromConfig(connection);
  const { profile } = workspace;
  // Nothing says that the variables are for the workspace of a profile that nobody named.
  const unnamed = profile && !connection.profile && !variable('CONFIG_PROFILE');
  const variables = connection.auth === 'profile' || unnamed ? {} : fromVariables();
  const foreign = variablesAreForeign(workspace);
  const own = foreign ? {} : variables;
  if (profile) return [config, profile, own];
  if ('auth' in (decided([config, own]) ?? {})) return [config, own];
  // A token is one workspace's, but a service principal may belong to several.
  const principal = foreign ? { client_id: variables.client_id, client_secret: variables.client_secret } : {};
  return [config, own, (await profileOf(workspace)) ?? {}, principal];
}

function candidatesFrom(found: Credentials, { url }: Workspace): Candidates {
  if (found.auth === 'token' && !isTokenText(found.token)) {
    throw new Problem('input', 'The Databricks token holds a space or a stray character. Copy it again.');
  }
  if (found.auth !== 'oauth-m2m' || cloudOf(url) !== 'azure') return { ways: [found] };
  // dbt also takes an Entra ID principal under these two names. The secrets of Databricks start with "dose".
  const { clientId = '', clientSecret } = found;
  const entra = { auth: 'azure-client-secret', clientId, clientSecret } as const;
  return { ways: clientSecret?.startsWith('dose') ? [found] : [found, entra] };
}

function foreignToken(workspace: Workspace): string | undefined {
  if (!variable('TOKEN') || !variablesAreForeign(workspace)) return undefined;
  const hosts = `is for ${parseHost(hostVariable() ?? '')?.host}, by DATABRICKS_HOST, so it is not sent to ${workspace.url.host}`;
  return `DATABRICKS_TOKEN ${hosts}. Name this workspace's variable in \`token\`, or set \`profile\`.`;
}

function noneFound({ url }: Workspace): string {
  const type = variable('AUTH_TYPE');
  const unknown = type && !AUTH_TYPES.has(type) ? `, and DATABRICKS_AUTH_TYPE=${type} is not supported` : '';
  return `No Databricks credentials were found for ${url.host}${unknown}. ${WAYS}`;
}

/** With nothing to decide it, what the Databricks CLI would try: a profile's own sign-in, then the machine's or the job's. */
function guessed(sources: readonly Source[], workspace: Workspace): Candidates {
  const value = valuesIn(sources);
  const profile = value('name');
  // A job's identity token is, like any other, for the workspace that DATABRICKS_HOST names.
  const likely = likelyProviders(value, cloudOf(workspace.url)).filter(
    ({ auth }) => !(auth.endsWith('-oidc') && variablesAreForeign(workspace)),
  );
  if (profile) return { ways: [{ auth: 'cli', profile }, ...likely] };
  const [first, ...others] = likely;
  const preface = foreignToken(workspace) ?? noneFound(workspace);
  if (!first) throw new Problem('connection', preface);
  return { ways: [first, ...others], preface };
}

export async function findCredentials(connection: DatabricksConnection, workspace: Workspace): Promise<Candidates> {
  const sources = await sourcesOf(connection, workspace);
  const found = decided(sources);
  if (!found) return guessed(sources, workspace);
  if ('auth' in found) return candidatesFrom(found, workspace);
  const foreign = found.lacks === 'token' && foreignToken(workspace);
  if (foreign) throw new Problem('connection', foreign);
  throw new Problem('input', `Databricks needs \`${found.lacks}\`. Set it, or set ${VARIABLES[found.lacks]}.`);
}

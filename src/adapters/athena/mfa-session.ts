// A profile that needs a multi-factor code uses the session that `aws` keeps from the last one.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fromTemporaryCredentials } from '@aws-sdk/credential-providers';
import { Problem } from '../../model/errors.ts';
import { type Fields, fieldsOf } from '../remote/json.ts';

type Profile = Readonly<Record<string, string | undefined>>;
type Provider = ReturnType<typeof fromTemporaryCredentials>;
type ClientConfig = Parameters<typeof fromTemporaryCredentials>[0]['clientConfig'];

/** In the order of their names. */
const roleRequest = (profile: Profile) => ({
  DurationSeconds: Number(profile.duration_seconds) || undefined,
  ExternalId: profile.external_id,
  RoleArn: profile.role_arn,
  RoleSessionName: profile.role_session_name,
  SerialNumber: profile.mfa_serial,
});

/** Versions 1 and 2 both name the file after the request, as Python writes it in JSON. */
async function readCached(request: object): Promise<Fields> {
  const given = Object.entries(request).filter(([, value]) => value !== undefined);
  const json = `{${given.map(([name, value]) => `"${name}": ${JSON.stringify(value)}`).join(', ')}}`;
  const path = join(homedir(), '.aws', 'cli', 'cache', `${createHash('sha1').update(json).digest('hex')}.json`);
  return (fieldsOf(await readFile(path, 'utf8').catch(() => '')).Credentials ?? {}) as Fields;
}

async function cachedSession(name: string, profile: Profile) {
  const { AccessKeyId, SecretAccessKey, SessionToken, Expiration } = await readCached(roleRequest(profile));
  const expiration = new Date(String(Expiration));
  if (expiration.getTime() > Date.now()) {
    const keys = { accessKeyId: String(AccessKeyId), secretAccessKey: String(SecretAccessKey) };
    return { ...keys, sessionToken: String(SessionToken), expiration };
  }
  const advice = `Enter one at \`aws sts get-caller-identity --profile ${name}\`, then try again.`;
  throw new Problem('connection', `The AWS profile "${name}" needs a multi-factor code. ${advice}`);
}

/** Nothing if neither the profile's role, nor one on the way to it, needs a code. */
export function mfaSession(
  name: string,
  { [name]: profile, ...others }: Readonly<Record<string, Profile>>,
  clientConfig: ClientConfig,
): Provider | undefined {
  if (!profile?.role_arn || !(profile.source_profile || profile.credential_source)) return undefined;
  if (profile.mfa_serial) return () => cachedSession(name, profile);
  const { source_profile: source = '' } = profile;
  // A source that has keys gives those, whatever else it says.
  const masterCredentials = others[source]?.aws_access_key_id ? undefined : mfaSession(source, others, clientConfig);
  return (
    masterCredentials && fromTemporaryCredentials({ masterCredentials, params: roleRequest(profile), clientConfig })
  );
}

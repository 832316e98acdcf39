import type { AthenaClientConfig } from '@aws-sdk/client-athena';
import { fromEnv, fromNodeProviderChain, fromTemporaryCredentials } from '@aws-sdk/credential-providers';
import { getProfileName, parseKnownFiles } from '@smithy/core/config';
import { Problem } from '../../model/errors.ts';
import { fromHome } from '../home.ts';
import type { Agent } from '../remote/agent.ts';
import type { PemFile } from '../remote/pem.ts';
import { mfaSession } from './mfa-session.ts';
import type { AthenaConnection } from './settings.ts';
import { usesKeysInVariables } from './variables.ts';

const SIGN_IN_TIMEOUT_MS = 10_000;

const silent = () => {};
const logger = { debug: silent, info: silent, warn: silent, error: silent };

/** What the clients of Athena, STS and SSO have in common. */
export function clientOptions(agent: Agent, requestTimeout: number) {
  const timeouts = { connectionTimeout: 10_000, requestTimeout, throwOnRequestTimeout: true };
  return {
    logger,
    // Their own retries give up too soon to outlast a full queue, and cannot say why they are waiting.
    maxAttempts: 1,
    requestHandler: { ...timeouts, httpAgent: agent, httpsAgent: agent },
  };
}

/** The authority that `aws` would trust. */
export async function authorityOf({ profile }: AthenaConnection): Promise<PemFile | undefined> {
  if (process.env.AWS_CA_BUNDLE) return { path: process.env.AWS_CA_BUNDLE, namedBy: 'AWS_CA_BUNDLE' };
  const path = (await parseKnownFiles({ ignoreCache: true }))[getProfileName({ profile })]?.ca_bundle;
  return path ? { path: fromHome(path), namedBy: "the AWS profile's ca_bundle" } : undefined;
}

function roleSeconds({ assume_role_duration_seconds: given }: AthenaConnection): number | undefined {
  if (given === undefined || given === '') return undefined;
  const seconds = Number(given);
  if (Number.isInteger(seconds) && seconds >= 900 && seconds <= 43_200) return seconds;
  throw new Problem('input', '`assume_role_duration_seconds` must be a number from 900 to 43200.');
}

function keysOf({ access_key_id, secret_access_key, session_token }: AthenaConnection) {
  if (access_key_id && secret_access_key) {
    return { accessKeyId: access_key_id, secretAccessKey: secret_access_key, sessionToken: session_token };
  }
  if (!access_key_id && !secret_access_key) return undefined;
  throw new Problem(
    'input',
    "Athena needs both a key's id and its secret. Check `access_key_id` and `secret_access_key`, or the dbt target's.",
  );
}

/** The connection's keys, or else the standard chain. */
function ownCredentials(connection: AthenaConnection, clientConfig: ReturnType<typeof clientOptions>) {
  const { profile } = connection;
  const keys = keysOf(connection);
  // `ignoreCache` lets a new client see credentials that were renewed on disk meanwhile.
  const chain = fromNodeProviderChain({ profile, ignoreCache: true, logger, clientConfig });
  const own: typeof chain = async (caller) => {
    if (keys) return keys;
    if (usesKeysInVariables(connection)) return fromEnv()();
    const profiles = await parseKnownFiles({ ignoreCache: true });
    return (mfaSession(getProfileName({ profile }), profiles, clientConfig) ?? chain)(caller);
  };
  return own;
}

/** One's own, and then the connection's role. Both are renewed before they expire. */
export function credentialsFor(connection: AthenaConnection, agent: Agent): AthenaClientConfig['credentials'] {
  const { assume_role_arn, assume_role_external_id, assume_role_session_name } = connection;
  const clientConfig = clientOptions(agent, SIGN_IN_TIMEOUT_MS);
  const own = ownCredentials(connection, clientConfig);
  if (!assume_role_arn) return own;
  const params = {
    RoleArn: assume_role_arn,
    ExternalId: assume_role_external_id || undefined,
    RoleSessionName: assume_role_session_name || 'driftscope',
    DurationSeconds: roleSeconds(connection),
  };
  return fromTemporaryCredentials({ masterCredentials: own, params, clientConfig });
}

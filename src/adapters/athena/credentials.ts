import { homedir } from 'node:os';
import type { AthenaClientConfig } from '@aws-sdk/client-athena';
import { fromNodeProviderChain, fromTemporaryCredentials } from '@aws-sdk/credential-providers';
import { getProfileName, parseKnownFiles } from '@smithy/core/config';
import { messageOf, Problem } from '../../model/errors.ts';
import type { Agent } from '../remote/agent.ts';
import { askCli } from '../remote/cli.ts';
import type { PemFile } from '../remote/pem.ts';
import type { AthenaConnection } from './settings.ts';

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
  return path ? { path: path.replace(/^~(?=[/\\])/, homedir), namedBy: "the AWS profile's ca_bundle" } : undefined;
}

/** `aws` keeps the session that a multi-factor code opened, until it expires. */
function sessionOfCli(profile: string) {
  return askCli(
    {
      name: 'The AWS CLI',
      command: ['aws', 'configure', 'export-credentials', `--profile=${profile}`, '--format=process'],
      noise: /^.*input may be echoed\./s,
      install: 'The profile needs a multi-factor code. Install version 2.9 or newer.',
      signIn: `The profile needs a multi-factor code. Enter one at \`aws sts get-caller-identity --profile ${profile}\`, with version 2.9 or newer, then try again.`,
    },
    ({ AccessKeyId: accessKeyId, SecretAccessKey: secretAccessKey, SessionToken, Expiration }) =>
      typeof accessKeyId === 'string' && typeof secretAccessKey === 'string'
        ? { accessKeyId, secretAccessKey, sessionToken: String(SessionToken), expiration: new Date(String(Expiration)) }
        : undefined,
  );
}

function roleSeconds({ assume_role_duration_seconds: given }: AthenaConnection): number | undefined {
  if (given === undefined || given === '') return undefined;
  const seconds = Number(given);
  if (Number.isInteger(seconds) && seconds >= 900 && seconds <= 43_200) return seconds;
  throw new Problem('input', '`assume_role_duration_seconds` must be a number from 900 to 43200.');
}

/** The standard chain, and then the connection's role. Both are renewed before they expire. */
export function credentialsFor(connection: AthenaConnection, agent: Agent): AthenaClientConfig['credentials'] {
  const { profile, assume_role_arn, assume_role_external_id, assume_role_session_name } = connection;
  const clientConfig = clientOptions(agent, SIGN_IN_TIMEOUT_MS);
  // `ignoreCache` lets a new client see credentials that were renewed on disk meanwhile.
  const chain = fromNodeProviderChain({ profile, ignoreCache: true, logger, clientConfig });
  const own: typeof chain = (caller) =>
    chain(caller).catch((error: unknown) => {
      if (!/^Profile .* requires multi-factor/.test(messageOf(error))) throw error;
      return sessionOfCli(getProfileName({ profile }));
    });
  if (!assume_role_arn) return own;
  const params = {
    RoleArn: assume_role_arn,
    ExternalId: assume_role_external_id || undefined,
    RoleSessionName: assume_role_session_name || 'driftscope',
    DurationSeconds: roleSeconds(connection),
  };
  return fromTemporaryCredentials({ masterCredentials: own, params, clientConfig });
}

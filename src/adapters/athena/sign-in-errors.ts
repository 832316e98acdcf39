// Why there are no credentials, or AWS does not take them. No error is kept as a cause: they hold the signed request.
import { messageOf, Problem } from '../../model/errors.ts';
import { codeOf, networkProblem, type Peer, PROXY_REFUSED } from '../remote/network.ts';
import { Setback } from '../remote/waiting.ts';
import type { AthenaConnection } from './settings.ts';
import { profileOf } from './variables.ts';

export const TRUST = 'Point AWS_CA_BUNDLE at the PEM file of your certificate authority.';

const REJECTED =
  /ExpiredToken|UnrecognizedClient|InvalidClientTokenId|Signature|MissingAuthenticationToken|Unauthorized/;

function howToSignIn(connection: AthenaConnection): string {
  if (connection.access_key_id) {
    return "Renew the keys that `access_key_id` names, or the dbt target's, and start driftscope again.";
  }
  const profile = profileOf(connection);
  return profile
    ? `Run \`aws sso login --profile ${profile}\`, or renew that profile's keys.`
    : 'Run `aws sso login` or `aws configure`, set `profile`, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.';
}

/** For an answer of Athena's or of STS's that is about the credentials themselves. */
export function rejectedCredentials(name: string, message: string, connection: AthenaConnection): Setback | undefined {
  if (/Signature (expired|not yet current)/.test(message)) {
    const cause = `AWS refused the request because this machine's clock is wrong (${message})`;
    return new Setback('connecting', `${cause}. Set the time.`);
  }
  if (!REJECTED.test(name)) return undefined;
  // A signature error quotes the session token, so its message is left out.
  const reason = /Signature/.test(name) ? name : `${name}: ${message}`;
  const cause = /expired/i.test(reason) ? 'Your AWS sign-in has expired' : 'AWS does not accept your credentials';
  return new Setback('signing in', `${cause} (${reason}). ${howToSignIn(connection)}`);
}

type Failure = { readonly name: string; readonly message: string; readonly code: string; readonly status?: number };

/** Of a request to STS or SSO. Any other error may quote the output of a credential process, so it gives nothing. */
function failedRequest(error: unknown): Failure | undefined {
  if (!(error instanceof Error)) return undefined;
  if ('$metadata' in error) {
    const status = (error.$metadata as { httpStatusCode?: number }).httpStatusCode;
    return { name: error.name, message: error.message, code: codeOf(error), status };
  }
  // The SDK keeps only the text of an SSO error.
  const [, name, message = ''] = /^(\w*Error|\w+Exception): (.*)/.exec(error.message) ?? [];
  if (!name) return undefined;
  if (name.endsWith('Exception')) return { name, message, code: '', status: /Internal/.test(name) ? 500 : 400 };
  if (message.startsWith('the proxy')) return { name, message, code: PROXY_REFUSED };
  return {
    name,
    message,
    code: /certificate/.test(message) ? 'BAD_CERT' : (/\bE[A-Z_]{4,}\b/.exec(message)?.[0] ?? ''),
  };
}

function explainRequest(failure: Failure, connection: AthenaConnection, route: string): Problem {
  const { name, message, status } = failure;
  const peer: Peer = {
    name: `AWS sign-in (STS or SSO)${route}`,
    settings: '`region`',
    trust: TRUST,
    // So that a timeout is waited out.
    answered: name === 'TimeoutError',
  };
  if (!status) return networkProblem(failure, message, peer);
  const rejected = rejectedCredentials(name, message, connection);
  if (rejected) return rejected;
  const reason = `${name}: ${message}`;
  if (/Throttl|TooManyRequests/.test(name)) return new Setback('throttled', `${peer.name} is too busy (${reason}).`);
  if (status >= 500 || /IDPCommunication/.test(name)) {
    return new Setback('reconnecting', `${peer.name} keeps failing (${reason}). Try again later.`);
  }
  const advice = /AccessDenied/.test(name)
    ? "Check the role's trust policy and external id, and that you are allowed sts:AssumeRole on it."
    : 'Check the role and its settings, in the connection or the AWS profile.';
  return new Problem('connection', `AWS refused the sign-in (${reason}). ${advice}`);
}

/** `route` names the proxy, if there is one. */
export function explainSignIn(error: unknown, connection: AthenaConnection, route: string): Problem {
  if (error instanceof Problem) return error;
  const message = messageOf(error);
  if (/^Region (is missing|not accepted)/.test(message)) {
    return new Problem('input', `Athena needs a region, such as eu-west-1. Set \`region\` or AWS_REGION. (${message})`);
  }
  const failure = failedRequest(error);
  if (failure) return explainRequest(failure, connection, route);
  const cause = /expired|SSO session/i.test(message)
    ? 'Your AWS sign-in has expired.'
    : 'No AWS credentials were found.';
  return new Problem('connection', `${cause} ${howToSignIn(connection)}`);
}

// No vendor error is kept as a cause: they hold the request, and so the token.
import { Problem } from '../../model/errors.ts';
import { clip } from '../../model/format.ts';
import { networkProblem, type Peer } from '../remote/network.ts';
import { Setback } from '../remote/waiting.ts';
import type { Auth } from './sign-in-ways.ts';

/** The client throws several shapes, one of which is not an Error. */
type Thrown = { readonly name?: string; readonly message?: string; readonly statusCode?: number };

/** The session is dead, and with it whatever it was running. Only a new one will do. */
export class SessionLost extends Error {
  readonly setback: Setback;

  constructor(setback: Setback) {
    super(setback.message);
    this.setback = setback;
  }
}

const STILL_STARTING =
  /has not been initialized or had already closed|Couldn't create directory|TEMPORARILY_UNAVAILABLE/;
const SESSION_GONE = /Invalid (Session|Operation)Handle|session was closed|SparkContext was shut down/i;
const TOO_WIDE =
  /StackOverflowError|FAILED_TO_PARSE_TOO_COMPLEX|grows beyond 64 ?KB|grown past JVM limit|Query text size exceeds|OutOfMemory|out of memory|maxResultSize/i;
const NOT_FOUND =
  /^((DELTA_)?TABLE(_OR_VIEW)?_NOT_FOUND|(SCHEMA|CATALOG)_NOT_FOUND|NO_SUCH_CATALOG|REQUIRES_SINGLE_PART_NAMESPACE)/;
const DENIED = /INSUFFICIENT_PERMISSIONS|PERMISSION_DENIED|UNAUTHORIZED_ACCESS|SQLSTATE: 42501/;
const CHANGED = /^(FAILED_READ_FILE\.\w*FILE_NOT_EXIST|DELTA_FILE_NOT_FOUND|DELTA_SCHEMA_CHANGE_SINCE_ANALYSIS)/;
/** These quote the user's data, which could read like any other error. */
const CAUSED_BY_A_VALUE = /^(CAST_|CANNOT_PARSE|UNRESOLVED_COLUMN|DATATYPE_MISMATCH)/;

const SIGN_IN_ADVICE: Partial<Record<Auth, string>> = {
  token: 'It may have expired: make a new one and set DATABRICKS_TOKEN.',
  browser: 'It may have expired: start driftscope again to sign in.',
  cli: 'It may have expired: run `databricks auth login`.',
  'metadata-service': 'It may have expired: sign in again in the editor.',
  'azure-cli': "Run `az login` for the workspace's tenant.",
};

const NO_THRIFT = /not supported for Thrift|Lakehouse\/+RT/i;
const BAD_TOKEN = /invalid.*token|token.*(expired|invalid|revoked)/i;

const DENIAL_ADVICE: readonly (readonly [RegExp, string])[] = [
  [/\bscopes?\b/i, 'Make a token or a secret with the `sql` scope. A cluster needs `all-apis`.'],
  [/entitlement/i, 'Ask a workspace admin for the Databricks SQL access entitlement.'],
  [/IP ACL|IP access list|private ?link|network access/i, 'Connect from a network that it allows, such as your VPN.'],
];
const ALL_ACCESS =
  'Access takes the Databricks SQL access entitlement, CAN USE on the warehouse, and a token with the `sql` scope.';

const notStarted = (detail: string) =>
  new Setback('starting', `The Databricks warehouse did not start (${detail}). Check its state under SQL Warehouses.`);

const tooWide = (reason: string) =>
  new Problem('too_wide', `The query is too large for Databricks: ${reason}. Leave out columns or narrow the rows.`);

const JAVA_WRAPPING = /^(?:(?:\[[A-Z_.\d]+\] )?(?:org\.apache|com\.databricks)[\w.$]+:\s+|Error running query: )+/;

/** The engine's own sentence, without the exceptions before it or the query plan and stack trace after it. */
function gist(message: string): string {
  const [line = ''] = message.replace(JAVA_WRAPPING, '').trim().replace(':\n', ': ').split('\n');
  return clip(line.replace(/(?<=SQLSTATE: \w{5}).*/, ''), 500) || 'no reason given';
}

/** Explains what the engine said about a statement or a session. */
export function explainRefusal(message: string): Problem | SessionLost {
  const reason = gist(message);
  const errorClass = /^\[(.+?)\]/.exec(reason)?.[1] ?? '';

  if (CAUSED_BY_A_VALUE.test(errorClass)) return new Problem('query', reason);
  if (STILL_STARTING.test(message)) return new SessionLost(notStarted(reason));
  if (SESSION_GONE.test(message)) {
    return new SessionLost(
      new Setback('reconnecting', `Databricks keeps ending the session (${reason}). Try again later.`),
    );
  }
  if (DENIED.test(message)) {
    return new Problem(
      'connection',
      `No permission on Databricks: ${reason} Ask for USE CATALOG, USE SCHEMA and SELECT.`,
    );
  }
  if (NOT_FOUND.test(errorClass)) {
    const sentence = reason.replace(/^\[.+?\] /, '').replace(/\.( .*|$)/, '');
    return new Problem('no_such_table', `${sentence}. Check the name, \`schema\` and \`catalog\`.`);
  }
  if (CHANGED.test(errorClass)) {
    return new Problem('changed', `The table changed while Databricks read it. Try again. (${reason})`);
  }
  return TOO_WIDE.test(message) ? tooWide(reason) : new Problem('query', reason);
}

function denialAdvice(status: number, reason: string, auth: Auth): string {
  const specific = DENIAL_ADVICE.find(([pattern]) => pattern.test(reason))?.[1];
  if (specific) return specific;
  const signIn = SIGN_IN_ADVICE[auth] ?? 'Check that the service principal belongs to this workspace.';
  if (status === 401 || BAD_TOKEN.test(reason)) return signIn;
  return reason ? ALL_ACCESS : `${signIn} ${ALL_ACCESS}`;
}

/** A 401 or a 403. */
function explainDenial(answer: string, status: number, reason: string, auth: Auth): Problem {
  const advice = denialAdvice(status, reason, auth);
  const text = `Databricks refused the ${auth === 'token' ? 'token' : 'sign-in'} (${answer}). ${advice}`;
  return auth === 'token' ? new Problem('connection', text) : new Setback('signing in', text);
}

/** `said` is the service's own reason for an HTTP failure, if it gave one. */
export function explainCall(error: unknown, said: string, peer: Peer, auth: Auth): Problem | SessionLost {
  const { name, message = '', statusCode: status } = error as Thrown;
  if (name === 'Status Error' || SESSION_GONE.test(message)) return explainRefusal(message);
  if (status === undefined) return networkProblem(error, message.replace(/.*reason: /, ''), peer);
  if (SESSION_GONE.test(said)) return explainRefusal(said);

  const answer = `HTTP ${status}${said ? `: ${gist(said)}` : ''}`;
  if (status === 503) return notStarted(answer);
  if (STILL_STARTING.test(said)) return new SessionLost(notStarted(answer));
  if (status === 429) {
    const advice = 'Lower `max_concurrent_queries`.';
    return new Setback('throttled', `Databricks kept refusing more requests (${answer}). ${advice}`);
  }
  if (status >= 500) return new Setback('reconnecting', `${peer.name} keeps failing (${answer}). Try again later.`);
  if (status === 413) return tooWide(`its text is too long (${answer})`);
  if (status === 401 || status === 403) return explainDenial(answer, status, said, auth);
  const advice = NO_THRIFT.test(said)
    ? 'A Lakehouse//RT warehouse cannot be used: set `http_path` to a serverless, pro or classic one.'
    : "Check `host` and `http_path` against the warehouse's Connection details.";
  const what = status === 404 ? 'has no such warehouse' : 'refused the request';
  return new Problem('connection', `${peer.name} ${what} (${answer}). ${advice}`);
}

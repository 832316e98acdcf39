// No vendor error is kept as a cause: they hold the request, and so the token.
import { Problem } from '../../model/errors.ts';
import { clip } from '../../model/format.ts';
import { networkProblem, type Peer } from '../remote/network.ts';
import { Setback } from '../remote/waiting.ts';
import type { Credentials } from './credentials.ts';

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

const SIGN_IN_ADVICE = {
  token: 'It may have expired: make a new one and set DATABRICKS_TOKEN.',
  'oauth-m2m': 'Check that the service principal belongs to this workspace.',
  browser: 'It may have expired: start driftscope again to sign in.',
};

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

export function explainCall(error: unknown, peer: Peer, auth: Credentials['auth']): Problem | SessionLost {
  if (error instanceof Problem || error instanceof SessionLost) return error;
  const { name, message = '', statusCode } = error as Thrown;
  if (name === 'Status Error' || SESSION_GONE.test(message)) return explainRefusal(message);
  // For calls that it would retry, the client keeps the status only in its message.
  const status = statusCode ?? Number(/^Hive driver: (\d+)/.exec(message)?.[1] ?? 0);
  if (status === 0)
    return networkProblem(error, message.replace(/^Hive driver: .*/, 'no answer').replace(/.*reason: /, ''), peer);
  if (status === 503) return notStarted('HTTP 503');
  if (status === 429) {
    return new Setback('throttled', 'Databricks kept refusing more requests. Lower `max_concurrent_queries`.');
  }
  if (status >= 500)
    return new Setback('reconnecting', `${peer.name} keeps failing (HTTP ${status}). Try again later.`);
  if (status === 413) return tooWide('its text is too long');
  if (status === 401 || status === 403) {
    const access = status === 403 ? ' If it is valid, ask for CAN USE on the warehouse.' : '';
    const text = `Databricks refused the ${auth === 'token' ? 'token' : 'sign-in'} (HTTP ${status}). ${SIGN_IN_ADVICE[auth]}${access}`;
    return auth === 'token' ? new Problem('connection', text) : new Setback('signing in', text);
  }
  const advice = "Check `host` and `http_path` against the warehouse's Connection details.";
  return new Problem('connection', `${peer.name} has no such warehouse (HTTP ${status}). ${advice}`);
}

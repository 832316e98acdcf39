import { thrift } from '@databricks/sql';
import type { QueryContext, QueryResult, Row } from '../../engine/driver.ts';
import { aboutQuery, messageOf, Problem } from '../../model/errors.ts';
import { cleanUp, type Phase, poll, Setback, untilAborted } from '../remote/waiting.ts';
import type { Client, VendorSession } from './client.ts';
import { explainRefusal, SessionLost } from './errors.ts';

type Operation = Awaited<ReturnType<VendorSession['executeStatement']>>;
type Status = Awaited<ReturnType<Operation['status']>>;

export type OpenSession = {
  readonly client: Client;
  readonly vendor: VendorSession;
  /** The session may hold a statement that cannot be cancelled by itself. Closing the session will end it. */
  retire(): void;
};

const State = thrift.TCLIService_types.TOperationState;

// Without inline results the call returns at once with a handle to cancel by. Answers are small, so they
// come over the same connection and not from cloud storage, which a firewall may block.
const OPTIONS = { maxRows: null, useCloudFetch: false, useLZ4Compression: false };

const GRACE_MS = 3000;

function phaseOf({ operationState }: Status): Phase {
  if (operationState === State.INITIALIZED_STATE || operationState === State.PENDING_STATE) return 'queued';
  return operationState === State.RUNNING_STATE ? 'running' : 'ended';
}

function explainEnd({ operationState, errorMessage, displayMessage }: Status): Error {
  const message = displayMessage ?? errorMessage ?? '';
  if (operationState === State.TIMEDOUT_STATE || message.includes('QUERY_EXECUTION_TIMEOUT_EXCEEDED')) {
    return new Problem(
      'limit',
      'Databricks stopped the query at its time limit. Narrow the rows, or use a larger warehouse.',
    );
  }
  if (operationState === State.ERROR_STATE) return explainRefusal(message);
  if (operationState === State.CANCELED_STATE) {
    const advice = "Look at the warehouse's query history, then try again.";
    return new Problem('connection', `The query was cancelled on Databricks, not by driftscope. ${advice}`);
  }
  return new SessionLost(new Setback('reconnecting', 'Databricks keeps dropping the query. Try again later.'));
}

async function readRows(operation: Operation): Promise<Row[]> {
  const columns = (await operation.getSchema())?.columns ?? [];
  const names = columns.toSorted((a, b) => a.position - b.position).map(({ columnName }) => columnName);
  // Rows arrive keyed by name, so one of two like-named columns would be lost.
  if (new Set(names).size < names.length) throw new Problem('query', 'Two columns of the result have the same name.');
  const records = (await operation.fetchAll()) as Record<string, unknown>[];
  return records.map((record) => names.map((name) => (record[name] == null ? null : String(record[name]))));
}

/** Runs a statement once. A page cannot be fetched twice, so after a setback the caller runs it again. */
export async function runStatement(session: OpenSession, sql: string, context: QueryContext): Promise<QueryResult> {
  const { client } = session;
  const call = <T>(request: () => Promise<T>) => untilAborted(client.call(request), context.signal);
  const operation = await start(session, sql, context.signal);
  const status = await poll(context, () => call(() => operation.status()), phaseOf).catch(async (error: unknown) => {
    if (error instanceof SessionLost || (await cleanUp(() => client.call(() => operation.cancel())))) throw error;
    session.retire();
    const advice = `Query ${operation.id} could not be stopped: cancel it in the warehouse's query history.`;
    throw aboutQuery(new Problem('left_running', `${messageOf(error)} ${advice}`), { query: operation.id });
  });
  try {
    if (status.operationState !== State.FINISHED_STATE)
      throw aboutQuery(explainEnd(status), { code: status.sqlState, query: operation.id });
    return { rows: await call(() => readRows(operation)), id: operation.id };
  } finally {
    // This only frees the result, which closing the session does too.
    await untilAborted(operation.close(), AbortSignal.timeout(GRACE_MS)).catch(() => {});
  }
}

async function start({ client, vendor, retire }: OpenSession, sql: string, signal: AbortSignal): Promise<Operation> {
  signal.throwIfAborted();
  const starting = client.call(() => vendor.executeStatement(sql, OPTIONS));
  try {
    // After an abort the handle is still needed, to cancel by.
    return await untilAborted(starting, signal).catch(() => untilAborted(starting, AbortSignal.timeout(GRACE_MS)));
  } catch (error) {
    const refused = error instanceof Setback ? error.reason === 'throttled' : error instanceof Problem;
    if (!refused) retire();
    throw error;
  }
}

import { randomUUID } from 'node:crypto';
import type { QueryExecution, StartQueryExecutionInput } from '@aws-sdk/client-athena';
import type { QueryContext } from '../../engine/driver.ts';
import { aboutQuery, messageOf, Problem } from '../../model/errors.ts';
import { neverConnected } from '../remote/network.ts';
import { cleanUp, outlast, type Phase, poll, STOP_WITHIN_MS } from '../remote/waiting.ts';
import type { AthenaApi } from './api.ts';
import { checkTrustworthy } from './query-errors.ts';

function phaseOf({ Status }: QueryExecution): Phase {
  if (Status?.State === 'QUEUED') return 'queued';
  return ['SUCCEEDED', 'FAILED', 'CANCELLED'].includes(Status?.State ?? '') ? 'ended' : 'running';
}

function wasRefused(error: unknown): boolean {
  const status = (error as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode ?? 0;
  return neverConnected(error) || (status >= 400 && status < 500);
}

/** One run of one statement, from its start until Athena has stopped working on it. */
export class Execution {
  readonly #api: AthenaApi;
  readonly #context: QueryContext;
  readonly #request: StartQueryExecutionInput;
  #id: string | undefined;
  /** Start requests that Athena may have acted on. */
  #unrefused = 0;

  constructor(api: AthenaApi, request: StartQueryExecutionInput, context: QueryContext) {
    this.#api = api;
    this.#context = context;
    // Sent again after a lost reply, the same token finds the same query and does not start a second one.
    this.#request = { ...request, ClientRequestToken: randomUUID() };
  }

  /** Resolves when the query has ended, whether it succeeded or not. */
  async run(): Promise<QueryExecution> {
    const { signal } = this.#context;
    try {
      await outlast(this.#context, () => this.#start(signal));
      return await poll(
        this.#context,
        () => this.#look(signal),
        (execution) => {
          checkTrustworthy(execution);
          return phaseOf(execution);
        },
      );
    } catch (error) {
      if (await this.#stop()) throw error;
      if (!this.#id && !signal.aborted) throw error;
      const query = this.#id ? `Query ${this.#id}` : 'A query';
      const advice = `${query} could not be stopped: cancel it in the Athena console.`;
      throw aboutQuery(new Problem('left_running', `${messageOf(error)} ${advice}`), { query: this.#id });
    }
  }

  async #start(signal: AbortSignal): Promise<void> {
    await this.#api.call(signal, async (client) => {
      this.#unrefused++;
      try {
        this.#id = (await client.startQueryExecution(this.#request)).QueryExecutionId;
      } catch (error) {
        if (wasRefused(error)) this.#unrefused--;
        throw error;
      }
    });
  }

  async #look(signal: AbortSignal): Promise<QueryExecution> {
    const query = { QueryExecutionId: this.#id };
    const { QueryExecution = {} } = await this.#api.call(signal, (client) => client.getQueryExecution(query));
    this.#context.onScanned?.(QueryExecution.Statistics?.DataScannedInBytes ?? 0);
    return QueryExecution;
  }

  async #stop(): Promise<boolean> {
    const signal = AbortSignal.timeout(STOP_WITHIN_MS);
    const stopped = await cleanUp(async () => {
      // With no reply yet, repeating the request is the only way to learn the id.
      if (!this.#id && this.#unrefused > 0) await this.#start(signal);
      if (this.#id) await this.#api.call(signal, (client) => client.stopQueryExecution({ QueryExecutionId: this.#id }));
    });
    // A cancelled query is billed for what it had read.
    if (stopped && this.#id) await this.#look(signal).catch(() => {});
    return stopped || (!this.#id && this.#unrefused === 0);
  }
}

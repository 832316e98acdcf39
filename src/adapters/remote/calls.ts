import pLimit, { type LimitFunction } from 'p-limit';
import type { QueryContext } from '../../engine/driver.ts';
import { Problem } from '../../model/errors.ts';
import { untilAborted } from './waiting.ts';

const DEFAULT_CONCURRENCY = 4;

/** The calls in flight on one connection: a few run at a time, and closing stops them all. */
export class Calls {
  readonly #limit: LimitFunction;
  readonly #closing = new AbortController();
  readonly #running = new Set<Promise<unknown>>();

  constructor(concurrency = DEFAULT_CONCURRENCY) {
    this.#limit = pLimit(concurrency);
  }

  async run<T>(caller: QueryContext, work: (context: QueryContext) => Promise<T>): Promise<T> {
    const signal = AbortSignal.any([caller.signal, this.#closing.signal]);
    let started: Promise<T> | undefined;
    const turn = this.#limit(() => {
      signal.throwIfAborted();
      started = work({ ...caller, signal });
      this.#running.add(started);
      return started;
    });
    try {
      return await untilAborted(turn, signal);
    } catch (error) {
      // A call still in the queue leaves at once. One that has started must first stop its statement.
      await started;
      throw error;
    } finally {
      if (started) this.#running.delete(started);
    }
  }

  async close(): Promise<void> {
    this.#closing.abort(new Problem('connection', 'The connection was closed.'));
    await Promise.allSettled(this.#running);
  }
}

import { messageOf } from '../../model/errors.ts';
import type { Actions } from '../keys.ts';

export type TaskHost = {
  /** Redraws while the work runs and when it ends, and waits for it before the explorer exits. */
  track(work: Promise<unknown>): void;
};

/** An answer that is on its way, has come or has failed. */
export class Task<Value> {
  value: Value | undefined;
  error: string | undefined;
  running = false;
  #attempt = new AbortController();
  readonly #host: TaskHost;
  readonly #life: AbortSignal;
  readonly #work: (signal: AbortSignal) => Promise<Value>;

  constructor(host: TaskHost, life: AbortSignal, work: (signal: AbortSignal) => Promise<Value>) {
    this.#host = host;
    this.#life = life;
    this.#work = work;
    this.restart();
  }

  restart(): void {
    this.cancel();
    this.#attempt = new AbortController();
    this.value = undefined;
    this.error = undefined;
    this.running = true;
    this.#host.track(this.#run(this.#attempt));
  }

  cancel(): void {
    this.#attempt.abort();
    this.running = false;
  }

  actions(): Actions {
    return this.error === undefined ? {} : { rerun: { label: 'retry', run: () => this.restart() } };
  }

  async #run(attempt: AbortController): Promise<void> {
    const abort = () => attempt.abort();
    this.#life.addEventListener('abort', abort);
    try {
      // Whoever made the task gets to finish its constructor, and to be drawn, first.
      await new Promise(setImmediate);
      this.#life.throwIfAborted();
      attempt.signal.throwIfAborted();
      const value = await this.#work(attempt.signal);
      if (!attempt.signal.aborted) this.value = value;
    } catch (error) {
      if (!attempt.signal.aborted) this.error = messageOf(error);
    } finally {
      this.#life.removeEventListener('abort', abort);
      if (attempt === this.#attempt) this.running = false;
    }
  }
}

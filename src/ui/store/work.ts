export type Job = (signal: AbortSignal) => Promise<unknown>;

/** Everything that is under way, so that the explorer can cancel it and wait for it before it exits. */
export class Work {
  readonly #running = new Map<AbortController, Promise<unknown>>();
  readonly #onError: (error: unknown) => void;
  #stopped = false;

  /** `onError` hears of each job that fails without having been cancelled. */
  constructor(onError: (error: unknown) => void) {
    this.#onError = onError;
  }

  /** Gives the function that cancels it, as an effect wants. */
  start(job: Job): () => void {
    if (this.#stopped) return () => {};
    const attempt = new AbortController();
    const settled = job(attempt.signal)
      .catch((error) => attempt.signal.aborted || this.#onError(error))
      .finally(() => this.#running.delete(attempt));
    this.#running.set(attempt, settled);
    return () => attempt.abort();
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    for (const attempt of this.#running.keys()) attempt.abort();
    await Promise.all(this.#running.values());
  }
}

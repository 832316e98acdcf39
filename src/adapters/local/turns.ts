import { setMaxListeners } from 'node:events';
import type { LimitFunction } from 'p-limit';

/** Runs `work` when its turn comes. An abort before then rejects at once; after that, `work` decides when it ends. */
export function inTurn<T>(limit: LimitFunction, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const leaveQueue = () => reject(signal.reason);
    setMaxListeners(0, signal);
    signal.addEventListener('abort', leaveQueue);
    limit(() => {
      signal.removeEventListener('abort', leaveQueue);
      signal.throwIfAborted();
      return work();
    }).then(resolve, reject);
  });
}

/** Runs `work` once everything ahead of it has ended, and starts nothing else meanwhile. */
export async function alone<T>(limit: LimitFunction, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  let release = () => {};
  const ended = new Promise<void>((resolve) => {
    release = resolve;
  });
  // Turns are given in order, so the next one comes only when these hold all the other places.
  for (let place = 1; place < limit.concurrency; place++) void limit(() => ended);
  try {
    return await inTurn(limit, signal, work);
  } finally {
    release();
  }
}

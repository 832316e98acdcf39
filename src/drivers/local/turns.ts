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

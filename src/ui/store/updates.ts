// The engine reports far more often than anyone can read. React hears of it in batches, each of which is one frame.

const FRAME_GAP_MS = 150;

const waiting = new Set<() => void>();
let timer: NodeJS.Timeout | undefined;

/** Tells React now. The next batch waits a whole gap, so while keys are pressed, results share their frames. */
export function flushUpdates(): void {
  const listeners = [...waiting];
  waiting.clear();
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = undefined;
    if (waiting.size > 0) flushUpdates();
  }, FRAME_GAP_MS).unref();
  for (const listener of listeners) listener();
}

export function withNextUpdates(listener: () => void): void {
  waiting.add(listener);
  timer ??= setTimeout(flushUpdates);
}

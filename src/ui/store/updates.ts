// The engine reports far more often than anyone can read. React hears of it in batches, each of which is one frame.

const GAP_MS = 150;
/** A key tends to be followed by another, which a frame of results would hold up. */
export const GAP_AFTER_KEY_MS = 350;

const waiting = new Set<() => void>();
let timer: NodeJS.Timeout | undefined;

/** Tells React now, and holds the next batch back for `gap`. */
export function flushUpdates(gap = GAP_MS): void {
  const listeners = [...waiting];
  waiting.clear();
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = undefined;
    if (waiting.size > 0) flushUpdates();
  }, gap).unref();
  for (const listener of listeners) listener();
}

export function withNextUpdates(listener: () => void): void {
  waiting.add(listener);
  timer ??= setTimeout(() => flushUpdates());
}

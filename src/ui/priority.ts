import { readdir } from 'node:fs/promises';
import { constants, getPriority, setPriority } from 'node:os';

/**
 * Puts the process's other threads behind the one that draws. DuckDB keeps every core busy, which would otherwise
 * double the time that a key takes to show. Threads that they start inherit this. Only Linux ranks single threads.
 */
export async function favourDrawing(): Promise<void> {
  if (process.platform !== 'linux') return;
  const lower = Math.min(constants.priority.PRIORITY_LOW, getPriority() + constants.priority.PRIORITY_BELOW_NORMAL);
  try {
    const threads = (await readdir('/proc/self/task')).map(Number);
    for (const thread of threads) if (thread !== process.pid) setPriority(thread, lower);
  } catch {
    // A sandbox may not allow it, and nothing depends on it.
  }
}

import { totalmem } from 'node:os';
import { Problem } from '../../model/errors.ts';
import { formatBytes } from '../../model/format.ts';

/** Half of what the machine or its container has. Node needs some too, and DuckDB does not count all that it uses. */
export function defaultMemoryLimit(): number {
  // Without a limit this is undefined, 0 or close to 2^64, by Node's version and the kind of cgroup.
  return Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2);
}

export function outOfMemory(limit: number, cause: unknown): Problem {
  const message = `DuckDB needs more than its ${formatBytes(limit)} of memory for this. Raise the limit with --memory-limit (defaults.memory_limit in driftscope.yml).`;
  return new Problem('too_wide', message, { cause, withoutValues: message });
}

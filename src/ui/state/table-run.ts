import type { Comparison } from '../../comparison/comparison.ts';
import type { Progress } from '../../model/events.ts';
import type { TableResult } from '../../model/result.ts';

/** A table's comparison as the screens see it, whether it is under way, done or read from a file. */
export type TableRun = {
  result: TableResult;
  /** Present until it ends. */
  progress?: Progress;
  /** By `performance.now()`. */
  startedAt?: number;
  /** Absent where there is no connection to ask more of. */
  comparison?: Comparison;
};

export const QUEUED: Progress = { step: 'waiting to start', fraction: 0, waiting: {}, columns: [] };

export function secondsOf({ result, progress, startedAt }: TableRun): number {
  return progress && startedAt !== undefined ? (performance.now() - startedAt) / 1000 : result.seconds;
}

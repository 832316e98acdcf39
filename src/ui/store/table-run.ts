import { createStore, type StoreApi } from 'zustand/vanilla';
import type { Comparison } from '../../comparison/comparison.ts';
import type { PlannedColumn, Progress } from '../../model/events.ts';
import type { TableResult } from '../../model/result.ts';
import { unfinishedResult } from '../../model/verdicts.ts';

/** A table's comparison as the screens see it, whether it is under way, done or read from a file. */
export type TableRun = {
  readonly result: TableResult;
  /** Present until it ends. */
  readonly progress?: Progress;
  /** Every column, in table order. It outlasts `progress`, for a comparison that ends before it reaches them all. */
  readonly planned?: readonly PlannedColumn[];
  /** By `performance.now()`. */
  readonly startedAt?: number;
  /** Absent where there is no connection to ask more of. */
  readonly comparison?: Comparison;
};

export type RunStore = StoreApi<TableRun>;

const QUEUED: Progress = { step: 'waiting to start', fraction: 0, waiting: {}, columns: [] };

export const runStore = (run: TableRun): RunStore => createStore(() => run);

export const queuedRun = (name: string) => runStore({ result: unfinishedResult(name), progress: QUEUED });

/** The comparison, once it can be asked about rows. */
export function askable({ comparison, progress, result }: TableRun): Comparison | undefined {
  return progress || !result.key ? undefined : comparison;
}

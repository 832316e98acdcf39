// The library. Importing it loads next to nothing: the rest comes with the first call.
import type { CompareOptions, RunOptions } from './library/types.ts';
import type { Report, TableResult } from './model/result.ts';

export type {
  CompareOptions,
  Connection,
  DriftscopeEvent,
  RunOptions,
  TableSettings,
} from './library/types.ts';
export { Problem, type ProblemKind } from './model/errors.ts';
export type { ColumnResult, KeyResult, Report, Status, TableResult, Verdict } from './model/result.ts';
export { exitStatus } from './operations/exit-status.ts';

/**
 * Compares one table, and gives its entry of the JSON report. A comparison that cannot finish resolves too, with the
 * status ERROR or TIMEOUT. Wrong options reject with a `Problem`.
 */
export async function compare(options: CompareOptions): Promise<TableResult> {
  return (await import('./library/compare.ts')).compare(options);
}

/** Compares a config's tables by tier, saves the run, and gives the JSON report. `exitStatus` says if it blocks. */
export async function run(options: RunOptions = {}): Promise<Report> {
  return (await import('./library/run.ts')).run(options);
}

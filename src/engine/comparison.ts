import type { Breakdown, KeyCandidate, RowList, Subject, WholeRow } from '../model/drill.ts';
import type { KeyResult, TableResult } from '../model/result.ts';
import type { Both } from '../model/sides.ts';
import type { TableSpec } from '../model/spec.ts';
import type { Driver } from './driver.ts';
import type { Listener } from './events.ts';

/** One table on two sides. Answers are remembered for its lifetime: to rerun or narrow, make another. */
export interface Comparison {
  readonly spec: TableSpec;
  /**
   * Never rejects. A failure, a timeout or an abort gives ERROR or TIMEOUT with what had been found, and only
   * after its statements have stopped. Otherwise PASS or FAIL: tiers and waivers are the gate's business.
   */
  run(signal: AbortSignal): Promise<TableResult>;
  /** Puts a column at the head of the next batch. */
  prioritise(column: string): void;
  /** The statements that a table which agrees would take. Reads the schemas and nothing else. */
  dryRun(signal: AbortSignal): Promise<Both<string[]>>;

  // These two work before, during and after `run`.
  keyCandidates(signal: AbortSignal): Promise<KeyCandidate[]>;
  checkKey(columns: readonly string[], signal: AbortSignal): Promise<KeyResult>;

  // These wait for `run` to end.
  breakdown(subject: Subject, signal: AbortSignal): Promise<Breakdown>;
  rows(subject: Subject, signal: AbortSignal): Promise<RowList>;
  wholeRow(handle: string, signal: AbortSignal): Promise<WholeRow>;
  /** Finds a key as typed: one value for each key column. */
  lookUp(key: readonly (string | null)[], signal: AbortSignal): Promise<WholeRow>;
  /** A statement for each side that a person can paste to see these rows. */
  rowsSql(handles: readonly string[]): Both<string>;
}

export declare function createComparison(drivers: Both<Driver>, spec: TableSpec, listener?: Listener): Comparison;

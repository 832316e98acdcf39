import type { ExportRequest, Subject, WholeRow } from '../model/drill.ts';
import type { BreakdownFacts, KeyFacts, RowGap, RowListFacts, TableFacts } from '../model/facts.ts';
import type { KeyCandidateFacts } from '../model/key-rules.ts';
import type { Both } from '../model/sides.ts';
import type { TableSpec } from '../model/spec.ts';

/** One table on two sides. Answers are remembered for its lifetime: to rerun or narrow, make another. */
export interface EngineComparison {
  readonly spec: TableSpec;
  /**
   * Never rejects. A failure, a timeout or an abort gives ERROR or TIMEOUT with what had been found, and only
   * after its statements have stopped. Otherwise PASS or FAIL: tiers and waivers are the gate's business.
   */
  run(signal: AbortSignal): Promise<TableFacts>;
  /** Says that someone is watching, so that a small batch goes first, and puts a column at the head of the next. */
  prioritise(column?: string): void;
  /**
   * The statements that a table which agrees would take. Reads the schemas and nothing else.
   * `standIns` are SQL to show in place of what a side reads from.
   */
  dryRun(signal: AbortSignal, standIns?: Partial<Both<string>>): Promise<Both<string[]>>;

  // These two work before, during and after `run`.
  keyCandidates(signal: AbortSignal): Promise<KeyCandidateFacts[]>;
  checkKey(columns: readonly string[], signal: AbortSignal): Promise<KeyFacts>;

  // These wait for `run` to end.
  breakdown(subject: Subject, signal: AbortSignal): Promise<BreakdownFacts>;
  rows(subject: Subject, signal: AbortSignal): Promise<RowListFacts>;
  /** Every difference, however many there are. */
  exportDifferences(request: ExportRequest<RowGap>, signal: AbortSignal): Promise<void>;
  wholeRow(handle: string, signal: AbortSignal): Promise<WholeRow>;
  /** Finds a key as typed: one value for each key column. */
  lookUp(key: readonly (string | null)[], signal: AbortSignal): Promise<WholeRow>;
  /** A statement for each side that a person can paste to see these rows. */
  rowsSql(handles: readonly string[]): Both<string>;
}

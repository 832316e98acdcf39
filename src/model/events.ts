import type { TableFacts } from './facts.ts';
import type { ColumnResult, TableResult } from './result.ts';
import type { Both, Side } from './sides.ts';

export type QueryRecord = {
  /** Unique in the process; the same record is sent again when the statement ends. */
  readonly number: number;
  readonly table: string;
  readonly side: Side;
  readonly purpose: string;
  readonly sql: string;
  readonly state: 'running' | 'done' | 'failed' | 'cancelled';
  readonly seconds?: number;
  readonly rows?: number;
  readonly bytesScanned?: number;
  readonly id?: string;
  /** Set when it could not be cancelled: what to do about that. */
  readonly leftRunning?: string;
};

/** A column as known before its verdict. The gaps arrive early for a column that needs a closer look. */
export type PlannedColumn = Pick<ColumnResult, 'name' | 'types' | 'sum_gap' | 'trimmed_gap'>;

/** What the engine is doing. */
export type Activity =
  | 'schemas'
  | 'guess_key'
  | 'count_keys'
  | 'columns'
  | 'checksums'
  | 'join'
  | 'codes'
  | 'read_rows'
  | 'large_key'
  | 'whole_rows'
  | 'max_gap'
  | 'mapping'
  | 'causes';

export type Progress<Step = string> = {
  /** What is going on, in a few words: "counting keys". */
  readonly step: Step;
  readonly fraction: number;
  /** Why a side is not answering yet: "starting". */
  readonly waiting: Partial<Both<string>>;
  /** Every column, in table order; empty until both schemas are read. */
  readonly columns: readonly PlannedColumn[];
};

export type ComparisonEvent<Result = TableResult, Step = string> =
  /** A fresh snapshot. `result.columns` holds the columns judged so far; its status means nothing yet. */
  | { readonly type: 'progress'; readonly result: Result; readonly progress: Progress<Step> }
  | { readonly type: 'query'; readonly query: QueryRecord };

export type Listener = (event: ComparisonEvent) => void;

/** An event as the engine sends it, before it is masked and worded. */
export type EventFacts = ComparisonEvent<TableFacts, Activity>;
export type FactsListener = (event: EventFacts) => void;

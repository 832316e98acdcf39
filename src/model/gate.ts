import type { Status, TableResult, WaiverResult } from './result.ts';
import type { TableSpec } from './spec.ts';

export type Waiver = {
  /** Absent on a waiver for key counts. */
  readonly column?: string;
  readonly reason: string;
  readonly owner?: string;
  /** The most rows that may differ: a count (`120`) or a share of the rows (`0.5%`). */
  readonly ceiling: string;
  /** The most that any one row may be off: an amount, or seconds for a time. */
  readonly max_gap?: number;
  /** The last day on which it applies, `YYYY-MM-DD` in UTC. */
  readonly expires: string;
};

export type GateTable = {
  readonly spec: TableSpec;
  readonly tier?: number;
  readonly blocking: boolean;
  readonly waivers: readonly Waiver[];
};

/** How one table stood at one moment: all that trends and "better or worse" need. */
export type TrendPoint = {
  /** An ISO timestamp. */
  readonly at: string;
  readonly status: Status;
  /** Absent when the comparison did not finish, or had no rows. */
  readonly drift?: Drift;
  /** Neither side had a row. */
  readonly empty?: boolean;
};

export type Drift = {
  /** The part of the rows that differ, in the worst column or by key; 0 only when the sides agree. */
  readonly share: number;
  /** How many columns differ in their own right. */
  readonly columns: number;
  /** The largest gap between those columns' sums, without its sign. */
  readonly gap: number;
  /** The result's `tableDamage`. Read it with `driftDamage`, as earlier releases did not save it. */
  readonly damage?: number;
};

/** What makes a table better or worse than before. */
export type Measure = 'share' | 'columns' | 'gap';

/** What a watch has cost so far. */
export type Spent = { readonly queries: number; readonly bytesScanned: number; readonly usd: number };

export type WatchEnd = 'passed' | 'empty' | 'budget' | 'rounds' | 'stopped';
/** What changed between two points. */
export type Change = {
  readonly kind: NonNullable<TableResult['change']>['kind'];
  /** The earlier point was compared under other settings. */
  readonly otherSettings?: boolean;
} & (
  | { readonly from: TrendPoint; readonly to: TrendPoint }
  /** Both points have a difference, and these measures of it moved. */
  | { readonly moves: readonly { readonly measure: Measure; readonly from: number; readonly to: number }[] }
);

/** One way in which a difference is more than its waiver allows. */
export type Excess =
  | { readonly kind: 'ceiling'; readonly rows: number; readonly share: number; readonly estimated: boolean }
  /** `unsized`: the gap may have no size, as against NULL. The gap itself is a row's value, so it is not given. */
  | { readonly kind: 'max_gap'; readonly unsized: boolean }
  | { readonly kind: 'missing_column' | 'no_gap_to_measure' };

export type AssessedWaiver = {
  readonly waiver: Waiver;
  readonly state: WaiverResult['state'];
  readonly excesses: readonly Excess[];
};

/** What keeps a table from getting through the gate, besides its differences. */
export type Objection =
  | { readonly kind: 'guessed_key' | 'no_shared_key' }
  | { readonly kind: 'unchecked'; readonly columns: readonly string[] };

export type Judgement = {
  readonly status: Status;
  readonly waivers: readonly AssessedWaiver[];
  readonly objection?: Objection;
};

export type PinObstacle = 'unfinished' | 'not_unique' | 'no_rows' | 'sampled' | 'some_dates';

/** The only ceiling that covers a missing column: a count, however high, was written for values that differ. */
export const WHOLE_COLUMN = '100%';

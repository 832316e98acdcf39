import type { Status } from './result.ts';
import type { TableSpec } from './spec.ts';

export type Waiver = {
  /** Absent on a waiver for key counts. */
  readonly column?: string;
  readonly reason: string;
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
};

/** What a watch has cost so far. */
export type Spent = { readonly queries: number; readonly bytesScanned: number; readonly usd: number };

export type WatchEnd = 'passed' | 'empty' | 'budget' | 'rounds' | 'stopped';

import type { KeyFinding, Segment } from './result.ts';
import type { Both } from './sides.ts';
import type { Slice } from './spec.ts';

/** What a drill-down is about: the rows on which a column differs, or one kind of key difference. */
export type Subject = { readonly column: string } | { readonly keys: KeyFinding };

export type Bar = {
  readonly label: string;
  /** Pass it to `Comparison.narrowing`; under `mask` its value is a stand-in. */
  readonly slice: Slice;
  readonly rows: number;
  readonly differing: number;
  /** New total less old total, for a numeric column. */
  readonly gap?: number;
};

export type Counts = Pick<Bar, 'rows' | 'differing' | 'gap'>;
export type Totals = Pick<Bar, 'rows' | 'differing'>;

export type Breakdown = {
  /** What the segments' `size` and `share` are parts of. */
  readonly totals?: Totals;
  /** `slices` has one for each condition, to be used as a bar's is. */
  readonly segments: readonly (Segment & { readonly slices: readonly Slice[]; readonly counts: Counts })[];
  /** Oldest first. */
  readonly overTime?: {
    readonly column: string;
    readonly unit: 'day' | 'month' | 'year';
    readonly bars: readonly Bar[];
  };
  /** The most telling column first, and in each the highest rate of differences first. */
  readonly byCategory: readonly { readonly column: string; readonly bars: readonly Bar[] }[];
  /** `differing` is scaled up from a sample. */
  readonly sampled: boolean;
};

export type ListedRow = {
  /** Pass it to `Comparison.wholeRow` or `Comparison.rowsSql`; it works under `mask` too. */
  readonly handle: string;
  readonly key: readonly (string | null)[];
  /** The subject column's two values and their difference; absent when the subject is keys. */
  readonly old?: string | null;
  readonly new?: string | null;
  readonly gap?: string;
  /** The shown values of the list's `context` columns. Empty for a row beyond those that one statement can read. */
  readonly context: readonly (string | null)[];
  /** How many rows have this key. */
  readonly copies: Both<number>;
};

export type RowList = {
  /** The date and the columns that locate the fault; never a key column or the subject. */
  readonly context: readonly string[];
  /** Largest gap first. */
  readonly rows: readonly ListedRow[];
  readonly total: number;
  /** `rows` is only a part of `total`. */
  readonly sampled: boolean;
};

export type WholeRow = {
  readonly key: readonly (string | null)[];
  readonly copies: Both<number>;
  /** A value for each row that the side has under the key: none, one or several. */
  readonly cells: readonly (Both<readonly (string | null)[]> & {
    readonly column: string;
    readonly differs: boolean;
  })[];
};

export type KeyCandidate = {
  readonly columns: readonly string[];
  readonly rule: string;
  /** Distinct keys over rows, from 0 to 1. */
  readonly uniqueness: Both<number>;
  readonly estimated: boolean;
};

/** One line of an export of differences. Values are whole, as shown. */
export type DifferenceLine<Gap = string> = Pick<ListedRow, 'key' | 'copies'> &
  /** `gap` is as in a `ListedRow`. It is needed only when the export has a subject. */
  (
    | ({ readonly kind: 'value'; readonly column: string; readonly gap: Gap | undefined } & Both<string | null>)
    /** A key that has more rows on one side: none at all on the other, for `only_old` and `only_new`. */
    | { readonly kind: 'only_old' | 'only_new' | 'copies' }
  );

export type ExportRequest<Gap = string> = {
  /** Everything, when absent. */
  readonly subject?: Subject;
  /** Takes the lines a page at a time. The next page is not read until it has finished with this one. */
  write(lines: readonly DifferenceLine<Gap>[]): Promise<void>;
};

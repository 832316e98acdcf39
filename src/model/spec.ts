import type { RuleName } from './column-rules.ts';
import type { Both, Side } from './sides.ts';

export const DEFAULT_TOLERANCE = 1e-6;
export const DEFAULT_TRIM = 0.0001;
/** As `until`: the latest date that both sides have reached. */
export const COMMON = 'common';

/** A range of numbers. With no bound it is every value but NULL, in a column of any type. */
export type Bounds = Readonly<Partial<Record<'at_least' | 'above' | 'below' | 'at_most', string>>>;

/** A part of a table: one value of a column (`null` for NULL), `Bounds`, or a half-open range of days (`YYYY-MM-DD`). */
export type Slice =
  | { readonly column: string; readonly value: string | null }
  | { readonly column: string; readonly bounds: Bounds }
  | { readonly column: string; readonly from?: string; readonly before?: string };

export type ColumnSpec = {
  /** The column's name on a side where it is called something else. */
  readonly names?: Partial<Both<string>>;
  /** SQL, in that side's dialect, to compare in place of the stored column. */
  readonly sql?: Partial<Both<string>>;
  /** For reports: `sql` before its variables, which may hold secrets, were filled in. */
  readonly sqlAsWritten?: Partial<Both<string>>;
  readonly tolerance?: number;
  /** An amount for numbers, or a duration such as `2s` for times. */
  readonly absTolerance?: number | string;
  readonly compare?: readonly RuleName[];
};

/** By a column's name, or a pattern in which `*` stands for any text. */
export type ColumnSpecs = Readonly<Record<string, ColumnSpec>>;

/** A dbt snapshot. Columns go by the names that the manifest gives them. */
export type SnapshotSpec = {
  /** The column in which a row's validity ends. */
  readonly validTo: string;
  /** `where` keeps the current rows only. */
  readonly currentOnly: boolean;
  /** dbt's own columns that are in `ignore` because they need not match. */
  readonly leftOut?: readonly string[];
  /** Absent under `currentOnly`. */
  readonly history?: SnapshotHistory;
};

export type SnapshotHistory = {
  /** The columns that all versions of a row share, if dbt names them. */
  readonly entity?: readonly string[];
  readonly validFrom: string;
  readonly updatedAt: string;
  /** SQL for what `validTo` holds on a current row, when that is not NULL. */
  readonly currentValidTo?: string;
  /** Set when a deletion is recorded as a version that carries this flag. */
  readonly isDeleted?: string;
  /** Which validity dates come from the data. The others are the times at which dbt ran. */
  readonly reproducible: 'all' | 'all_but_deletions' | 'none';
};

/** Added to a snapshot whose dates cannot tell its versions apart: 0 for a row's latest, 1 for the one before. */
export const VERSIONS_AGO = 'dbt_versions_ago';
/** Added where a snapshot's end dates are not reproducible: whether a version is open, and its end if an update set it. */
export const IS_CURRENT = 'dbt_row_is_current';
export const END_BY_UPDATE = 'dbt_valid_to_on_update';

/** Everything the engine needs to know to compare one table. Column names match without regard to case. */
export type TableSpec = {
  readonly name: string;
  /** What each driver calls the table, where that is not `name`. */
  readonly names?: Partial<Both<string>>;
  /** One read-only statement, in that side's dialect, whose rows stand in for the side's table. */
  readonly query?: Partial<Both<string>>;
  /** For showing: `query` before its variables, which may hold secrets, were filled in. */
  readonly queryAsWritten?: Partial<Both<string>>;
  /** Where the config has `query`. */
  readonly queryLines?: Partial<Both<number>>;
  /** Set when the new side's query is a dbt model's compiled SQL. It lacks what `editedFiles` have gained since. */
  readonly tried?: { readonly model: string; readonly editedFiles: readonly string[] };
  /** Guessed when absent. */
  readonly key?: { readonly columns: readonly string[]; readonly source: 'pinned' | 'dbt' };
  readonly tolerance?: number;
  readonly trim?: number;
  readonly columns?: ColumnSpecs;
  /** Settings for many tables, under and over the table's own. They may name columns that it lacks. */
  readonly columnDefaults?: ColumnSpecs;
  readonly columnOverrides?: ColumnSpecs;
  /** There is no other table, so `columnOverrides` can only mean this one's columns. */
  readonly onlyTable?: boolean;
  /** Names and patterns. Those that neither side has are passed over. */
  readonly ignore?: readonly string[];
  /** An SQL condition per side, in that side's dialect. */
  readonly where?: Partial<Both<string>>;
  readonly snapshot?: SnapshotSpec;
  /** The waivers' bounds on one row's gap. Every differing row of such a column is held against them. */
  readonly maxGaps?: readonly { readonly column: string; readonly gap: number }[];
  readonly dateColumn?: string;
  /** Inclusive lower bound on `dateColumn`: an ISO date or timestamp, UTC unless it has an offset. */
  readonly since?: string;
  /** Exclusive upper bound on `dateColumn`, or `COMMON`. */
  readonly until?: string;
  readonly slices?: readonly Slice[];
  /** The share of keys to compare, above 0 and up to 1. */
  readonly sample?: number;
  readonly timeoutSeconds?: number;
  readonly maxScanBytes?: number;
  /** Count one-sided keys exactly even when there are millions of them. */
  readonly exactKeys?: boolean;
  /** Make every count exact, those of keys too. */
  readonly exact?: boolean;
  /** Keep row values and keys out of everything the comparison returns or emits. */
  readonly mask?: boolean;
};

/** What a side calls the table. */
export const nameOn = ({ name, names }: Pick<TableSpec, 'name' | 'names'>, side: Side): string => names?.[side] ?? name;

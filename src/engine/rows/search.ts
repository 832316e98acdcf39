// The interface behind which checksums, the join and the stream answer one question: which rows differ.
import type { Activity } from '../../model/events.ts';
import type { Column } from '../../queries/scan.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import type { QuerySession } from '../runner.ts';
import type { CheckedColumn } from '../statistics/batch.ts';
import type { KeyRows } from './fetch-rows.ts';
import type { Difference, Finding } from './finding.ts';
import type { Judgement } from './multisets.ts';
import type { Mapping } from './relabelled/mapping.ts';
import type { SharedRows } from './shared-rows.ts';

export type RowSearch = {
  readonly session: QuerySession;
  readonly keys: KeyCounts;
  readonly shared: SharedRows;
  /** No count may be an estimate. */
  readonly exact: boolean;
  readonly measured: ReadonlyMap<Column, CheckedColumn>;
  /** `done` is the share of that step. */
  onProgress(step: Activity, done: number): void;
  /** If set, every difference is read and handed over, once. It takes `exact`. */
  onDifferences?(column: Column, differences: readonly Difference[]): Promise<void>;
};

export type SearchSettings = Omit<RowSearch, 'measured'>;

export type ColumnFinding = CheckedColumn & {
  readonly finding: Finding;
  /** Of a relabelled column whose rows had to be read. */
  readonly mapping?: Mapping;
};

export const searchAmong = (settings: SearchSettings, columns: readonly CheckedColumn[]): RowSearch => ({
  ...settings,
  measured: new Map(columns.map((each) => [each.column, each])),
});

/** One order however the columns were settled, so that the same trades always get the same blame. */
export const byName = (a: CheckedColumn, b: CheckedColumn): number => (a.column.name < b.column.name ? -1 : 1);

/** One column by itself, or several whose values must also stay together in the rows of a repeated key. */
export type Target = {
  readonly columns: readonly Column[];
  /** Of several: the columns to find traded values in. Whatever a column shows by itself is then passed over. */
  readonly tradesIn?: readonly Column[];
  /** Of several: each is known to agree by itself. */
  readonly eachAgrees?: boolean;
  /** Of one: judges a key's rows, which hold the columns `held`, in place of the column's rule. */
  judge?(rows: KeyRows, held: readonly Column[]): Judgement;
};

export type Settled = { readonly target: Target; readonly findings: ReadonlyMap<Column, Finding> };

/** Yields the targets that it can settle, as it does. The others go to the next way. */
export type Way = (search: RowSearch, targets: readonly Target[]) => AsyncIterable<Settled>;

export const floorIn = ({ measured }: RowSearch, column: Column): number => measured.get(column)?.floor ?? 0;

export const columnsOf = (targets: readonly Target[]): Column[] => [
  ...new Set(targets.flatMap(({ columns }) => columns)),
];

export function inBatches<Item>(items: readonly Item[], most: number): Item[][] {
  const size = Math.ceil(items.length / Math.ceil(items.length / most));
  return Array.from({ length: Math.ceil(items.length / size) || 0 }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );
}

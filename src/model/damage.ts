// How much of a table is wrong, to put the worst first. 1 is a column's worth: all its values, or its whole sum.
import { readFigure } from './figure.ts';
import type { Drift } from './gate.ts';
import type { ColumnResult, TableResult } from './result.ts';

/** A value that is off by a hair still counts for this much of one that is plain wrong. */
const SLIGHTEST = 0.001;
/** A time that is off by this many seconds is plain wrong. */
const HOUR = 3600;
/** A column that only the new side has loses no data. */
const ADDED_COLUMN = 0.1;
/** Faults often share their rows, so those after the largest count for less. */
const FURTHER_FAULTS = 0.1;
/** Keeps an infinite gap a number that can be added, subtracted and saved. */
const MOST = 1e12;

const sizeOf = (gap = 0) => (Number.isNaN(gap) ? 0 : Math.min(Math.abs(gap), MOST));
const magnitude = (figure?: string | null) => Math.abs(Number(readFigure(figure ?? '').digits)) || 0;

/** The rows that a table's damage is a part of. */
export const rowsAtStake = ({ rows }: Pick<TableResult, 'rows'>) => rows?.old || rows?.new || 0;

/** About the mean of the absolute values. The sum alone would hide values that cancel. */
function typicalValue({ old }: ColumnResult, rows: number): number {
  const inner = old?.quantiles?.slice(1, -1) ?? [];
  const spread = inner.reduce((sum, value) => sum + Math.abs(value) / inner.length, 0);
  return Math.max(spread, magnitude(old?.sum) / rows);
}

/** How wrong a differing value is, from 0 to 1. A gap that has no size, or is masked, counts in full. */
function severity(column: ColumnResult, rows: number): number {
  const { largest_gap_size: gap, sum_gap } = column;
  // Of the columns whose gaps have a size, only times have no sum.
  const part = gap === undefined ? 1 : gap / (sum_gap === undefined ? HOUR : typicalValue(column, rows));
  return part < 1 ? Math.max(part, SLIGHTEST) : 1;
}

/** The gap in the sum, as far as the differing rows can have made it: the rest is of rows that one side lacks. */
function ownGap(column: ColumnResult, rows: number): number {
  const { old, new: next, sum_gap = 0, trimmed_gap = sum_gap, largest_gap_size, largest_gap_sampled } = column;
  const largest = largest_gap_size ?? 2 * Math.max(...[old?.min, old?.max, next?.min, next?.max].map(magnitude));
  // A sample misses the outliers.
  const unseen = largest_gap_sampled ? sizeOf(sum_gap - trimmed_gap) : 0;
  const possible = (column.differing_rows * largest) / (rows * typicalValue(column, rows)) + unseen;
  return Math.min(sizeOf(sum_gap), possible || MOST);
}

/** 0 unless the column is at fault itself. `rows` is the table's `rowsAtStake`. */
export function columnDamage(column: ColumnResult, rows: number): number {
  const { verdict, types, differing_rows } = column;
  if (verdict === 'missing') return types.old === null ? ADDED_COLUMN : 1;
  if (differing_rows === 0) return 0;
  const all = Math.max(rows, differing_rows);
  return Math.max((differing_rows / all) * severity(column, all), ownGap(column, all));
}

/** The wrong columns that this one is worked out from. */
export const inputsOf = ({ causes }: ColumnResult) =>
  causes.flatMap(({ kind, column }) => (kind === 'follows' && column) || []);

/** `columnDamage`, by which an input answers for the worst of its followers too. */
export function damageAmong(columns: readonly ColumnResult[], rows: number): (column: ColumnResult) => number {
  const caused = new Map<string, number>();
  for (const column of columns) {
    for (const input of inputsOf(column))
      caused.set(input, Math.max(caused.get(input) ?? 0, columnDamage(column, rows)));
  }
  return (column) => Math.max(columnDamage(column, rows), caused.get(column.name) ?? 0);
}

/** The rows that were lost, added or repeated, as a part of the table. */
export function keyDamage(result: TableResult): number {
  const { rows, key } = result;
  const repeated = key?.uneven ? Math.max(1, Math.abs(key.duplicates_new - key.duplicates_old)) : 0;
  const byKey = key ? key.only_old + key.only_new + repeated : 0;
  return Math.max(byKey, rows ? Math.abs(rows.new - rows.old) : 0) / Math.max(1, rowsAtStake(result));
}

export function tableDamage(result: TableResult): number {
  const rows = rowsAtStake(result);
  const faults = [keyDamage(result), ...result.columns.map((column) => columnDamage(column, rows))];
  const largest = faults.reduce((most, each) => Math.max(most, each));
  return largest + FURTHER_FAULTS * (faults.reduce((sum, each) => sum + each) - largest);
}

/** A point that an earlier release saved does not say how wrong its rows were, so they count in full. */
export function driftDamage({ damage, share, gap }: Drift): number {
  return damage ?? Math.max(sizeOf(share), sizeOf(gap));
}

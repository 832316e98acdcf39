// A finished comparison as a list of differences with their sizes: what waivers and trends are measured on.
import type { ColumnResult, TableResult } from '../../model/result.ts';
import { atFault, followsKeys, keysDiffer } from '../../model/verdicts.ts';

export type Difference = {
  /** Absent for the difference in keys. */
  readonly column?: ColumnResult;
  readonly rows: number;
  /** The rows that `rows` is a part of. */
  readonly outOf: number;
  readonly estimated: boolean;
};

function keyDifference({ rows, key, columns }: TableResult): Difference[] {
  const rowGap = Math.abs((rows?.old ?? 0) - (rows?.new ?? 0));
  const followers = columns.some(followsKeys);
  if (rowGap === 0 && !(key && keysDiffer(key)) && !followers) return [];
  const outOf = rows?.old || rows?.new || 1;
  if (!key) return [{ rows: Math.max(outOf, rowGap), outOf, estimated: false }];
  // Surplus rows under different keys would cancel in a subtraction.
  const surplus = key.duplicates_new + (key.uneven ? key.duplicates_old : -key.duplicates_old);
  const counted = Math.max(rowGap, key.only_old + key.only_new + Math.abs(surplus));
  return [{ rows: counted || outOf, outOf, estimated: key.estimated }];
}

function columnDifference(column: ColumnResult, { key, rows }: TableResult): Difference {
  const outOf = key?.matched || rows?.old || 1;
  // A missing column, or a difference that was not counted, may touch every row.
  return { column, rows: column.differing_rows || outOf, outOf, estimated: column.estimated };
}

/** A column whose shared rows all agree is not listed: it follows from the difference in keys. */
export function differencesIn(result: TableResult): Difference[] {
  return [
    ...keyDifference(result),
    ...result.columns.filter(atFault).map((column) => columnDifference(column, result)),
  ];
}

// A finished comparison as a list of differences with their sizes: what waivers and trends are measured on.
import type { ColumnResult, TableResult } from '../../model/result.ts';
import { agrees, keysDiffer } from '../../model/verdicts.ts';

export type Difference = {
  /** Absent for the difference in keys. */
  readonly column?: string;
  readonly rows: number;
  /** The rows that `rows` is a part of. */
  readonly outOf: number;
  readonly estimated: boolean;
};

function keyDifference({ rows, key, columns }: TableResult): Difference[] {
  const rowGap = Math.abs((rows?.old ?? 0) - (rows?.new ?? 0));
  const followers = columns.some(({ verdict }) => verdict === 'cardinality');
  if (rowGap === 0 && !(key && keysDiffer(key)) && !followers) return [];
  const outOf = rows?.old || rows?.new || 1;
  if (!key) return [{ rows: Math.max(outOf, rowGap), outOf, estimated: false }];
  // Surplus rows under different keys would cancel in a subtraction.
  const surplus = key.duplicates_new + (key.uneven ? key.duplicates_old : -key.duplicates_old);
  const counted = Math.max(rowGap, key.only_old + key.only_new + Math.abs(surplus));
  return [{ rows: counted || outOf, outOf, estimated: key.estimated }];
}

function columnDifference(column: ColumnResult, result: TableResult): Difference {
  // Outliers in no shared row are in the rows that only one side has.
  const [unshared] = column.verdict === 'tails' && column.differing_rows === 0 ? keyDifference(result) : [];
  if (unshared) return { ...unshared, column: column.name };
  const { key, rows } = result;
  const outOf = key?.matched || rows?.old || 1;
  // A missing column, or a difference that was not counted, may touch every row.
  return { column: column.name, rows: column.differing_rows || outOf, outOf, estimated: column.estimated };
}

/** A `cardinality` column is not listed: it follows from the difference in keys. */
export function differencesIn(result: TableResult): Difference[] {
  const own = result.columns.filter(
    ({ verdict }) => !agrees(verdict) && verdict !== 'cardinality' && verdict !== 'not_compared',
  );
  return [...keyDifference(result), ...own.map((column) => columnDifference(column, result))];
}

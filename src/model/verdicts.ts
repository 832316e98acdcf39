import { damageAmong, inputsOf, rowsAtStake } from './damage.ts';
import type { ColumnResult, KeyResult, TableResult, Verdict } from './result.ts';

type KeyDifferences = Pick<KeyResult, 'only_old' | 'only_new' | 'uneven'>;

/** What a result and its facts have in common. */
type Counted = Pick<TableResult, 'rows'> & {
  readonly key: KeyDifferences | null;
  readonly columns: readonly Pick<ColumnResult, 'verdict'>[];
};

/** For columns of equal damage, such as those that have none. */
const WORST_FIRST: readonly Verdict[] = [
  'missing',
  'systemic',
  'tails',
  'values',
  'not_compared',
  'cardinality',
  'rounding',
  'equal',
];

export function agrees(verdict: Verdict): boolean {
  return verdict === 'equal' || verdict === 'rounding';
}

/** Its shared rows all agree: only the rows that one side has to itself move its totals. */
export function followsKeys({ verdict, differing_rows }: ColumnResult): boolean {
  return (verdict === 'cardinality' || verdict === 'tails') && differing_rows === 0;
}

/** The column itself differs, as opposed to agreeing, going unchecked or following the keys. */
export function atFault(column: ColumnResult): boolean {
  return !agrees(column.verdict) && column.verdict !== 'not_compared' && !followsKeys(column);
}

/** Orders the `columns` of a table by their damage, an input before its followers. `rows` is its `rowsAtStake`. */
export function worstFirst(
  rows: number,
  columns: readonly ColumnResult[] = [],
): (a: ColumnResult, b: ColumnResult) => number {
  const damage = damageAmong(columns, rows);
  const follows = (column: ColumnResult) => Number(inputsOf(column).length > 0);
  return (a, b) =>
    damage(b) - damage(a) ||
    follows(a) - follows(b) ||
    WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict) ||
    b.differing_rows - a.differing_rows ||
    (agrees(a.verdict) ? 0 : Math.abs(b.sum_gap ?? 0) - Math.abs(a.sum_gap ?? 0) || 0);
}

/** The columns that are at fault, worst first. */
export function faultyColumns(result: TableResult): ColumnResult[] {
  return result.columns.filter(atFault).sort(worstFirst(rowsAtStake(result), result.columns));
}

export function finished({ status }: TableResult): boolean {
  return status !== 'ERROR' && status !== 'TIMEOUT';
}

/** The comparison ran to its end, whatever the gate made of it. */
export function wasCompared({ status, needs_pinned_key = false }: TableResult): boolean {
  return status === 'ERROR' ? needs_pinned_key : status !== 'TIMEOUT';
}

/** Some count of keys or of differing rows is an estimate. */
export function hasEstimates({ key, columns }: TableResult): boolean {
  return Boolean(key?.estimated) || columns.some(({ estimated }) => estimated);
}

export function keysDiffer(key: KeyDifferences): boolean {
  return key.only_old > 0 || key.only_new > 0 || key.uneven;
}

export function hasNoRows({ rows }: TableResult): boolean {
  return rows?.old === 0 && rows.new === 0;
}

/** It has no rows, and its columns do not differ either: it neither passes nor differs. */
export function isMerelyEmpty(result: TableResult): boolean {
  return result.status === 'WARN' && hasNoRows(result) && !provenDifferent(result);
}

/** No value was held against another, so nothing shows that a column agrees. */
export function sharesNoKey({ key }: TableResult): boolean {
  return key?.matched === 0;
}

/** Some table is empty and none is known to have a row, as when a filter leaves nothing. */
export function noTableHadRows(results: readonly TableResult[]): boolean {
  return results.some(hasNoRows) && results.every((result) => result.rows === null || hasNoRows(result));
}

/** True when what was found so far proves a difference, whether or not the comparison finished. */
export function provenDifferent({ rows, key, columns }: Counted): boolean {
  return (
    (rows !== null && rows.old !== rows.new) ||
    (key !== null && keysDiffer(key)) ||
    columns.some(({ verdict }) => !agrees(verdict) && verdict !== 'not_compared')
  );
}

/** A table of which nothing is known yet. It is an ERROR until a comparison finishes it. */
export function unfinishedResult(name: string, error?: string): TableResult {
  const free = { queries: 0, rows_fetched: 0, pages: 0, bytes_scanned: 0 };
  return {
    name,
    status: 'ERROR',
    error,
    rows: null,
    key: null,
    columns: [],
    causes: [],
    notes: [],
    filters: [],
    cost: { ...free, usd: 0, old: free, new: free },
    seconds: 0,
  };
}

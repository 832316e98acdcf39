import type { ColumnResult, KeyResult, TableResult, Verdict } from './result.ts';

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

export function worstFirst(a: ColumnResult, b: ColumnResult): number {
  return (
    WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict) ||
    b.differing_rows - a.differing_rows ||
    (agrees(a.verdict) ? 0 : Math.abs(b.sum_gap ?? 0) - Math.abs(a.sum_gap ?? 0))
  );
}

export function keysDiffer(key: KeyResult): boolean {
  return key.only_old > 0 || key.only_new > 0 || key.uneven;
}

/** True when what was found so far proves a difference, whether or not the comparison finished. */
export function provenDifferent({ rows, key, columns }: TableResult): boolean {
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

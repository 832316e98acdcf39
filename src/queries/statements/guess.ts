import type { Side } from '../../model/sides.ts';
import { FINEST } from '../quantization.ts';
import { type Column, fromClause, highLimit, Scan, type Table } from '../scan.ts';
import { balanced, isIn, packed, type Statement, selectText, unpacked } from '../sql.ts';

const hashOf = (scan: Scan, columns: readonly Column[]) => scan.hashOf({ columns, quantization: FINEST });

/** Each cell as 50 bits of its hash: enough to tell values apart, exact in a JavaScript number, and small. */
function cellHashes(scan: Scan, columns: readonly Column[], limit: number, purpose: string): Statement<number[]> {
  const cells = columns.map((column, index) => `${hashOf(scan, [column]).hash} % ${2 ** 50} AS h${index}`);
  const rows = `SELECT ${cells.join(', ')} FROM ${scan.from()} LIMIT ${limit}`;
  const text = packed(
    scan.dialect,
    columns.map((_, index) => `h${index}`),
  );
  return {
    purpose,
    sql: `${selectText(scan.dialect, [text])}\nFROM (${rows}) picked`,
    read: ([row]) => JSON.parse(`[${row?.[0] ?? ''}]`) as number[],
    ifAgreeing: () => Array.from({ length: limit * columns.length }, (_, cell) => cell),
  };
}

/** Whichever rows come first, row after row in one list. */
export function firstRowsStatement(table: Table, side: Side, columns: readonly Column[], limit: number) {
  const named = columns.map((column, index) => `${column.sql[side]} AS first${index}`);
  const first = `(SELECT ${named.join(', ')} FROM ${fromClause(table.relations[side], table.conditions[side])} LIMIT ${limit})`;
  const scan = new Scan({ ...table, relations: { old: first, new: first }, conditions: { old: [], new: [] } }, side);
  const renamed = columns.map((column, index) => ({ ...column, sql: { old: `first${index}`, new: `first${index}` } }));
  return cellHashes(scan, renamed, limit, 'read rows to guess a key');
}

export type Repeats = { readonly columns: readonly Column[]; readonly hashes: readonly string[] };

/** The rows on which candidate keys were seen to repeat. They rule out other candidates too. */
export function repeatedRowsStatement(
  table: Table,
  side: Side,
  columns: readonly Column[],
  repeats: readonly Repeats[],
  limit: number,
) {
  const scan = new Scan(table, side);
  const tests = repeats.map((each) => isIn(scan.dialect, hashOf(scan, each.columns).hash, each.hashes));
  scan.where(balanced(tests, 'OR'));
  return cellHashes(scan, columns, limit, 'read rows whose key repeats');
}

/**
 * For each candidate key, the sorted hashes of every row in a share of its hash range. A value is there with all its
 * repeats or not at all, and on both sides alike, so this shows how unique it is and whether the sides share it.
 */
export function probeStatement(
  table: Table,
  side: Side,
  candidates: readonly (readonly Column[])[],
  share: number,
  limit: number,
): Statement<string[][]> {
  const scan = new Scan(table, side);
  const { dialect } = scan;
  const lists = candidates.map((columns) => {
    const { hash, high } = hashOf(scan, columns);
    const sorted = dialect.array.sort(dialect.collect(hash, `${high} < ${highLimit(share)}`));
    return dialect.array.numbersText(dialect.array.first(sorted, limit));
  });
  return {
    purpose: 'try candidate keys',
    sql: `${selectText(dialect, lists)}\nFROM ${scan.from()}`,
    read: ([row = []]) => row.map(unpacked),
    ifAgreeing: (rows) => lists.map(() => Array.from({ length: share * rows }, (_, hash) => String(hash))),
  };
}

export function distinctStatement(table: Table, side: Side, columns: readonly Column[]): Statement<number[]> {
  const scan = new Scan(table, side);
  const counts = columns.map((column) => `count(DISTINCT ${hashOf(scan, [column]).hash})`);
  return {
    purpose: 'count distinct values',
    sql: `${selectText(scan.dialect, counts)}\nFROM ${scan.from()}`,
    read: ([row = []]) => row.map(Number),
  };
}

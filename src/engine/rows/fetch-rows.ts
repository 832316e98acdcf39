import { type Both, both, SIDES } from '../../model/sides.ts';
import { type Raw, show } from '../../model/values.ts';
import type { Column, KeyedTable } from '../../queries/scan.ts';
import { type FetchedRow, rowsStatement } from '../../queries/statements/rows.ts';
import type { QuerySession } from '../runner.ts';
import { listableKeys } from './hashes.ts';

export type RowValues = readonly Raw[];
export type KeyRows = Both<RowValues[]>;

export type Fetched = {
  /** By key hash. A row holds the key's values and then the other columns'. */
  readonly rows: ReadonlyMap<string, KeyRows>;
  readonly columns: readonly Column[];
};

export function withKey(table: KeyedTable, columns: readonly Column[]): Column[] {
  return [...new Set([...table.key.columns, ...columns])];
}

export function groupByKey(answers: Both<readonly FetchedRow[]>, into = new Map<string, KeyRows>()) {
  for (const side of SIDES) {
    for (const { hash, values } of answers[side]) {
      const rows = into.get(hash) ?? both((): RowValues[] => []);
      into.set(hash, rows);
      rows[side].push(values);
    }
  }
  return into;
}

/** Rows for a person to look at. `hashes` go lowest first, and it stops early if repeated keys bring too many. */
export async function fetchRows(
  session: QuerySession,
  table: KeyedTable,
  others: readonly Column[],
  hashes: readonly string[],
): Promise<Fetched> {
  const columns = withKey(table, others);
  const { fetchRows: limit } = session.limits;
  const perStatement = Math.min(
    Math.ceil(limit / 2),
    ...SIDES.map((side) => listableKeys(table.dialects[side], session.limits)),
  );
  const rows = new Map<string, KeyRows>();
  for (let start = 0; start < hashes.length; start += perStatement) {
    const choice = { hashes: hashes.slice(start, start + perStatement), limit };
    const answers = await session.askBoth((side) => rowsStatement(table, side, columns, choice));
    groupByKey(answers, rows);
    if (SIDES.some((side) => answers[side].length === limit)) break;
  }
  return { rows, columns };
}

export function shownKey(table: KeyedTable, rows: KeyRows): Raw[] {
  const side = rows.old.length ? 'old' : 'new';
  return table.key.columns.map(({ rule }, index) => show(rule, side, rows[side][0]?.[index] ?? null));
}

export function valuesAt(rows: KeyRows, index: number): Both<Raw[]> {
  return both((side) => rows[side].map((row) => row[index] ?? null));
}

import { type Both, both, SIDES } from '../../model/sides.ts';
import { type Raw, show } from '../../model/values.ts';
import type { Dialect } from '../../queries/dialect.ts';
import type { Column, KeyedTable } from '../../queries/scan.ts';
import { type FetchedRow, rowsStatement } from '../../queries/statements/rows.ts';
import type { Limits } from '../limits.ts';
import type { QuerySession } from '../runner.ts';
import { placeOf } from './checksum/sketch.ts';

export type RowValues = readonly Raw[];
export type KeyRows = Both<RowValues[]>;

export type Fetched = {
  /** By key hash. A row holds the key's values and then the other columns'. */
  readonly rows: ReadonlyMap<string, KeyRows>;
  readonly columns: readonly Column[];
  /** Every key asked for that lies below this place in the hash range is here, whole. */
  readonly completeBelow: number;
};

const BYTES_PER_HASH = 20;

/** How many key hashes one statement can list and still have room for its work. */
export function listableKeys(dialect: Dialect, limits: Limits): number {
  return Math.min(limits.listedKeys, Math.floor((0.5 * dialect.maxStatementBytes) / BYTES_PER_HASH));
}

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

/** `hashes` go lowest first. Stops early, and says where, if repeated keys bring too many rows. */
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
    const cutOff = SIDES.flatMap((side) => answers[side][limit - 1] ?? []).map(({ hash }) => placeOf(hash));
    if (cutOff.length) return { rows, columns, completeBelow: Math.min(...cutOff) };
  }
  return { rows, columns, completeBelow: 1 };
}

export function shownKey(table: KeyedTable, rows: KeyRows): Raw[] {
  const side = rows.old.length ? 'old' : 'new';
  return table.key.columns.map(({ rule }, index) => show(rule, side, rows[side][0]?.[index] ?? null));
}

export function valuesAt(rows: KeyRows, index: number): Both<Raw[]> {
  return both((side) => rows[side].map((row) => row[index] ?? null));
}

export function lowestFirst(hashes: Iterable<string>): string[] {
  return [...new Set(hashes)].sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
}

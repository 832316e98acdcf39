import type { Side } from '../../model/sides.ts';
import { fromClause, KeyedScan, type KeyedTable, Scan, type Table } from '../scan.ts';
import { asBigint, balanced, packed, type Statement, selectText, unpacked } from '../sql.ts';

/** Equal on both sides when they hold the same keys, each equally often. */
export type KeySummary = {
  readonly rows: number;
  readonly highSum: bigint;
  readonly lowSum: bigint;
  readonly nullKeys: number;
  /** Of a key that is one integer column. */
  readonly range?: { readonly min: bigint; readonly max: bigint };
};

function integerKey(scan: KeyedScan, { key }: KeyedTable): string | undefined {
  const [column, ...others] = key.columns;
  const type =
    column?.rule.kind === 'number' && column.rule.whole && !column.rule.written
      ? column.rule.types[scan.side]
      : undefined;
  return column && others.length === 0 && type?.family === 'exact' && type.machine
    ? asBigint(scan.stored(column))
    : undefined;
}

export function keySummaryStatement(table: KeyedTable, side: Side): Statement<KeySummary> {
  const scan = new KeyedScan(table, side);
  const anyNull = balanced(
    table.key.columns.map((column) => `${scan.stored(column)} IS NULL`),
    'OR',
  );
  const outputs = [
    'count(*)',
    `sum(${scan.key.high})`,
    `sum(${scan.key.low})`,
    `count(CASE WHEN ${anyNull} THEN 1 END)`,
  ];
  const integer = scan.dialect.distinctBetween && integerKey(scan, table);
  if (integer) outputs.push(`min(${integer})`, `max(${integer})`);
  return {
    purpose: 'count rows and checksum keys',
    sql: `${selectText(scan.dialect, outputs)}\nFROM ${scan.from()}`,
    read: ([row = []]) => ({
      rows: Number(row[0]),
      highSum: BigInt(row[1] ?? 0),
      lowSum: BigInt(row[2] ?? 0),
      nullKeys: Number(row[3]),
      range: row[4] && row[5] ? { min: BigInt(row[4]), max: BigInt(row[5]) } : undefined,
    }),
    ifAgreeing: (rows) => ({ rows, highSum: 0n, lowSum: 0n, nullKeys: 0 }),
  };
}

export function countStatement(table: Table, side: Side): Statement<number> {
  const scan = new Scan(table, side);
  return {
    purpose: 'count rows',
    sql: `${selectText(scan.dialect, ['count(*)'])} FROM ${scan.from()}`,
    read: ([row]) => Number(row?.[0]),
    ifAgreeing: (rows) => rows,
  };
}

/** How many rows are not NULL in each of these expressions over the side's relation. */
export function valueCountsStatement(table: Table, side: Side, values: readonly string[]): Statement<number[]> {
  const counts = values.map((sql) => `count(${sql})`);
  return {
    purpose: 'see whether columns are all NULL',
    sql: `${selectText(table.dialects[side], counts)} FROM ${fromClause(table.relations[side], table.conditions[side])}`,
    read: ([row = []]) => values.map((_, index) => Number(row[index] ?? Number.NaN)),
  };
}

const MOST_BITS = 500_000_000n;

/** A quick count of distinct keys, where they are integers that lie close enough together. */
export function denseKeysStatement(
  table: KeyedTable,
  side: Side,
  { range, rows }: KeySummary,
): Statement<number> | undefined {
  const scan = new KeyedScan(table, side);
  const integer = integerKey(scan, table);
  if (!range || !integer || range.max - range.min > MOST_BITS || range.max - range.min > 100n * BigInt(rows))
    return undefined;
  const distinct = scan.dialect.distinctBetween?.(integer, range.min, range.max) ?? '';
  return {
    purpose: 'count distinct keys',
    sql: `${selectText(scan.dialect, [distinct])}\nFROM ${scan.from()}`,
    read: ([row]) => Number(row?.[0]),
  };
}

export type Duplicates = {
  /** Rows beyond the first of each key. */
  readonly surplus: number;
  readonly keys: number;
  readonly mostCopies: number;
  /** The lowest hashes of repeated keys, which are a fair sample of them. */
  readonly hashes: readonly string[];
};

export function duplicatesStatement(table: KeyedTable, side: Side, listed: number): Statement<Duplicates> {
  const scan = new KeyedScan(table, side);
  const { dialect } = scan;
  const repeated = dialect.repeated(`SELECT ${scan.key.id} AS id FROM ${scan.from()}`);
  const totals = 'sum(surplus) OVER () AS total, count(*) OVER () AS repeated_keys, max(surplus) OVER () AS most';
  const lowest = `SELECT ${scan.key.hashOf('id')} AS h, ${totals} FROM (${repeated}) d ORDER BY h LIMIT ${listed}`;
  const outputs = ['max(total)', 'max(repeated_keys)', 'max(most)', packed(dialect, ['h'])];
  return {
    purpose: 'find repeated keys',
    sql: `${selectText(dialect, outputs)}\nFROM (${lowest}) lowest`,
    read: ([row = []]) => ({
      surplus: Number(row[0] ?? 0),
      keys: Number(row[1] ?? 0),
      mostCopies: Number(row[2] ?? 0) + 1,
      hashes: unpacked(row[3]),
    }),
  };
}

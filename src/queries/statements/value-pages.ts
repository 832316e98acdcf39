import type { Side } from '../../model/sides.ts';
import { FINEST_GRID } from '../quantization.ts';
import { type Column, highLimit, KeyedScan, type KeyedTable } from '../scan.ts';
import { commaJoined, isIn, type Statement, selectText } from '../sql.ts';

export type Page = {
  /** The keys to read: these hashes, or this part of the hash range. */
  readonly keys: { readonly hashes: readonly string[] } | { readonly from: number; readonly to: number };
  /** Columns that tell a repeated key's rows apart. */
  readonly pairedBy: readonly Column[];
  /** The rows come in this many groups, the same on both sides. */
  readonly groups: number;
};

/** A number or time column's values. By group: each row's hash and value, all joined by commas. NULL is empty. */
export function valuePageStatement(
  table: KeyedTable,
  side: Side,
  column: Column,
  { keys, pairedBy, groups }: Page,
): Statement<Map<string, string>> {
  const scan = new KeyedScan(table, side);
  const { dialect, key } = scan;
  scan.where(
    'hashes' in keys
      ? isIn(dialect, key.hash, keys.hashes)
      : `${key.high} >= ${highLimit(keys.from)} AND ${scan.inShare(keys.to)}`,
  );
  const twin = pairedBy.length ? scan.hashOf({ columns: pairedBy, grid: FINEST_GRID }).hash : undefined;
  const row = twin ? dialect.concat([dialect.text(key.hash), "'-'", dialect.text(twin)]) : dialect.text(key.hash);
  const cells = dialect.collectText(commaJoined(dialect, [row, `coalesce(${dialect.text(scan.value(column))}, '')`]));
  const group = scan.bind(`${twin ? dialect.xor(key.low, twin) : key.low} % ${groups}`);
  return {
    purpose: `measure the gaps in ${column.name}`,
    sql: `${selectText(dialect, [group, cells])}\nFROM ${scan.from()} GROUP BY ${group}`,
    read: (rows) => new Map(rows.map(([number, text]) => [number ?? '', text ?? ''])),
  };
}

// Finds the keys that the sides do not hold alike, for when one engine can read both.
import type { Both, Side } from '../../model/sides.ts';
import { KeyedScan, type KeyedTable } from '../scan.ts';
import { type Statement, selectText, unpacked } from '../sql.ts';

/** A row for each key, with its copies. */
export function keyCopiesSelect(table: KeyedTable, side: Side, keysRepeat: boolean): string {
  const scan = new KeyedScan(table, side);
  const { id } = scan.key;
  return `SELECT ${id} AS key_id, ${keysRepeat ? 'count(*)' : '1'} AS copies\nFROM ${scan.from()}${keysRepeat ? ` GROUP BY ${id}` : ''}`;
}

/** The keys that only this side has, and how many both have but not equally often. */
export type UnequalKeys = Both<{ readonly count: number; readonly hashes: readonly string[] }> & {
  readonly uneven: number;
};

/** Lists all of a side's hashes if they are no more than `most`, and otherwise the lowest `sample`. */
export function unequalKeysStatement(
  table: KeyedTable,
  relations: Both<string>,
  { most, sample }: { readonly most: number; readonly sample: number },
): Statement<UnequalKeys> {
  const { dialect, key } = new KeyedScan(table, 'old');
  const { array } = dialect;
  const kind = "CASE WHEN n.copies IS NULL THEN 'old' WHEN o.copies IS NULL THEN 'new' ELSE 'uneven' END";
  const pairs = `${relations.old} o FULL JOIN ${relations.new} n ON o.key_id = n.key_id`;
  const unequal = `SELECT ${key.hashOf('coalesce(o.key_id, n.key_id)')} AS h, ${kind} AS kind FROM ${pairs} WHERE o.copies IS DISTINCT FROM n.copies`;
  const all = dialect.collect('h');
  const lowest = dialect.extremes?.('min', 'h', sample) ?? array.first(array.sort(all), sample);
  const hashes = array.numbersText(
    most > sample ? `CASE WHEN count(*) <= ${most} THEN ${all} ELSE ${lowest} END` : lowest,
  );
  return {
    purpose: 'join the keys',
    sql: `${selectText(dialect, ['kind', 'count(*)', hashes])}\nFROM (${unequal}) unequal GROUP BY kind`,
    read(rows) {
      const of = (wanted: string) => {
        const [, count, hashes] = rows.find(([each]) => each === wanted) ?? [];
        return { count: Number(count ?? 0), hashes: unpacked(hashes) };
      };
      return { old: of('old'), new: of('new'), uneven: of('uneven').count };
    },
  };
}

// A key with more rows than a page holds, as when a table has no key: its rows are read in order and paired as they come.
import { forgives, needsReading } from '../../model/rule.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';
import type { Column, KeyedTable } from '../../queries/scan.ts';
import { rankedRowsStatement } from '../../queries/statements/value-pages.ts';
import type { QuerySession } from '../runner.ts';
import { type RowValues, withKey } from './fetch-rows.ts';
import { placeOf } from './hashes.ts';
import { type PairedColumn, pairRows, unpaired } from './pair-rows.ts';
import { type LargeKey, type RowsPart, unpackGroup } from './read-rows.ts';

/**
 * The key's rows that have no partner in these columns. Once they are more than a page, it gives those at hand if that
 * shows a difference, and otherwise nothing.
 */
export async function unpairedRows(
  session: QuerySession,
  table: KeyedTable,
  largeKey: LargeKey,
  compared: ReadonlyMap<Column, PairedColumn>,
  onProgress: (done: number) => void,
): Promise<RowsPart | undefined> {
  const { hash, copies, pageRows, pieces } = largeKey;
  const columns = withKey(table, [...compared.keys()]);
  const places = [...compared.keys()].map((column) => columns.indexOf(column));
  const rules = [...compared.values()].map(({ rule }) => rule);
  // Noise in one of several columns, or in a nested one, can put a row pages away from its partner.
  const linesUp = rules.length === 1 ? !rules.some(needsReading) : !rules.some(forgives);
  const surplus = Math.abs(copies.old - copies.new);
  const total = Math.max(copies.old, copies.new);

  let left: Both<RowValues[]> = both(() => []);
  for (let after = 0; after < total; after += pageRows) {
    onProgress(after / total);
    const request = { hash, after, rows: pageRows, pieces };
    const cells = await session.askBoth((side) => rankedRowsStatement(table, side, columns, request));
    const page = unpackGroup(cells, columns.length).get(hash);
    const rows = both((side) => left[side].concat(page?.[side] ?? []));
    const values = both((side) => rows[side].map((row) => places.map((at) => row[at] ?? null)));
    left = unpaired(rows, pairRows([...compared.values()], values));
    if (SIDES.every((side) => left[side].length <= pageRows)) continue;
    if (!linesUp || surplus >= Math.min(left.old.length, left.new.length)) return undefined;
    break;
  }
  return { rows: new Map([[hash, left]]), columns, done: placeOf(hash), largeKey };
}

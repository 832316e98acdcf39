// A small table in a warehouse is read whole by one statement a side, since each further question would cost a round trip.
import { isProblem } from '../../model/errors.ts';
import { type Both, both, SIDES, type Side } from '../../model/sides.ts';
import type { Column, KeyedTable } from '../../queries/scan.ts';
import type { Duplicates, KeySummary } from '../../queries/statements/keys.ts';
import { wholeTableStatement } from '../../queries/statements/value-pages.ts';
import type { SummarisedTable } from '../keys/key-summary.ts';
import type { Limits } from '../limits.ts';
import { type Fetched, groupByKey, withKey } from '../rows/fetch-rows.ts';
import { byHash } from '../rows/hashes.ts';
import { unpackGroup } from '../rows/read-rows.ts';
import type { QuerySession } from '../runner.ts';

export function fitsInHand(rows: Both<number>, columns: number, { heldRows, heldCells }: Limits): boolean {
  return SIDES.every((side) => rows[side] <= heldRows && rows[side] * columns <= heldCells);
}

function summaryOf({ rows }: Fetched, side: Side, keyColumns: number): KeySummary {
  const summary = { rows: 0, highSum: 0n, lowSum: 0n, nullKeys: 0 };
  for (const [hash, ofKey] of rows) {
    for (const row of ofKey[side]) {
      summary.rows++;
      summary.highSum += BigInt(hash) >> 30n;
      summary.lowSum += BigInt.asUintN(30, BigInt(hash));
      if (row.slice(0, keyColumns).includes(null)) summary.nullKeys++;
    }
  }
  return summary;
}

function repeatsOf({ rows }: Fetched, side: Side, listed: number): Duplicates {
  const repeated = [...rows].flatMap(([hash, ofKey]) =>
    ofKey[side].length > 1 ? { hash, copies: ofKey[side].length } : [],
  );
  return {
    surplus: repeated.reduce((sum, { copies }) => sum + copies - 1, 0),
    keys: repeated.length,
    mostCopies: Math.max(1, ...repeated.map(({ copies }) => copies)),
    hashes: repeated.slice(0, listed).map(({ hash }) => hash),
  };
}

/**
 * Reads the `compared` columns, and gives the way to summarise each of `tables`, which are the key's variants. It gives
 * nothing if the rows are too long, or a side refuses a column: the main pass then tells which.
 */
export async function holdRows(session: QuerySession, tables: readonly KeyedTable[], compared: readonly Column[]) {
  const [first, ...others] = tables as [KeyedTable, ...KeyedTable[]];
  const columns = withKey(first, compared);
  const keys = others.map(({ key }) => key);
  const cells = await session
    .askBoth((side) => wholeTableStatement(first, side, columns, keys))
    .catch((error: unknown) => {
      if (!isProblem(error, 'query', 'too_wide')) throw error;
    });
  if (!cells?.old || !cells.new) return undefined;
  const read = [...unpackGroup({ old: cells.old, new: cells.new }, columns.length + keys.length)];

  return (table: KeyedTable): SummarisedTable => {
    const variant = keys.indexOf(table.key);
    const hashed = both((side) =>
      read.flatMap(([hash, rows]) =>
        rows[side].map((values) => ({
          hash: variant < 0 ? hash : (values[columns.length + variant] as string),
          values,
        })),
      ),
    );
    const held = { columns, rows: new Map([...groupByKey(hashed)].sort(([a], [b]) => byHash(a, b))) };
    return {
      table,
      held,
      summary: both((side) => summaryOf(held, side, table.key.columns.length)),
      repeats: both((side) => repeatsOf(held, side, session.limits.repeatedKeys)),
    };
  };
}

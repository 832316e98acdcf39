// What SQL can tell of a relabelled column: a value whose keys are just those of a value on the other side is sound.
import { needsReading } from '../../../model/rule.ts';
import { both, SIDES, type Side } from '../../../model/sides.ts';
import type { Column } from '../../../queries/scan.ts';
import {
  BUCKETS,
  bucketsStatement,
  type GroupedRows,
  type Grouping,
  groupingStatement,
  inBuckets,
} from '../../../queries/statements/relabelled.ts';
import { splitting } from '../../runner.ts';
import { BYTES_PER_HASH, listableKeys } from '../hashes.ts';
import type { Source } from '../pages.ts';
import { inBatches, type RowSearch } from '../search.ts';
import { fewRepeats } from '../shared-rows.ts';

/** The `regrouped` columns are known not to map one to one, and to have one value under each key. */
export type Groupings = { readonly proven: readonly Column[]; readonly regrouped: readonly Column[] };

/** Past this share of the rows, picking them out costs more than it saves. */
const MOST_NARROWED = 0.4;

const groupedRows = ({ keys }: RowSearch, side: Side): GroupedRows => ({
  table: keys.table,
  side,
  excluded: Array.from(keys.onlyHashes[side], String),
  keysRepeat: keys.duplicates[side].surplus > 0,
});

const same = (a: Grouping | undefined, b: Grouping | undefined) => a?.pairs === b?.pairs && a?.checksum === b?.checksum;

/** One statement a side. It may say nothing of a column. */
export async function compareGroupings(search: RowSearch, columns: readonly Column[]): Promise<Groupings> {
  const { session, keys, shared, measured } = search;
  if (keys.matched === 0 && !keys.estimated) return { proven: columns, regrouped: [] };
  if (keys.held || keys.near || shared.unlisted > 0) return { proven: [], regrouped: [] };

  // SQL may keep apart two spellings that a rule makes one value. Then only values that did not change are proof.
  const unique = SIDES.every((side) => keys.duplicates[side].surplus === 0);
  const proven = columns.filter(
    (column) => needsReading(column.rule) && unique && measured.get(column)?.checksums.matching,
  );
  const regrouped: Column[] = [];
  const provable = columns.filter(({ rule }) => !needsReading(rule));
  for (const batch of inBatches(provable, session.limits.batchColumns)) {
    const found = await splitting(batch, async (part) => {
      const groupings = await session.askBoth((side) => groupingStatement(groupedRows(search, side), part));
      return part.map((column, at) => ({ column, ...both((side) => groupings[side][at]) }));
    });
    for (const each of found) {
      // A key with two values could have them on the wrong rows.
      if (SIDES.some((side) => each[side]?.pairs !== keys.matched)) continue;
      (same(each.old, each.new) ? proven : regrouped).push(each.column);
    }
  }
  return { proven, regrouped };
}

/** Of a regrouped column: the table less most of the rows whose values are sound, unless that leaves too many. */
export async function withoutSoundValues(search: RowSearch, column: Column): Promise<Source | undefined> {
  const { session, keys } = search;
  const { table, summary, duplicates, only } = keys;
  if (!fewRepeats(keys, session.limits)) return undefined;
  const buckets = await session.askBoth((side) => bucketsStatement(groupedRows(search, side), column));
  const dirty = both((side) =>
    [...buckets[side].keys()].filter((number) => !same(buckets.old.get(number), buckets.new.get(number))),
  );
  const rows = both((side) =>
    dirty[side].reduce(
      (sum, number) => sum + (buckets[side].get(number)?.pairs ?? 0),
      only[side] + duplicates[side].surplus,
    ),
  );
  const worthIt = (side: Side) => {
    const room = (listableKeys(table.dialects[side], session.limits) - only[side]) * BYTES_PER_HASH;
    const listed = dirty[side].length * `${BUCKETS},`.length;
    return listed > 0 && listed <= room && rows[side] <= MOST_NARROWED * summary[side].rows;
  };
  if (!SIDES.every(worthIt)) return undefined;
  const conditions = both((side) => [
    ...table.conditions[side],
    inBuckets(groupedRows(search, side), column, dirty[side]),
  ]);
  return {
    table: { ...table, conditions },
    summary: both((side) => ({ ...summary[side], rows: rows[side] })),
    duplicates,
  };
}

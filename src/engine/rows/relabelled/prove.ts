// The cheap answer for relabelled columns: one statement a side, and no rows.
import { needsReading } from '../../../model/rule.ts';
import { SIDES } from '../../../model/sides.ts';
import type { Column } from '../../../queries/scan.ts';
import { groupingStatement } from '../../../queries/statements/relabelled.ts';
import { splitting } from '../../runner.ts';
import { inBatches, type RowSearch } from '../search.ts';

/** Those of the columns that SQL shows to map one to one. The others may too. */
export async function provenOneToOne(search: RowSearch, columns: readonly Column[]): Promise<Column[]> {
  const { session, keys, shared, measured } = search;
  if (keys.matched === 0 && !keys.estimated) return [...columns];
  if (keys.near || shared.unlisted > 0) return [];
  const repeats = SIDES.filter((side) => keys.duplicates[side].surplus > 0);

  // SQL may keep apart two spellings that a rule makes one value. Then only values that did not change are proof.
  const proven = columns.filter(
    (column) => needsReading(column.rule) && repeats.length === 0 && measured.get(column)?.checksums.matching,
  );
  const provable = columns.filter(({ rule }) => !needsReading(rule));
  for (const batch of inBatches(provable, session.limits.batchColumns)) {
    const found = await splitting(batch, async (part) => {
      const groupings = await session.askBoth((side) =>
        groupingStatement(keys.table, side, part, {
          excluded: Array.from(keys.onlyHashes[side], String),
          keysRepeat: repeats.includes(side),
        }),
      );
      // A key with two values could have them on the wrong rows.
      return part.filter(
        (_, at) =>
          SIDES.every((side) => groupings[side][at]?.pairs === keys.matched) &&
          groupings.old[at]?.checksum === groupings.new[at]?.checksum,
      );
    });
    proven.push(...found);
  }
  return proven;
}

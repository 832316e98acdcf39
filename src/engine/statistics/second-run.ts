// Each statement runs a query anew. If its rows change, those that differed in one run can agree when they are read in
// the next, and nothing is found. So before such a table passes, its checksums are taken again.
import { changedMeanwhile } from '../../model/halt.ts';
import type { Side } from '../../model/sides.ts';
import type { QuerySession } from '../runner.ts';
import type { MeasuredColumn } from './batch.ts';
import { type Pass, profileSide } from './profile.ts';
import { checkedQuantizations } from './reuse.ts';

/** Throws unless the side gives the same values again. `byChance`: its query is known to leave something to chance. */
export async function requireSecondRun(
  session: QuerySession,
  pass: Pass,
  side: Side,
  measured: readonly MeasuredColumn[],
  byChance: boolean,
): Promise<void> {
  const doubted = measured
    // Checksums that matched the other side's have shown a whole run to agree.
    .filter(({ checksums }) => checksums.differ || (byChance && checksums.matching))
    .map(({ column, profiles }) => ({
      column,
      first: profiles[side],
      quantizations: checkedQuantizations(pass, column),
      statistics: false,
    }));
  const seconds = await profileSide(session, pass, side, doubted);
  for (const [index, { first, quantizations }] of doubted.entries()) {
    const second = seconds[index];
    if (!second || second instanceof Error) throw second;
    const same = quantizations.some((_, at) => first[`checksum${at}`] === second[`checksum${at}`]);
    if (!same) throw changedMeanwhile();
  }
}

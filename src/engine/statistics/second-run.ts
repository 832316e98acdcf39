// Each statement runs a query anew. If its rows change, those that differed in one run can agree when they are read in
// the next, and nothing is found. So before such a table passes, its checksums are taken again.
import { changedMeanwhile } from '../../model/halt.ts';
import type { Side } from '../../model/sides.ts';
import type { QuerySession } from '../runner.ts';
import type { MeasuredColumn } from './measure.ts';
import { type Pass, profileSide, type SideProfile } from './profile.ts';
import { checkedQuantizations } from './reuse.ts';

/** How far the order of adding can move a sum of doubles, as a share of the sum of their sizes. */
const ORDER_OF_ADDING = 1e-12;

function sameTotal(first: SideProfile, second: SideProfile): boolean {
  const gap = Math.abs(Number(first.sum) - Number(second.sum));
  return first.present === second.present && gap <= ORDER_OF_ADDING * Number(second.absoluteSum);
}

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
      // A float that a sound query adds up can cross the edge of a checksum's cell, so its total may vouch for it.
      statistics: !byChance && column.rule.kind === 'number' && column.rule.types[side].family === 'float',
    }));
  const seconds = await profileSide(session, pass, side, doubted);
  for (const [index, { first, quantizations, statistics }] of doubted.entries()) {
    const second = seconds[index];
    if (!second || second instanceof Error) throw second;
    const same = quantizations.some((_, at) => first[`checksum${at}`] === second[`checksum${at}`]);
    if (!same && !(statistics && sameTotal(first, second))) throw changedMeanwhile();
  }
}

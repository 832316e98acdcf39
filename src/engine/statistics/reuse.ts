// When a column's checksums match on the finest cells, one side's values follow from the other's, and so do its
// statistics. That side is asked for the checksum alone, and for the rest only if it does not match.

import type { NumberType } from '../../model/column-type.ts';
import { Decimal } from '../../model/decimal.ts';
import type { Problem } from '../../model/errors.ts';
import { type Both, both, onBoth, otherSide, SIDES, type Side } from '../../model/sides.ts';
import { keepsValuesApart, mainPassQuantizations, type Quantization } from '../../queries/quantization.ts';
import type { Column } from '../../queries/scan.ts';
import type { ProfiledColumn } from '../../queries/statements/profile.ts';
import { leadingSide, provenByKey } from '../keys/key-summary.ts';
import type { QuerySession } from '../runner.ts';
import { type Pass, profileSide, type SideProfile } from './profile.ts';

/** The side whose statistics can wait, if there is one. */
function derivedSide({ keys, shared, limits, remote }: Pass, column: Column): Side | undefined {
  const allRows = shared.paired && SIDES.every((side) => shared.layout[side].excluded.length === 0);
  if (!allRows || !limits.ways.includes('checksum')) return undefined;
  const leading = leadingSide(keys.table);
  // On a warehouse, only a side that would need a second pass for its tails anyway can risk one.
  const mayWait = (side: Side) => !remote || keys.table.dialects[side].maxExtremes === 0;
  return [otherSide(leading), leading].find((side) => mayWait(side) && keepsValuesApart(column.rule, side));
}

/** Key columns need no checksum, since their hashes are what pairs the rows. */
export function checkedQuantizations({ shared, keys, limits, remote }: Pass, column: Column): Quantization[] {
  const wanted = shared.paired && limits.ways.includes('checksum') && !provenByKey(keys.table, column);
  return wanted ? mainPassQuantizations(column.rule, remote) : [];
}

function firstAsk(pass: Pass, side: Side, columns: readonly Column[]): ProfiledColumn[] {
  return columns.map((column) => ({
    column,
    quantizations: checkedQuantizations(pass, column),
    statistics: derivedSide(pass, column) !== side,
  }));
}

export async function profileBoth(
  session: QuerySession,
  pass: Pass,
  columns: readonly Column[],
): Promise<Both<SideProfile | Problem>[]> {
  const first = await onBoth((side) => profileSide(session, pass, side, firstAsk(pass, side, columns)));
  const complete = await onBoth(async (side) => {
    const profiles = [...first[side]];
    const unmatched = columns.flatMap((column, index) => {
      const [own, leader] = [profiles[index], first[otherSide(side)][index]];
      if (derivedSide(pass, column) !== side || !own || !leader || own instanceof Error || leader instanceof Error)
        return [];
      if (own.checksum0 !== leader.checksum0 || leader.roughSums)
        return [{ column, quantizations: [], statistics: true, index, own }];
      profiles[index] = reuseStatistics(column, side, own, leader);
      return [];
    });
    for (const [at, profile] of (await profileSide(session, pass, side, unmatched)).entries()) {
      const { index, own } = unmatched[at] as (typeof unmatched)[number];
      profiles[index] = profile instanceof Error ? profile : { ...own, ...profile };
    }
    return profiles;
  });
  return columns.map((_, index) => both((side) => complete[side][index] as SideProfile | Problem));
}

function reuseStatistics({ rule }: Column, side: Side, own: SideProfile, leader: SideProfile): SideProfile {
  const checksums = Object.entries(own).filter(([name]) => name.startsWith('checksum'));
  const profile = { ...leader, ...Object.fromEntries(checksums), hidden: own.hidden };
  if (rule.kind !== 'number') return profile;
  const stored = (raw: string) => asStored(raw, rule.types[otherSide(side)], rule.types[side]);
  return {
    ...profile,
    sum: own.sum ?? leader.sum,
    roughSums: own.roughSums,
    lowest: leader.lowest.map(stored),
    highest: leader.highest.map(stored),
    sample: { ...leader.sample, middle: leader.sample.middle.map(stored) },
  };
}

/** Repeats the rounding of the finest cells. */
function asStored(raw: string, from: NumberType, to: NumberType): string {
  if (to.family === 'float') return to.single ? String(Math.fround(Number(raw))) : raw;
  if (from.family === 'exact') return from.scale === to.scale ? raw : new Decimal(raw).toFixed(to.scale);
  const digits = String(BigInt(Math.round(Math.abs(Number(raw)) * 10 ** to.scale))).padStart(to.scale + 1, '0');
  return `${Number(raw) < 0 && Number(digits) > 0 ? '-' : ''}${digits.slice(0, -to.scale)}.${digits.slice(-to.scale)}`;
}

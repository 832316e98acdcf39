// When a column's checksums match on the finest cells, one side's values follow from the other's, and so do its
// statistics. That side is asked for the checksum alone, and for the rest only if it does not match.

import type { NumberType } from '../../model/column-type.ts';
import { Decimal } from '../../model/decimal.ts';
import { type Both, otherSide, SIDES, type Side } from '../../model/sides.ts';
import { keepsValuesApart, mainPassQuantizations, type Quantization } from '../../queries/quantization.ts';
import type { Column } from '../../queries/scan.ts';
import { leadingSide, provenByKey } from '../keys/key-summary.ts';
import type { Pass, SideProfile } from './profile.ts';

const takesChecksums = ({ shared, keys, limits }: Pass) =>
  shared.paired && limits.ways.includes('checksum') && !keys.held;

/** Checksums that match then show the sides to hold the same values. */
export const checksAllRows = (pass: Pass): boolean =>
  takesChecksums(pass) && SIDES.every((side) => pass.shared.layout[side].excluded.length === 0);

/** The side whose statistics can wait, if there is one. */
export function derivedSide(pass: Pass, column: Column): Side | undefined {
  const { keys, remote } = pass;
  if (!checksAllRows(pass)) return undefined;
  const leading = leadingSide(keys.table);
  // On a warehouse, only a side that would need a second pass for its tails anyway can risk one.
  const mayWait = (side: Side) => !remote || keys.table.dialects[side].maxExtremes === 0;
  return [otherSide(leading), leading].find((side) => mayWait(side) && keepsValuesApart(column.rule, side));
}

/** Key columns need no checksum, since their hashes are what pairs the rows. */
const quantizationsOf = ({ keys }: Pass, column: Column) =>
  provenByKey(keys.table, column) ? [] : mainPassQuantizations(column.rule);

export function checkedQuantizations(pass: Pass, column: Column): Quantization[] {
  return takesChecksums(pass) ? quantizationsOf(pass, column) : [];
}

/** The same for one side, which may need checksums only to show later that it has not changed. */
export function askedQuantizations(pass: Pass, side: Side, column: Column): Quantization[] {
  const wanted = takesChecksums(pass) || (pass.movable[side] && !pass.keys.held);
  return wanted ? quantizationsOf(pass, column) : [];
}

/** Whether this side waited, and now needs no statistics of its own. */
export function follows(pass: Pass, column: Column, side: Side, profiles: Both<SideProfile>): boolean {
  const leader = profiles[otherSide(side)];
  return derivedSide(pass, column) === side && profiles[side].checksum0 === leader.checksum0 && !leader.roughSums;
}

export function reuseStatistics({ rule }: Column, side: Side, own: SideProfile, leader: SideProfile): SideProfile {
  const checksums = Object.entries(own).filter(([name]) => name.startsWith('checksum'));
  const profile = { ...leader, ...Object.fromEntries(checksums), hidden: own.hidden, readAt: own.readAt };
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

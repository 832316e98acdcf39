// A checksum knows only "same" and "different". To let it forgive what the rules forgive, values are first moved to a
// grid whose cells are no wider than the tolerance: two values in one cell agree, and two in different cells are a
// lead that is fetched and judged.

import { type ExactType, ticksPerDay } from '../model/column-type.ts';
import { dropsDigits, hasFloat, type NumberRule, type Rule, someLeaf } from '../model/rule.ts';
import { SIDES, type Side } from '../model/sides.ts';

export type Quantization = {
  /** 0: as fine as the two types allow. 1: the tolerance. An odd number above: that many times the tolerance. */
  readonly coarseness: number;
  /** Whether the coarser side is taken to have cut timestamps, rather than rounded them. */
  readonly cut: boolean;
  /** An absolute difference that is forgiven near zero. */
  readonly floor: number;
};

export const FINEST_GRID: Quantization = { coarseness: 0, cut: false, floor: 0 };

/** A second candidate covers timestamps, since nothing tells whether they were rounded or cut. */
export function withCutVariant(rules: readonly Rule[], grid: Quantization): Quantization[] {
  return rules.some((rule) => someLeaf(rule, dropsDigits)) ? [grid, { ...grid, cut: true }] : [grid];
}

const TOLERANT_GRID: Quantization = { ...FINEST_GRID, coarseness: 1 };

/**
 * The grids of the main pass, finest first. Two engines seldom agree on a float's last bits, so floats get a second
 * checksum at the tolerance. One stored as a DECIMAL nearly always matches on the finest, and gets the second only
 * where another scan would cost money.
 */
export function passGrids(rule: Rule, remote: boolean): Quantization[] {
  const tolerant = rule.kind === 'number' && hasFloat(rule) && (remote || !fitsBigint(rule));
  return tolerant ? [FINEST_GRID, TOLERANT_GRID] : withCutVariant([rule], FINEST_GRID);
}

/** The grids on which to search for the rows behind checksums that differ: the coarsest that were tried. */
export function searchGrids(rule: Rule, remote: boolean): Quantization[] {
  const grids = passGrids(rule, remote);
  return grids.includes(TOLERANT_GRID) ? [TOLERANT_GRID] : grids;
}

export function exactTypes(rule: NumberRule): ExactType[] {
  return SIDES.map((side) => rule.types[side]).filter((type) => type.family === 'exact');
}

/** A float against a DECIMAL whose last place is forgiven and whose digits fit in a BIGINT. */
export function fitsBigint(rule: NumberRule): boolean {
  return hasFloat(rule) && rule.places !== undefined && exactTypes(rule).every(({ precision }) => precision <= 18);
}

export const SINGLE_BITS = 24;

export function narrowsToSingle(rule: NumberRule): boolean {
  const types = SIDES.map((side) => rule.types[side]);
  return (
    rule.tolerance >= 2 ** (3 - SINGLE_BITS) &&
    types.every((type) => type.family === 'float') &&
    types.filter((type) => type.single).length === 1
  );
}

/** Whether the finest grid keeps all of this side's values apart, so that a match on it tells what they are. */
export function isOnFinestGrid(rule: Rule, side: Side): boolean {
  if (rule.kind === 'time') return ticksPerDay(rule.types.old) === ticksPerDay(rule.types.new);
  if (rule.kind !== 'number') return true;
  const type = rule.types[side];
  if (type.family === 'float') return rule.places === undefined && (type.single || !narrowsToSingle(rule));
  return hasFloat(rule) ? fitsBigint(rule) : type.scale <= (rule.places ?? type.scale);
}

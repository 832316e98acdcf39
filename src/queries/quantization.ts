// A checksum knows only "same" and "different". To let it forgive what the rules forgive, values are first rounded into
// cells that are no wider than the tolerance: two values in one cell agree, and two in different cells may or may not.
import { type ExactType, ticksPerDay } from '../model/column-type.ts';
import {
  dropsDigits,
  hasFloat,
  isNestedText,
  mayBeInMillis,
  type NumberRule,
  type Rule,
  someLeaf,
} from '../model/rule.ts';
import { SIDES, type Side } from '../model/sides.ts';

export type Quantization = {
  /**
   * `finest`: as fine as the two types allow. `tolerance`: as wide as is safe. `single`: a 32-bit FLOAT's digits, which
   * can match keys but does not show that they agree.
   */
  readonly cells: 'finest' | 'tolerance' | 'single';
  /** Whether the coarser side is taken to have cut timestamps, rather than rounded them. */
  readonly cut: boolean;
  /** Timestamps that are text are taken to have three decimals, and the other side is brought down to those. */
  readonly millis?: boolean;
};

export const FINEST: Quantization = { cells: 'finest', cut: false };

/** A second candidate covers timestamps, since nothing tells whether they were rounded or cut. */
export function withCutVariant(rules: readonly Rule[], quantization: Quantization): Quantization[] {
  if (!rules.some((rule) => !isNestedText(rule) && someLeaf(rule, dropsDigits))) return [quantization];
  const variants = [quantization, { ...quantization, cut: true }];
  const inMillis = rules.some((rule) => SIDES.some((side) => rule.written?.stored[side] && mayBeInMillis(rule, side)));
  return inMillis ? [...variants, ...variants.map((each) => ({ ...each, millis: true }))] : variants;
}

const TOLERANT: Quantization = { cells: 'tolerance', cut: false };

const isFloat = (rule: Rule): rule is NumberRule => rule.kind === 'number' && hasFloat(rule);

/**
 * Finest first. Two engines seldom agree on a float's last bits, so floats get a second checksum at the tolerance,
 * but for one stored as a DECIMAL, which nearly always matches on the finest.
 */
export function mainPassQuantizations(rule: Rule): Quantization[] {
  return isFloat(rule) && !fitsBigint(rule) ? [FINEST, TOLERANT] : withCutVariant([rule], FINEST);
}

/** How to search for the rows behind checksums that differ. Where each further scan costs money, as coarsely as is safe. */
export function searchQuantizations(rule: Rule, remote: boolean): Quantization[] {
  return isFloat(rule) && (remote || !fitsBigint(rule)) ? [TOLERANT] : mainPassQuantizations(rule);
}

export function exactTypes(rule: NumberRule): ExactType[] {
  return SIDES.map((side) => rule.types[side]).filter((type) => type.family === 'exact');
}

/** A float against a DECIMAL whose last place is forgiven and whose digits fit in a BIGINT. */
export function fitsBigint(rule: NumberRule): boolean {
  return hasFloat(rule) && rule.places !== undefined && exactTypes(rule).every(({ precision }) => precision <= 18);
}

export const SINGLE_BITS = 24;

/** One side is a 32-bit FLOAT, and whatever the other side's value rounds to in one agrees with it. */
export function narrowsToSingle(rule: NumberRule): boolean {
  const singles = SIDES.map((side) => rule.types[side]).filter((type) => type.family === 'float' && type.single);
  const forgiven = rule.tolerance >= 2 ** (3 - SINGLE_BITS) && rule.typeNoise === Infinity;
  return forgiven && singles.length === 1 && rule.places === undefined;
}

/** Whether the finest cells keep all of this side's values apart, so that a match on them tells what they are. */
export function keepsValuesApart(rule: Rule, side: Side): boolean {
  if (rule.kind === 'time') return ticksPerDay(rule.types.old) === ticksPerDay(rule.types.new);
  if (isNestedText(rule) || (rule.kind === 'array' && rule.unordered)) return false;
  if (rule.kind !== 'number') return !someLeaf(rule, (leaf) => leaf.kind === 'text' && leaf.forms !== undefined);
  const type = rule.types[side];
  if (type.family === 'float') return rule.places === undefined && (type.single || !narrowsToSingle(rule));
  return hasFloat(rule) ? fitsBigint(rule) : type.scale <= (rule.places ?? type.scale);
}

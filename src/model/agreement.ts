// The contract's rules for when two values agree. Whatever SQL cannot settle for sure is decided here.

import { halfUnitOf } from './allowed-gap.ts';
import { isInteger, ticksPerDay } from './column-type.ts';
import { Decimal } from './decimal.ts';
import { readNested } from './read-nested.ts';
import {
  dropsDigits,
  hasFloat,
  isNested,
  isNestedText,
  MONEY,
  type NumberRule,
  type Rule,
  type TimeRule,
} from './rule.ts';
import { type Both, both, otherSide, type Side } from './sides.ts';
import { inForms } from './text-forms.ts';
import {
  NANOS_PER_DAY,
  type Nested,
  nanosOf,
  parseFloating,
  parseNested,
  type Raw,
  show,
  showNested,
} from './values.ts';
import { asWritten, IN_MILLIS } from './written.ts';

export type Agreement = 'equal' | 'close' | 'different';

export function worstOf(a: Agreement, b: Agreement): Agreement {
  return a === 'different' || b === 'equal' ? a : b;
}

/** `floor` is the absolute difference that is forgiven near zero, from the column's typical magnitude. */
export function agreement(rule: Rule, old: Raw, next: Raw, floor: number): Agreement {
  if (old === null || next === null) return old === next ? 'equal' : 'different';
  if (rule.written && !isNested(rule)) {
    const [a, b] = [asWritten(rule, 'old', old), asWritten(rule, 'new', next)];
    if (a !== undefined || b !== undefined) return a === b ? 'equal' : 'different';
  }
  switch (rule.kind) {
    case 'number':
      return old === next ? 'equal' : numberAgreement(rule, old, next, floor);
    case 'time':
      return timeAgreement(rule, { old, new: next });
    case 'boolean':
      return old === next ? 'equal' : 'different';
    case 'text':
      return inForms(old, rule.forms) === inForms(next, rule.forms) ? 'equal' : 'different';
    default: {
      const [a, b] = [nestedOf(rule, 'old', old), nestedOf(rule, 'new', next)];
      return a === undefined || b === undefined ? 'different' : nestedAgreement(rule, a, b);
    }
  }
}

function nestedOf(rule: Rule, side: Side, raw: string): Nested | undefined {
  const text = asWritten(rule, side, raw);
  return text === undefined ? parseNested(raw) : readNested(rule, side, text);
}

/** A float's shortest digits, except against an integer, where a large one stands for exactly the integer it holds. */
function exactValue(rule: NumberRule, side: Side, raw: string): Decimal {
  if (rule.types[side].family === 'exact') return new Decimal(raw);
  const value = Number(raw);
  const holdsInteger = Number.isInteger(value) && isInteger(rule.types[otherSide(side)]);
  return new Decimal(holdsInteger ? String(BigInt(value)) : value);
}

/** How far apart two finite numbers are, in decimal digits. */
export function exactGap(rule: NumberRule, old: string, next: string): Decimal {
  return exactValue(rule, 'old', old)
    .minus(exactValue(rule, 'new', next))
    .abs();
}

function numberAgreement(rule: NumberRule, old: string, next: string, floor: number): Agreement {
  const [a, b] = [parseFloating(old), parseFloating(next)];
  const larger = Math.max(Math.abs(a), Math.abs(b));
  if (!Number.isFinite(larger)) return Object.is(a, b) ? 'equal' : 'different';
  // A DECIMAL equals the float that is nearest to it, but an integer only the float that holds all of its digits.
  if (a === b && (rule.typeNoise > 0 || exactGap(rule, old, next).isZero())) return 'equal';
  if (rule.whole && !rule.absolute) return 'different';

  // DOUBLEs are quick, and decide all but a gap that lies within their own error of a bound.
  const error = 4 * Number.EPSILON * larger;
  const compareGap = (bound: number, exact: () => Decimal | number = () => bound) => {
    const excess = Math.abs(a - b) - bound;
    return Math.abs(excess) > error ? excess : exactGap(rule, old, next).cmp(exact());
  };
  // A float on a tie is exactly half a unit away in decimal, and a hair more in binary.
  const hair = hasFloat(rule) ? error / 2 : 0;
  if (rule.absolute && compareGap(rule.absolute + hair) <= 0) return 'close';
  if (rule.whole) return 'different';

  const exactlyTolerated = () =>
    Decimal.max(exactValue(rule, 'old', old).abs(), exactValue(rule, 'new', next).abs()).times(rule.tolerance);
  const tolerated = compareGap(rule.tolerance * larger, exactlyTolerated) <= 0;
  if (tolerated && rule.asWritten) return 'close';

  const halfUnit = rule.places === undefined ? 0 : halfUnitOf(rule) + hair;
  const isNoise = tolerated || compareGap(Math.max(floor, halfUnit)) <= 0;
  return isNoise && (compareGap(MONEY) < 0 || compareGap(rule.typeNoise * larger) <= 0) ? 'close' : 'different';
}

function timeAgreement(rule: TimeRule, raw: Both<string>): Agreement {
  const nanos = both((side) => nanosOf(raw[side], rule.types[side]));
  if (nanos.old === nanos.new) return 'equal';
  const most = BigInt(rule.absoluteMicros ?? 0) * 1000n;
  if (nanos.new - nanos.old <= most && nanos.old - nanos.new <= most) return 'close';
  if (!dropsDigits(rule)) return 'different';
  const unit = both((side) =>
    raw[side].endsWith(IN_MILLIS) ? 1_000_000n : NANOS_PER_DAY / ticksPerDay(rule.types[side]),
  );
  const [dropped, coarse] = unit.old > unit.new ? [nanos.new - nanos.old, unit.old] : [nanos.old - nanos.new, unit.new];
  // Cutting drops less than a unit; rounding adds at most half of one.
  return dropped < coarse && dropped >= -coarse / 2n ? 'close' : 'different';
}

function nestedAgreement(rule: Rule, old: Nested, next: Nested): Agreement {
  if (old === null || next === null) return old === next ? 'equal' : 'different';
  if (typeof old === 'string' || typeof next === 'string') return agreement(rule, String(old), String(next), 0);
  if (old.length !== next.length) return 'different';
  const parts = (rules: (index: number) => Rule | undefined, a: readonly Nested[], b: readonly Nested[]) =>
    a.reduce<Agreement>(
      (worst, item, index) => worstOf(worst, nestedAgreement(rules(index) ?? rule, item, b[index] ?? null)),
      'equal',
    );
  if (rule.kind === 'array')
    return rule.unordered ? unorderedAgreement(rule.element, { old, new: next }) : parts(() => rule.element, old, next);
  if (rule.kind === 'struct') return parts((index) => rule.fields[index]?.rule, old, next);
  if (rule.kind !== 'map') return 'different';
  const flatByKey = (entries: readonly Nested[], side: Side) =>
    (entries as readonly (readonly Nested[])[])
      .map((entry) => ({ entry, order: partOrder(rule.key, side, entry[0] ?? null) }))
      .sort((a, b) => ascending(a.order, b.order))
      .flatMap(({ entry }) => entry);
  return parts((index) => (index % 2 ? rule.value : rule.key), flatByKey(old, 'old'), flatByKey(next, 'new'));
}

function partOrder(rule: Rule, side: Side, part: Nested): Order {
  return typeof part === 'string' || part === null ? orderOf(rule, side, part) : String(part);
}

/** Each element needs a partner of its own. Once they are sorted, that is nearly always the first one left. */
function unorderedAgreement(element: Rule, arrays: Both<readonly Nested[]>): Agreement {
  const sorted = both((side) =>
    arrays[side]
      .map((item) => ({ item, order: partOrder(element, side, item) }))
      .sort((a, b) => ascending(a.order, b.order)),
  );
  let worst: Agreement = 'equal';
  for (const { item } of sorted.old) {
    const at = sorted.new.findIndex((other) => nestedAgreement(element, item, other.item) !== 'different');
    if (at === -1) return 'different';
    worst = worstOf(worst, nestedAgreement(element, item, sorted.new.splice(at, 1)[0]?.item ?? null));
  }
  return worst;
}

export type Order = number | bigint | string | null;

/** Something to sort by, alike on the two sides, that puts values that agree next to each other. */
export function orderOf(rule: Rule, side: Side, raw: Raw): Order {
  if (raw === null) return null;
  if (isNestedText(rule)) {
    const value = nestedOf(rule, side, raw);
    return value === undefined ? raw : showNested(rule, side, value);
  }
  if (asWritten(rule, side, raw) !== undefined) return raw;
  if (rule.kind === 'time') return nanosOf(raw, rule.types[side]);
  if (rule.kind === 'text') return inForms(raw, rule.forms);
  if (rule.kind !== 'number') return show(rule, side, raw);
  if (rule.whole) return BigInt(raw);
  const value = parseFloating(raw);
  return Number.isNaN(value) ? Number.MAX_VALUE : value;
}

export function ascending(a: Order, b: Order): number {
  if (a === null || b === null) return Number(b === null) - Number(a === null);
  // Text that did not read comes after the numbers.
  const textLast = Number(typeof a === 'string') - Number(typeof b === 'string');
  if (textLast) return textLast;
  return a < b ? -1 : Number(a > b);
}

// The contract's rules for when two values agree. Checksums only find leads: every difference is decided here.
import { type Both, both, type Side } from '../model/sides.ts';
import { ticksPerDay } from '../queries/column-type.ts';
import { dropsDigits, hasFloat, type NumberRule, type Rule, type TimeRule } from '../queries/rule.ts';
import { Decimal } from './decimal.ts';
import { NANOS_PER_DAY, type Nested, nanosOf, parseFloating, parseNested, type Raw, show } from './show.ts';

export type Agreement = 'equal' | 'close' | 'different';

export function worstOf(a: Agreement, b: Agreement): Agreement {
  return a === 'different' || b === 'equal' ? a : b;
}

/** `floor` is the absolute difference that is forgiven near zero, from the column's typical magnitude. */
export function agreement(rule: Rule, old: Raw, next: Raw, floor: number): Agreement {
  if (old === null || next === null) return old === next ? 'equal' : 'different';
  switch (rule.kind) {
    case 'number':
      return old === next ? 'equal' : numberAgreement(rule, old, next, floor);
    case 'time':
      return timeAgreement(rule, { old, new: next });
    case 'boolean':
    case 'text':
      return old === next ? 'equal' : 'different';
    default:
      return nestedAgreement(rule, parseNested(old), parseNested(next));
  }
}

function numberAgreement(rule: NumberRule, old: string, next: string, floor: number): Agreement {
  const halfUnit = rule.places === undefined ? 0 : 0.5 / 10 ** rule.places;
  if (!hasFloat(rule)) {
    const gap = new Decimal(old).minus(next).abs();
    if (gap.isZero()) return 'equal';
    if (rule.whole) return 'different';
    const allowed = Decimal.max(new Decimal(old).abs(), new Decimal(next).abs()).times(rule.tolerance);
    return gap.lte(allowed) || gap.lte(Math.max(floor, halfUnit * (1 + 1e-15))) ? 'close' : 'different';
  }
  const [a, b] = [parseFloating(old), parseFloating(next)];
  if (a === b || (Number.isNaN(a) && Number.isNaN(b))) return 'equal';
  if (!Number.isFinite(a) || !Number.isFinite(b)) return 'different';
  const larger = Math.max(Math.abs(a), Math.abs(b));
  // A value on a tie is exactly half a unit away in decimal, and a hair more in binary.
  const forgiven = Math.max(rule.tolerance * larger, floor, halfUnit && halfUnit + 2 * Number.EPSILON * larger);
  return Math.abs(a - b) <= forgiven ? 'close' : 'different';
}

function timeAgreement(rule: TimeRule, raw: Both<string>): Agreement {
  const nanos = both((side) => nanosOf(raw[side], rule.types[side]));
  if (nanos.old === nanos.new) return 'equal';
  if (!dropsDigits(rule)) return 'different';
  const unit = both((side) => NANOS_PER_DAY / ticksPerDay(rule.types[side]));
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
  if (rule.kind === 'array') return parts(() => rule.element, old, next);
  if (rule.kind === 'struct') return parts((index) => rule.fields[index]?.rule, old, next);
  if (rule.kind !== 'map') return 'different';
  const flatByKey = (entries: readonly Nested[], side: Side) =>
    (entries as readonly (readonly Nested[])[])
      .map((entry) => ({
        entry,
        order: typeof entry[0] === 'string' ? orderOf(rule.key, side, entry[0]) : String(entry[0]),
      }))
      .sort((a, b) => ascending(a.order, b.order))
      .flatMap(({ entry }) => entry);
  return parts((index) => (index % 2 ? rule.value : rule.key), flatByKey(old, 'old'), flatByKey(next, 'new'));
}

export type Order = number | bigint | string | null;

/** Something to sort by, alike on the two sides, that puts values that agree next to each other. */
export function orderOf(rule: Rule, side: Side, raw: Raw): Order {
  if (raw === null) return null;
  if (rule.kind === 'time') return nanosOf(raw, rule.types[side]);
  if (rule.kind !== 'number') return show(rule, side, raw);
  if (rule.whole) return BigInt(raw);
  const value = parseFloating(raw);
  return Number.isNaN(value) ? Number.MAX_VALUE : value;
}

export function ascending(a: Order, b: Order): number {
  if (a === null || b === null) return Number(b === null) - Number(a === null);
  return a < b ? -1 : Number(a > b);
}

// The rule for fractional numbers as a function of their size, so that SQL can settle the rows that are far from it.
import { MONEY, type NumberRule, type TimeRule } from './rule.ts';

/** From this magnitude up to the next stretch, the gap that is forgiven is a fixed `amount` or a `share` of the value. */
export type Stretch = { readonly from: number } & ({ readonly amount: number } | { readonly share: number });

/** Half of the last place of a DECIMAL whose rounding is forgiven. */
export function halfUnitOf({ places }: NumberRule): number {
  return places === undefined ? 0 : Number(`5e-${places + 1}`);
}

/**
 * The gap that is forgiven when the larger of two values has this size. It never narrows as they grow. Whether a gap of
 * exactly this much agrees is for `agreement` to say.
 */
export function allowedGapFor(rule: NumberRule, floor: number): (size: number) => number {
  const { tolerance, typeNoise, asWritten, absolute = 0 } = rule;
  if (rule.whole) return () => absolute;
  const least = Math.max(floor, halfUnitOf(rule));
  return (size) =>
    Math.max(
      absolute,
      asWritten ? tolerance * size : 0,
      Math.min(Math.max(tolerance * size, least), Math.max(MONEY, typeNoise * size)),
    );
}

/** The same, cut where it bends. Times count seconds. */
export function allowedGaps(rule: NumberRule | TimeRule, floor: number): Stretch[] {
  if (rule.kind === 'time') return [{ from: 0, amount: (rule.absoluteMicros ?? 0) / 1e6 }];
  const { tolerance, typeNoise, absolute = 0 } = rule;
  const least = Math.max(floor, halfUnitOf(rule));
  const allowedAt = allowedGapFor(rule, floor);
  const bends = [least, MONEY, absolute].flatMap((amount) => [amount / tolerance, amount / typeNoise]);
  const starts = [...new Set([0, ...bends.filter(Number.isFinite)])].sort((a, b) => a - b);
  const stretches = starts.map((from, index) => {
    const inside = (from + (starts[index + 1] ?? 3 * from + 1)) / 2;
    const amount = allowedAt(inside);
    const share = [tolerance, typeNoise].find((each) => each > 0 && each * inside === amount && amount !== absolute);
    return share === undefined ? { from, amount } : { from, share };
  });
  const form = (stretch?: Stretch) => JSON.stringify({ ...stretch, from: 0 });
  return stretches.filter((stretch, index) => form(stretch) !== form(stretches[index - 1]));
}

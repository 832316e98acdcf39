import { readFigure } from '../../model/figure.ts';
import { formatCount } from '../../model/format.ts';
import type { ColumnResult } from '../../model/result.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';

type Histograms = {
  readonly low: number;
  readonly high: number;
  /** The part of each side's values in each bin. */
  readonly shares: Both<readonly number[]>;
  /** Some values lie outside `low` to `high`. */
  readonly cut: boolean;
};

export type Distribution = Pick<Histograms, 'shares'> & {
  /** The largest of `shares`. Both sides are drawn against it. */
  readonly tallest: number;
  /** For each bin, the part of the rows that is above it in new and not in old; negative for the other way round. */
  readonly moved: readonly number[];
  /** The largest such part, which does not depend on the bins. */
  readonly mostMoved: number;
  /** Labels at even steps along the axis, from one end to the other. */
  readonly ticks: readonly string[];
  /** What the chart rests on and leaves out, to follow the word "drawn". */
  readonly basis: string;
};

const AXIS_STEPS = 4;
const FINEST_BINS = 120;
/** The part of an axis that is too narrow for half of a side's values. */
const SLIVER = 0.04;

/** The range of one side, less an outermost step that would squeeze all the others into a corner. */
function bulk(quantiles: readonly number[]): number[] {
  const [min = 0, inner = min] = quantiles;
  const [max = 0, innerMax = max] = quantiles.toReversed();
  const width = innerMax - inner;
  if (width <= 0) return [min, max];
  return [inner - min > width ? inner : min, max - innerMax > width ? innerMax : max];
}

/** Bins two lists of evenly spaced quantiles on one axis. Gives nothing where there is no spread to draw. */
export function histograms(quantiles: Both<readonly number[]>, bins: number): Histograms | undefined {
  if (quantiles.old.length < 2 || quantiles.new.length < 2) return undefined;
  const ends = [...bulk(quantiles.old), ...bulk(quantiles.new)];
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  if (!(high > low && Number.isFinite(high - low))) return undefined;

  const shares = both((side) => {
    const places = quantiles[side].map((value) => ((value - low) / (high - low)) * bins);
    const steps = places.slice(1).map((to, index) => ({ from: places[index] ?? to, to }));
    const partIn = (bin: number, { from, to }: { from: number; to: number }) => {
      if (from === to) return Math.floor(from) === bin || (from === bins && bin === bins - 1) ? 1 : 0;
      return Math.max(0, Math.min(to, bin + 1) - Math.max(from, bin)) / (to - from);
    };
    return Array.from(
      { length: bins },
      (_, bin) => steps.reduce((sum, step) => sum + partIn(bin, step), 0) / steps.length,
    );
  });
  return { low, high, shares, cut: [...quantiles.old, ...quantiles.new].some((value) => value < low || value > high) };
}

/** The part of the values that is at most `value`, from all quantiles but the two ends. */
function partUpTo(inner: readonly number[], value: number): number {
  const at = inner.findLastIndex((each) => each <= value);
  const [from = 0, to] = [inner[at], inner[at + 1]];
  const steps = at === -1 ? 0 : at + (to === undefined ? 0 : (value - from) / (to - from));
  return steps / (inner.length + 1);
}

/** A number with just enough digits to tell it from one that is `step` away. */
function tick(value: number, step: number): string {
  if (step >= 10 && Math.abs(value) < 1e15) return formatCount(value);
  const digits = Math.ceil(Math.log10(Math.max(Math.abs(value), step) / step)) + 2;
  return String(Number(value.toPrecision(Math.min(digits, 17))));
}

type Scale = { readonly place: (value: number) => number; readonly value: (place: number) => number };

const LINEAR: Scale = { place: (value) => value, value: (place) => place };

/** Logarithmic away from zero, when an even axis would squeeze most of one side into a sliver, as a factor of 100 does. */
function scaleFor(quantiles: Both<readonly number[]>): Scale {
  const ends = SIDES.flatMap((side) => bulk(quantiles[side]));
  const span = Math.max(...ends) - Math.min(...ends);
  const middles = SIDES.map((side) => {
    const all = quantiles[side];
    return (all[Math.floor(all.length * 0.75)] ?? 0) - (all[Math.floor(all.length * 0.25)] ?? 0);
  });
  const sizes = SIDES.flatMap((side) => quantiles[side].slice(1, -1).map(Math.abs)).filter((size) => size > 0);
  const unit = Math.min(...sizes);
  const squeezed = middles.some((middle) => middle > 0 && middle < span * SLIVER) && span > unit / SLIVER;
  return squeezed ? { place: (value) => Math.asinh(value / unit), value: (place) => Math.sinh(place) * unit } : LINEAR;
}

/** Both sides of a numeric column on one axis, which is the same whatever the number of bins. */
export function distributionOf(column: ColumnResult, bins: number): Distribution | undefined {
  const values = both((side) => column[side]?.quantiles ?? []);
  const scale = scaleFor(values);
  const quantiles = both((side) => values[side].map(scale.place));
  const drawn = histograms(quantiles, bins);
  if (!drawn) return undefined;
  const { low, high, shares, cut } = drawn;
  const at = (part: number) => low + part * (high - low);
  // One outlier stretches the outermost step, as if many rows had moved.
  const inner = both((side) => quantiles[side].slice(1, -1));
  const movedIn = (count: number) =>
    Array.from(
      { length: count },
      (_, bin) => partUpTo(inner.old, at((bin + 0.5) / count)) - partUpTo(inner.new, at((bin + 0.5) / count)),
    );
  // The quantiles are of a sample if the median is.
  const sampled = SIDES.some((side) => readFigure(column[side]?.median ?? '').approximate);
  const ticks = Array.from({ length: AXIS_STEPS + 1 }, (_, index) => {
    const value = scale.value(at(index / AXIS_STEPS));
    return tick(value, scale === LINEAR ? (high - low) / AXIS_STEPS : Math.abs(value) || 1);
  });
  return {
    shares,
    tallest: Math.max(...shares.old, ...shares.new),
    moved: movedIn(bins),
    mostMoved: movedIn(FINEST_BINS).reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a)),
    ticks,
    basis: `${scale === LINEAR ? '' : 'on a log scale, '}from quantiles${sampled ? ' of a sample' : ''}${cut ? '; outlying values lie beyond the axis' : ''}`,
  };
}

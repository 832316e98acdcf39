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
  /** Labels at even steps along the axis, from one end to the other. */
  readonly ticks: readonly string[];
  /** What the chart rests on and leaves out, to follow the word "drawn". */
  readonly basis: string;
};

const AXIS_STEPS = 4;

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

/** Both sides of a numeric column on one axis, which is the same whatever the number of bins. */
export function distributionOf(column: ColumnResult, bins: number): Distribution | undefined {
  const quantiles = both((side) => column[side]?.quantiles ?? []);
  const drawn = histograms(quantiles, bins);
  if (!drawn) return undefined;
  const { low, high, shares, cut } = drawn;
  const step = (high - low) / AXIS_STEPS;
  // One outlier stretches the outermost step, as if many rows had moved.
  const inner = both((side) => quantiles[side].slice(1, -1));
  // The quantiles are of a sample if the median is.
  const sampled = SIDES.some((side) => readFigure(column[side]?.median ?? '').approximate);
  return {
    shares,
    tallest: Math.max(...shares.old, ...shares.new),
    moved: Array.from({ length: bins }, (_, bin) => {
      const value = low + ((bin + 0.5) * (high - low)) / bins;
      return partUpTo(inner.old, value) - partUpTo(inner.new, value);
    }),
    ticks: Array.from({ length: AXIS_STEPS + 1 }, (_, index) => tick(low + step * index, step)),
    basis: `from quantiles${sampled ? ' of a sample' : ''}${cut ? '; outlying values lie beyond the axis' : ''}`,
  };
}

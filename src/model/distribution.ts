import { type Both, both } from './sides.ts';

export type Histograms = {
  readonly low: number;
  readonly high: number;
  /** The part of each side's values in each bin. */
  readonly shares: Both<readonly number[]>;
  /** Some values lie outside `low` to `high`. */
  readonly cut: boolean;
};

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

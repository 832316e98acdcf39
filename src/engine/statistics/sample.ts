// What the sampled values of a column tell. On a small table the sample is every row, and all of it is exact.
import type { NumberType } from '../../model/column-type.ts';
import { Decimal } from '../../model/decimal.ts';

export type SampleSummary = {
  readonly distinct: number;
  /** Evenly spaced from the lowest to the highest. */
  readonly quantiles: readonly number[];
  /** The two values in the middle. */
  readonly middle: readonly string[];
  /** The median magnitude of the values that are not zero. */
  readonly typical: number;
};

const QUANTILE_STEPS = 32;
const MOST_BEFORE_GAP = 0.02;
const CLEAR_GAP = 1e-4;

function evenly(sorted: Float64Array, steps: number): number[] {
  const length = sorted.length ? steps + 1 : 0;
  return Array.from({ length }, (_, step) => sorted[Math.floor((step * (sorted.length - 1)) / steps)] as number);
}

export function summaryOfLabels(sample: readonly string[]): SampleSummary {
  return { distinct: new Set(sample).size, quantiles: [], middle: [], typical: 0 };
}

/** The finite values of a sample, in order. */
export class SortedSample {
  readonly #numbers: Float64Array;
  readonly #at: (rank: number) => string;

  constructor(sample: readonly string[], type: NumberType) {
    const numbers = new Float64Array(sample.length);
    let count = 0;
    for (const raw of sample) {
      const value = Number(raw);
      if (Number.isFinite(value)) numbers[count++] = value;
    }
    const sorted = numbers.subarray(0, count).sort();
    this.#numbers = sorted;
    const largest = Math.max(-(sorted[0] ?? 0), sorted.at(-1) ?? 0);
    if (type.family === 'float') this.#at = (rank) => String(sorted[rank]);
    else if (largest * 10 ** type.scale < 1e15) this.#at = (rank) => (sorted[rank] as number).toFixed(type.scale);
    else {
      // More digits than a double holds.
      const exact = sample.toSorted((a, b) => Number(a) - Number(b) || (a === b ? 0 : new Decimal(a).cmp(b)));
      this.#at = (rank) => exact[rank] as string;
    }
  }

  get size(): number {
    return this.#numbers.length;
  }

  lowest(count: number): string[] {
    return Array.from({ length: Math.min(count, this.#numbers.length) }, (_, rank) => this.#at(rank));
  }

  highest(count: number): string[] {
    const { length } = this.#numbers;
    return Array.from({ length: Math.min(count, length) }, (_, rank) => this.#at(length - 1 - rank));
  }

  /**
   * A number in the first clear gap after the value at `rank` from an end, which noise moves no value across. There is
   * none if too much of the sample lies before that gap. Zero has no noise, so it is its own.
   */
  gapAfter(rank: number, end: 'low' | 'high'): string | undefined {
    const count = Math.max(2 * rank, Math.ceil(MOST_BEFORE_GAP * this.size));
    const values = end === 'low' ? this.#numbers.subarray(0, count) : this.#numbers.slice(-count).reverse();
    const outer = values[rank - 1];
    if (!outer) return outer === undefined ? undefined : '0';
    const inner = values.subarray(rank).find((value) => Math.abs(value / outer - 1) > CLEAR_GAP);
    return inner === undefined ? undefined : String(outer / 2 + inner / 2);
  }

  get summary(): SampleSummary {
    const numbers = this.#numbers;
    let distinct = 0;
    for (let rank = 0; rank < numbers.length; rank++) if (numbers[rank] !== numbers[rank - 1]) distinct++;
    const magnitudes = (numbers[0] ?? 0) < 0 ? numbers.map(Math.abs).sort() : numbers;
    const nonZero = magnitudes.subarray(magnitudes.lastIndexOf(0) + 1);
    return {
      distinct,
      quantiles: evenly(numbers, QUANTILE_STEPS),
      middle: numbers.length ? [this.#at((numbers.length - 1) >> 1), this.#at(numbers.length >> 1)] : [],
      typical: nonZero[(nonZero.length - 1) >> 1] ?? 0,
    };
  }
}

// Seeded SQL values. Each is a function of a row number and a seed alone, so thread count and row order never show.

import { duckdb } from '../queries/dialects/duckdb/dialect.ts';

/** A whole number from 0 to `limit` − 1. */
export function below(limit: number, seed: number, row = 'i'): string {
  return `CAST(hash(CAST(${row} AS BIGINT) * 1009 + ${seed}) % ${limit} AS INTEGER)`;
}

/** A DOUBLE from 0 up to 1. */
export function fraction(seed: number, row = 'i'): string {
  return `(${below(1_000_000_007, seed, row)} / 1000000007)`;
}

/** A DOUBLE from `low` to `high`, with many small values and few large ones, as amounts of money have. */
export function amount(low: number, high: number, seed: number, row = 'i'): string {
  return `(${low} + ${high - low} * ${fraction(seed, row)} * ${fraction(seed + 500, row)})`;
}

export function money(low: number, high: number, seed: number, row = 'i'): string {
  return `CAST(${amount(low, high, seed, row)} AS DECIMAL(14,2))`;
}

export function nth(values: readonly string[], index: string): string {
  return `[${values.map(duckdb.string).join(', ')}][1 + ${index}]`;
}

export function oneOf(values: readonly string[], seed: number, row = 'i'): string {
  return nth(values, below(values.length, seed, row));
}

/** A day of 2025 that grows with the row number. */
export function dayOf(rows: number, row = 'i'): string {
  return `(DATE '2025-01-01' + CAST((${row}) * 365 // ${rows} AS INTEGER))`;
}

/** A moment in the working hours of `day`. */
export function during(day: string, seed: number): string {
  return `(${day} + to_seconds(28800 + ${below(36_000, seed)}))`;
}

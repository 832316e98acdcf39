// Keys fall into cells by their hash. Each level holds a quarter of the keys of the one above it, in equally many
// cells, so that some level is neither all clean nor all dirty, however many rows differ.
import type { Dialect } from './dialect.ts';
import { HALF_RANGE, type KeyHash } from './hashing.ts';

const CELL_BITS = 8;
export const CELLS_PER_LEVEL = 2 ** CELL_BITS;

export function levelsFor(rows: number): number {
  return Math.min(12, Math.max(1, 2 + Math.ceil(Math.log2(Math.max(1, rows) / CELLS_PER_LEVEL) / 2)));
}

/** The part of the hash range that a cell's level covers, as shares from 0 to 1. */
export function levelRange(cell: number, levels: number): { readonly from: number; readonly to: number } {
  const level = Math.floor(cell / CELLS_PER_LEVEL);
  return { from: level === levels - 1 ? 0 : 4 ** -(level + 1), to: 4 ** -level };
}

export function cellOf(dialect: Dialect, { high, low }: Pick<KeyHash, 'high' | 'low'>, levels: number): string {
  const steps = Array.from(
    { length: levels - 1 },
    (_, level) => `WHEN ${high} >= ${HALF_RANGE / 4 ** (level + 1)} THEN ${level * CELLS_PER_LEVEL}`,
  );
  const start = steps.length ? `CASE ${steps.join(' ')} ELSE ${steps.length * CELLS_PER_LEVEL} END + ` : '';
  return `${start}${dialect.lowBits(low, CELL_BITS)}`;
}

// Tables in which every row carries noise, so that no checksum can settle them.
import { noise } from './compare.ts';

export const NOISY_COLUMNS = ['a', 'b', 'c', 'd', 'e', 'f'];

/** Every value is off by `share` of the default tolerance, up or down, and that of `c` in `wrongRow` by twice the tolerance. */
export function noisyTable(rows: number, share = 0, wrongRow = -1): string {
  const columns = NOISY_COLUMNS.map((name) => {
    const off = `CASE WHEN ${name === 'c'} AND i = ${wrongRow} THEN 2 WHEN ${noise(`${name} sign`)} < 0.5 THEN ${share} ELSE -${share} END`;
    return `(1 + 999 * ${noise(name)}) * (1 + 1e-6 * ${off}) AS ${name}`;
  });
  return `SELECT i AS id, ${columns.join(', ')} FROM range(${rows}) r(i)`;
}

import type { Both } from '../../../model/sides.ts';
import { HALF_RANGE, PRIME } from '../../../queries/hashing.ts';
import { CHECK_FACTORS, CHECK_PRIME, CHECK_SQUARE_PRIME, SLOT_FACTORS } from '../../../queries/statements/checksums.ts';

const FIELDS = 5;

/**
 * Subtracts one side's sketch from the other's and reads out the key hashes of the entries that only one side has.
 * `undefined` if the sketch was too small for them.
 */
export function decodeSketch(
  sketches: Both<readonly (readonly number[])[]>,
  slots: number,
): Both<bigint[]> | undefined {
  // Per slot: a count, then sums modulo PRIME of high, low, digest and check.
  const table = new Int32Array(3 * slots * FIELDS);
  const field = (at: number) => table[at] as number;
  function add(slot: number, sign: number, values: readonly number[], from: number): void {
    const start = slot * FIELDS;
    table[start] = field(start) + sign * (values[from] as number);
    for (let offset = 1; offset < FIELDS; offset++) {
      const sum = field(start + offset) + sign * (values[from + offset] as number);
      table[start + offset] = sum < 0 ? sum + PRIME : sum >= PRIME ? sum - PRIME : sum;
    }
  }
  for (const [sign, rows] of [[1, sketches.old] as const, [-1, sketches.new] as const]) {
    for (const numbers of rows) {
      for (let at = 0; at < numbers.length; at += FIELDS + 1) add(numbers[at] as number, sign, numbers, at + 1);
    }
  }

  const found = { old: [] as bigint[], new: [] as bigint[] };
  const pending = Array.from({ length: 3 * slots }, (_, slot) => slot);
  for (let slot = pending.pop(); slot !== undefined; slot = pending.pop()) {
    const start = slot * FIELDS;
    const sign = field(start);
    if (sign !== 1 && sign !== -1) continue;
    const read = (offset: number) => (sign * field(start + offset) + PRIME) % PRIME;
    const [high, low, digest, check] = [read(1), read(2), read(3), read(4)];
    const mix = ([a, b, c]: readonly [number, number, number]) => high * a + low * b + digest * c;
    if (high >= HALF_RANGE || low >= HALF_RANGE) continue;
    if ((mix(CHECK_FACTORS) % CHECK_PRIME) ** 2 % CHECK_SQUARE_PRIME !== check) continue;
    const homes = SLOT_FACTORS.map((factors, t) => ((mix(factors) % PRIME) % slots) + t * slots);
    if (!homes.includes(slot)) continue;

    const side = sign === 1 ? found.old : found.new;
    if (side.push((BigInt(high) << 30n) | BigInt(low)) > 3 * slots) return undefined;
    const entry = [1, high, low, digest, check];
    for (const home of homes) {
      add(home, -sign, entry, 0);
      pending.push(home);
    }
  }
  return table.every((value) => value === 0) ? found : undefined;
}

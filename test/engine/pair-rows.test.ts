// The pairing of rows that no key tells apart, against trying every order.
import { expect, test } from 'vitest';
import { pairRows } from '../../src/engine/rows/pair-rows.ts';
import { ruleFor } from '../../src/model/rule.ts';
import { randomFrom } from '../support/property/random.ts';

const DOUBLE = { family: 'float', single: false } as const;
const options = { tolerance: 1e-6, ownTolerance: false, guessed: false, sameEngine: true };
const column = { rule: ruleFor({ old: DOUBLE, new: DOUBLE }, options), floor: 0 };

/** Values are 0.4 of the tolerance apart, so those up to two steps from each other agree. */
const asText = (rows: number[][]) => rows.map((row) => row.map((step) => String(1000 + 4e-4 * step)));
const fits = (a: number[], b: number[]) => a.every((step, at) => Math.abs(step - b[at]) <= 2);

function allFit([first, ...rest]: number[][], others: number[][]): boolean {
  return !first || others.some((other, at) => fits(first, other) && allFit(rest, others.toSpliced(at, 1)));
}

test('every row of the shorter side gets a partner whenever it can', () => {
  const outcomes = new Set();
  for (let seed = 1; seed <= 2000; seed++) {
    const random = randomFrom(seed);
    const rows = () => Array.from({ length: 5 + random.below(2) }, () => [random.below(7), random.below(7)]);
    const [old, next] = [rows(), rows()];
    const partners = pairRows([column, column], { old: asText(old), new: asText(next) });
    const pairs = old.flatMap((row, at) => (partners.old[at] < 0 ? [] : [[row, next[partners.old[at]]]]));
    expect(
      pairs.every(([a, b]) => fits(a, b)),
      `seed ${seed}`,
    ).toBe(true);
    expect(new Set(pairs.map(([, b]) => b)).size).toBe(pairs.length);
    const possible = old.length <= next.length ? allFit(old, next) : allFit(next, old);
    expect(pairs.length === Math.min(old.length, next.length), `seed ${seed}`).toBe(possible);
    outcomes.add(possible);
  }
  expect(outcomes.size).toBe(2);
});

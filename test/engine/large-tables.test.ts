// Faults that must show however many rows there are, and the verdicts that name them.
import { describe, expect, test } from 'vitest';
import { columnOf, compareSelects, differingOf, noise, pinned, values, verdictsOf } from '../support/compare.ts';

const table = (value: string, rows = 1_000_000) => `SELECT i AS id, ${value} AS v FROM range(${rows}) r(i)`;
const compare = (old: string, next: string, options = {}) => compareSelects(old, next, { ...pinned('id'), ...options });
const expectAbout = (count: number, wanted: number) => expect(Math.abs(count / wanted - 1)).toBeLessThan(0.15);
const AMOUNT = `round(20001 + 1e6 * ${noise(1)}, 2)`;

describe.each(['native', 'portable'] as const)('with %s hashes', (hashes) => {
  test('a million ranks turned upside down differ', async () => {
    const ranked = (rank: string) => `SELECT i // 4 AS id, 1 + i % 4 AS line, ${rank} AS v FROM range(1000000) r(i)`;
    const result = await compare(ranked('1 + i % 4'), ranked('4 - i % 4'), { ...pinned('id', 'line'), hashes });
    expect(result.status).toBe('FAIL');
    expectAbout(columnOf(result, 'v').differing_rows, 1e6);
  });

  test('a million large amounts that are each a cent higher differ', async () => {
    const result = await compare(table(`${AMOUNT}::DECIMAL(18,2)`), table(`(${AMOUNT} + 0.01)::DECIMAL(18,2)`), {
      hashes,
    });
    expect(result.status).toBe('FAIL');
    expectAbout(columnOf(result, 'v').differing_rows, 1e6);
  });

  test.each([
    ['DOUBLEs', AMOUNT, `${AMOUNT} * (1 + 4e-16 * ${noise(2)})`],
    ['billions', `${AMOUNT} * 1000`, `${AMOUNT} * 1000 * (1 + 4e-16 * ${noise(2)})`],
    ['decimals', `(${AMOUNT} * 1e9)::DECIMAL(38,8)`, `(${AMOUNT} * 1e9)::DECIMAL(38,8)`],
    ['decimals with noise', `${AMOUNT}::DECIMAL(38,8)`, `(${AMOUNT}::DECIMAL(38,8) + 0.0000001)`],
    ['integers', `(${AMOUNT} * 100)::BIGINT`, `${AMOUNT} * 100`],
  ])('among large %s, noise passes and one wrong cent is found', async (_, old, next) => {
    const cents = (wrong: number) => table(`${next} + CASE WHEN i = 4242 THEN ${wrong} ELSE 0.00 END`, 80_000);
    const agreeing = await compare(table(old, 80_000), cents(0), { hashes });
    expect(agreeing.status).toBe('PASS');
    const wrong = await compare(table(old, 80_000), cents(0.01), { hashes });
    expect(columnOf(wrong, 'v')).toMatchObject({ differing_rows: 1, examples: [{ key: ['4242'] }] });
  });
});

test('one value that becomes an outlier is tails', async () => {
  const value = `(10 + 90 * ${noise(1)})::INT`;
  const result = await compare(
    table(`CASE WHEN i = 7 THEN 60 ELSE ${value} END`, 100_000),
    table(`CASE WHEN i = 7 THEN 999999 ELSE ${value} END`, 100_000),
  );
  expect(columnOf(result, 'v')).toMatchObject({ verdict: 'tails', differing_rows: 1 });
});

test('the highest ids are no outliers', async () => {
  const result = await compare(table("'x'", 99_995), table("'x'", 100_000));
  expect(verdictsOf(result)).toEqual({ id: 'cardinality', v: 'equal' });
});

test('where no key matches, no column agrees', async () => {
  const rows = (from: number) =>
    `SELECT 'k' || i AS id, 'x' AS word, 1.5 AS price FROM range(${from}, ${from + 5}) r(i)`;
  const result = await compare(rows(0), rows(10));
  expect(result.status).toBe('FAIL');
  expect(verdictsOf(result)).toEqual({ id: 'not_compared', word: 'not_compared', price: 'not_compared' });
});

describe('under repeated keys', () => {
  const rows = (b: string, c: string) =>
    `SELECT i // 2 AS id, i AS a, ${b} AS b, ${c} AS c, -i AS d FROM range(40000) r(i)`;
  const tradedAt = (condition: string) => `CASE WHEN ${condition} THEN xor(i, 1) ELSE i END`;

  test('one trade shows beside a column that differs in every row', async () => {
    const result = await compare(rows('i', '0'), rows(tradedAt('i // 2 = 77'), '1'));
    expect(differingOf(result)).toEqual({ b: 1, c: expect.any(Number) });
  });

  test('one trade shows beside keys that one side lacks', async () => {
    const result = await compare(rows('i', '0'), `${rows(tradedAt('i // 2 = 77'), '0')} WHERE i >= 11`);
    expect(differingOf(result)).toEqual({ b: 1 });
  });

  test("a key's rows are paired in order to measure their gaps", async () => {
    const shifted = (by: number) => `SELECT 1 AS id, i + ${by} AS v FROM range(3) r(i)`;
    const result = await compare(shifted(0), shifted(1), { maxGaps: [{ column: 'v', gap: 1 }] });
    expect(columnOf(result, 'v')).toMatchObject({ largest_gap: '1', gap_within: 1 });
  });

  test('a surplus row draws no blame for a trade', async () => {
    const old = values('id, a, b, c', '1, 1, 1, 1', '1, 2, 2, 2');
    expect(differingOf(await compare(old, values('id, a, b, c', '1, 2, 2, 1')))).toEqual({ c: 1 });
  });

  test('noise that reorders the many rows of a key is no trade', async () => {
    const noisy = (size: number) => `SELECT 1 AS id, 1 + ${size} * ${noise(1)} AS v, i AS a FROM range(2000) r(i)`;
    expect((await compare(noisy(0), noisy(1e-7))).status).toBe('PASS');
  });

  test("trades add to a column's own differences, and to its largest gap", async () => {
    const moved = `(${tradedAt('i < 20')}) * 100 + (i = 999)::INT`;
    const result = await compare(rows('i * 100', '0'), rows(moved, '0'), { maxGaps: [{ column: 'b', gap: 100 }] });
    expect(differingOf(result)).toEqual({ b: 11 });
    expect(columnOf(result, 'b')).toMatchObject({ largest_gap: '100', gap_within: 100 });
  });
});

test.each([
  ['an amount', '1.5', '1.25', '0.25'],
  ['seconds', "TIMESTAMP '2026-01-01'", "TIMESTAMP '2026-01-01 00:01:00.5'", '60.5'],
  ['nothing against NULL', '1.5', 'NULL::DECIMAL(2,1)', undefined],
  ['nothing between texts', "'1'", "'2'", undefined],
])('the largest gap is %s', async (_, old, next, gap) => {
  const maxGaps = [1000, 100, 0.1].map((bound) => ({ column: 'v', gap: bound }));
  const { largest_gap, gap_within } = columnOf(await compare(table(old, 3), table(next, 3), { maxGaps }), 'v');
  expect([largest_gap, gap_within]).toEqual([gap, gap && 100]);
});

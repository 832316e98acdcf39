import { expect, test } from 'vitest';
import { findSlices } from '../../src/engine/explain/segments/search.ts';
import { slicesOf } from '../../src/present/display/slices.ts';
import { localComparison, never, pinned } from '../support/compare.ts';

const sales = (
  perDay: number,
) => `SELECT i AS id, DATE '2026-01-01' + (i // ${perDay})::INT AS day, 'o' || i % 5 AS office,
  CASE WHEN i < 5 THEN 'tiny' ELSE 's' || i % 101 END AS shop, i + 0.5 AS amount FROM range(6000) r(i)`;

async function slices(where: string, { perDay = 100, mask = false } = {}) {
  const next = `SELECT * REPLACE (amount + (${where})::INT AS amount) FROM (${sales(perDay)})`;
  const comparison = await localComparison(sales(perDay), next, { ...pinned('id'), mask });
  await comparison.run(never);
  return slicesOf(await comparison.breakdown({ column: 'amount' }, never));
}

const labels = (lines) => lines.map(({ label }) => label);

test('the slice of the fault leads, and every other is folded once, those with no difference last', async () => {
  const { leading, folded } = await slices("office = 'o1' AND id % 3 = 0");
  expect(leading).toMatchObject([{ label: 'office = o1', bar: { rows: 1200, differing: 400 }, segment: { share: 1 } }]);
  expect([folded.length, new Set(labels(folded)).size]).toEqual([4 + 60 + 102, 4 + 60 + 102]);
  const clean = folded.map(({ bar }) => bar.differing === 0);
  expect(clean).toEqual(clean.toSorted());
});

test.each([
  ['one row of five', 'id = 2'],
  ['a tiny slice with a high rate', 'id < 2 OR hash(hash(id)) % 20 = 0'],
  ['the rate of the whole table', 'id % 7 = 0'],
  ['every row', 'true'],
])('%s does not lead', async (_, where) => {
  expect((await slices(where)).leading).toEqual([]);
});

test('values that share the differences lead, five at most', async () => {
  const { leading, folded } = await slices('id > 4 AND id % 101 < 8');
  expect(labels(leading)).toEqual(Array(5).fill(expect.stringMatching(/^shop = s[0-7]$/)));
  expect(labels(folded.slice(0, 70)).filter((label) => /^shop = s[0-7]$/.test(label))).toHaveLength(3);
});

test.each([
  ['whole bars', { perDay: 100 }, 'day from 2026-02-25', { rows: 500, differing: 500, gap: 500 }],
  ['a part of a month', { perDay: 20 }, 'day from 2026-10-03', { rows: 500, differing: 500 }],
  ['masked days', { mask: true }, expect.stringMatching(/^day = •••\d+$/), { rows: 500, differing: 500 }],
])('a range of %s has its counts', async (_, options, label, bar) => {
  expect((await slices('id >= 5500', options)).leading).toMatchObject([{ label, bar }]);
});

test('a single day is listed once', async () => {
  const { leading, folded } = await slices("day = '2026-01-17'");
  expect(labels([...leading, ...folded]).filter((label) => label.endsWith('01-17'))).toEqual(['day on 2026-01-17']);
  expect(leading).toMatchObject([{ bar: { differing: 100 } }]);
});

test.each([
  ['one row of five in a large table', [1, 0], [0, 1500], 0],
  ['a slight lean in many rows', [300, 700], [2000, 8000], 0],
  ['three rows of five', [3, 0], [0, 1500], 1],
  ['a strong lean', [600, 400], [2000, 8000], 1],
])('the segments of %s', (_, differing, baseline, count) => {
  const [own, base] = [differing, baseline].map((counts) => counts.flatMap((rows, at) => Array(rows).fill(at + 1)));
  const features = [{ kind: 'label', codes: Int32Array.from([...own, ...base]), labels: [null, 'a', 'b'], ordered: 0 }];
  const others = base.map((_, at) => own.length + at);
  expect(findSlices({ features, rows: { own: [...own.keys()], others, base: others } })).toHaveLength(count);
});

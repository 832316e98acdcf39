import { expect, test } from 'vitest';
import { distributionOf, histograms } from '../../src/present/display/distribution.ts';
import { columnResult } from '../support/results.ts';

test('both sides are binned on one axis', () => {
  expect(histograms({ old: [0, 1, 2], new: [2, 3, 4] }, 4)).toEqual({
    low: 0,
    high: 4,
    shares: { old: [0.5, 0.5, 0, 0], new: [0, 0, 0.5, 0.5] },
    cut: false,
  });
});

test('a repeated value lands in one bin, even at the end of the axis', () => {
  expect(histograms({ old: [0, 0, 0], new: [9, 9, 9] }, 3).shares).toEqual({ old: [1, 0, 0], new: [0, 0, 1] });
});

test('one outlier does not flatten the rest', () => {
  expect(histograms({ old: [0, 1, 2, 3, 4], new: [0, 1, 2, 3, 2e9] }, 4)).toMatchObject({ high: 4, cut: true });
});

test.each([[[]], [[5, 5, 5]], [[-1.7e308, 1.7e308]]])('%j has nothing to draw', (quantiles) => {
  expect(histograms({ old: quantiles, new: quantiles }, 4)).toBeUndefined();
});

test('a factor of 100 gets a log scale, on which both sides can be seen, and a small shift does not', () => {
  const before = Array.from({ length: 33 }, (_, step) => 10 + step * 3);
  const drawn = (after) =>
    distributionOf(columnResult('fare', { old: { quantiles: before }, new: { quantiles: after } }), 60);
  const { shares, ticks, basis } = drawn(before.map((value, step) => (step > 25 ? value * 100 : value)));
  expect([basis, ticks[0], ticks.at(-1)]).toEqual(['on a log scale, from quantiles', '10', '10,600']);
  expect(shares.old.filter((share) => share > 0).length).toBeGreaterThan(15);
  expect(drawn(before.map((value) => value * 1.05)).basis).toBe('from quantiles');
});

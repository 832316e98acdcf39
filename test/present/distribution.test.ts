import { expect, test } from 'vitest';
import { histograms } from '../../src/present/display/distribution.ts';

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

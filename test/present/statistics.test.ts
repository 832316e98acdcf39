import { expect, test } from 'vitest';
import { statisticRows } from '../../src/present/display/statistics-rows.ts';
import { columnResult } from '../support/results.ts';

const gapOf = (label, before, after, rest = {}) => {
  const column = columnResult('c', { old: { nulls: 0, ...before }, new: { nulls: 0, ...after }, ...rest });
  const { gap, differs } = statisticRows(column).find((row) => row.label === label);
  return [gap, differs];
};

test.each([
  ['median', '-4', '-3', '+25%', true],
  ['median', '1.50', '1.5', '=', false],
  ['median', '≈50', '60', '≈+20%', true],
  ['median', '≈50', '≈50', '≈0%', false],
  ['min', '0', '7', 'differs', true],
  ['min', null, '7', 'differs', true],
  ['max', `1${'0'.repeat(37)}`, `1${'0'.repeat(36)}1`, '+1e-35%', true],
])('the %s of numbers, from %s to %s, is %s', (label, before, after, gap, differs) => {
  expect(gapOf(label, { sum: '1', [label]: before }, { sum: '1', [label]: after })).toEqual([gap, differs]);
});

test('a sum is measured against the sum of absolute values, so a ledger that nets to little does not alarm', () => {
  expect(gapOf('sum', { sum: '1' }, { sum: '2' }, { sum_gap: 0.001 })).toEqual(['+0.1%', true]);
});

test('text that looks like a number, or like an approximate one, is still text', () => {
  expect(gapOf('min', { min: '10' }, { min: '20' })).toEqual(['differs', true]);
  expect(gapOf('max', { max: '≈5' }, { max: '≈5' })).toEqual(['=', false]);
});

test('nulls differ by a count', () => {
  expect(gapOf('nulls', { nulls: 123_456 }, { nulls: 0 })).toEqual(['-123,456', true]);
});

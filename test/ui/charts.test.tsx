import { Box } from 'ink';
import { expect, test } from 'vitest';
import { distributionOf } from '../../src/present/display/distribution.ts';
import { FigureTable } from '../../src/ui/components/figure-table.tsx';
import { Distribution } from '../../src/ui/components/results/distribution.tsx';
import { overlaidBars } from '../../src/ui/text/bars.ts';
import { columnResult } from '../support/results.ts';
import { drawn } from './mount.tsx';

const STEPS = Array.from({ length: 33 }, (_, step) => step);
const columnWith = (after: number[], verdict = 'systemic') =>
  columnResult('price', { verdict, old: { nulls: 0, quantiles: STEPS }, new: { nulls: 0, quantiles: after } });
const chart = (column) => drawn(<Distribution column={column} lines={20} />).join('\n');

test('only what one side has over the other has its colour or, without colour, its sign', () => {
  const shares = { old: [4, 2, 1, 0], new: [4, 1, 2, 1] };
  const tones = overlaidBars(shares, 4, true).map((line) => line.map(({ text, tone }) => (text === ' ' ? '' : tone)));
  expect(tones).toEqual([
    ['dim', '', '', ''],
    ['dim', '', '', ''],
    ['dim', 'old', 'new', ''],
    ['dim', 'dim', 'dim', 'new'],
  ]);
  expect(overlaidBars(shares, 4, false).map((line) => line.map(({ text }) => text).join(''))).toEqual([
    '█   ',
    '█   ',
    '█-+ ',
    '███+',
  ]);
});

test('a drift too small for the histograms still shows as a gap, with its direction', () => {
  // A step holds 1/32 of the rows, so a shift by a hundredth of a step moves 0.031% of them past each value.
  expect(chart(columnWith(STEPS.map((step) => step + 0.01)))).toMatch(
    /Gap new is higher: up to ≈0\.031% of rows\n.*█{60}/,
  );
  expect(chart(columnWith(STEPS.map((step) => step - 0.01)))).toContain('Gap old is higher');
});

test('neither one outlier nor rounding is drawn as a gap', () => {
  const outlier = columnWith(STEPS.with(-1, 2e9), 'tails');
  expect(Math.max(...distributionOf(outlier, 80).moved.map(Math.abs))).toBe(0);
  expect(chart(outlier)).not.toContain('Gap');
  expect(
    chart(
      columnWith(
        STEPS.map((step) => step + 0.01),
        'rounding',
      ),
    ),
  ).not.toContain('Gap');
});

test('figures keep their rows and line up whatever their characters, and stack where they do not fit', () => {
  const rows = Array.from({ length: 12 }, (_, row) => [
    { text: `row ${row}` },
    { text: row === 11 ? '東京' : `${row}\n` },
  ]);
  const table = (width) =>
    drawn(
      <Box flexDirection="column">
        <FigureTable head={['label', 'value']} rows={rows} />
      </Box>,
      { width, height: 24 },
    );
  expect([table(16)[2], table(16)[12]]).toEqual([' row 1     1\\n', ' row 11   東京']);
  expect(table(12).slice(-2)).toEqual(['row 11', 'value 東京']);
});

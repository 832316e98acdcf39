// The explorer, the reports and a run's summary, each given the same result.
import { Box } from 'ink';
import { expect, test } from 'vitest';
import { tierTable } from '../../src/commands/run/summary.ts';
import { renderReport } from '../../src/reports/render.ts';
import { ColumnReport } from '../../src/ui/components/results/column-report.tsx';
import { driftingColumn, nightlyReport, reportOf, tableResult } from '../support/results.ts';
import { drawn } from '../ui/mount.tsx';

const drifting = driftingColumn('price');
const column = {
  ...drifting,
  old: { ...drifting.old, non_finite: 0 },
  new: { ...drifting.new, non_finite: 0, nulls: 3, quantiles: drifting.new.quantiles.with(-1, 2e9) },
};
const table = tableResult('t', { status: 'FAIL', columns: [column] });
const report = (format) => renderReport(reportOf(table), format);
const explorer = (width) =>
  drawn(
    <Box flexDirection="column">
      <ColumnReport column={column} keyColumns={['id']} waivers={[]} />
    </Box>,
    { width, height: 12 },
  );

const cells = (line, separator) => line.split(separator).flatMap((cell) => cell.replaceAll('`', '').trim() || []);

test('the statistics are the same everywhere', async () => {
  const expected = [
    ['sum', '1000.00', '1021.00', '+2.1%'],
    ['trimmed sum', '990.00', '1010.00', '+2%'],
    ['median', '≈50', '≈60', '≈+20%'],
    ['min', '10.00', '10.00', '='],
    ['max', '130.00', '156.00', '+20%'],
    ['nulls', '0', '3', '+3'],
    ['non-finite', '0', '0', '='],
  ];
  const rowsIn = (lines, separator) =>
    lines.map((line) => cells(line, separator)).filter(([first]) => expected.some(([label]) => label === first));
  expect(rowsIn(explorer(80), / {2,}/)).toEqual(expected);
  expect(rowsIn((await report('md')).split('\n'), '|')).toEqual(expected);
  expect(rowsIn((await report('junit')).split('\n'), / {2,}/)).toEqual(expected);
  expect(rowsIn((await report('html')).match(/<tr>.*?<\/tr>/g), /<[^>]*>/)).toEqual(expected);
});

test('the explorer and the HTML report draw the same histograms on the same axis', async () => {
  const html = await report('html');
  const heights = [...html.matchAll(/<path [^>]*>/g)].map(([path]) =>
    [...path.matchAll(/V([\d.]+)h1/g)].map(([, top]) => (100 - Number(top)) / 98),
  );
  const ticks = cells(/<div class="axis">.*?<\/div>/.exec(html)[0], /<[^>]*>/);

  // At this width the explorer has as many bins. It draws the taller side of each, in four lines of eight steps.
  const lines = explorer(heights[0].length);
  const axis = lines.findIndex((line) => line.startsWith('┬'));
  const steps = (bin) =>
    lines.slice(axis - 4, axis).reduce((sum, line) => sum + ' ▁▂▃▄▅▆▇█'.indexOf(line[bin] ?? ' '), 0);
  expect(heights).toHaveLength(2);
  for (const [bin, height] of heights[0].entries()) {
    expect(Math.abs(steps(bin) - 32 * Math.max(height, heights[1][bin]))).toBeLessThan(1.1);
  }
  expect(cells(lines[axis + 1], ' ')).toEqual(ticks);
});

test.each([
  'constant factor, in a sample',
  'all in office = Lyon (3% of the rows)',
  'from quantiles of a sample; outlying values lie beyond the axis',
])('both say "%s"', async (words) => {
  expect(explorer(80).join('\n')).toContain(words);
  expect(await report('html')).toContain(words);
});

test("a run's summary has the report's table of tiers", async () => {
  const run = nightlyReport();
  const markdown = (await renderReport(run, 'md')).split('\n\n').find((block) => block.startsWith('| Tier'));
  const [head, , ...rows] = markdown.split('\n').map((line) => cells(line, '|'));
  expect(rows.map(([tier]) => tier)).toEqual(['1', '2', '3']);
  const summary = tierTable(run.tables).trim().split('\n');
  expect(summary.map((line) => cells(line, ' '))).toEqual([head, ...rows]);
});

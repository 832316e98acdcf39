// The screens that a saved report can reach, as components.
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { columnResult, driftingColumn, keyResult, nightlyReport, reportOf, tableResult } from '../support/results.ts';
import { mount, NARROW, WIDE } from './mount.tsx';

const onReport = (report, size = NARROW) => mount({ kind: 'report', report, runs: [] }, size);
const failing = (name, ...columns) => tableResult(name, { status: 'FAIL', columns: [columnResult('id'), ...columns] });

const fare = driftingColumn('fare', {
  differing_rows: 248,
  estimated: false,
  sum_gap: 16.4,
  trimmed_gap: 16.4,
  largest_gap_size: 99_000,
  causes: [
    {
      kind: 'constant_factor',
      brief: '×100',
      share: 1,
      evidence: 'They are the old value times 100.',
      advice: 'Look for cents.',
    },
  ],
  segments: [{ column: 'currency', value: 'GBP', share: 1, size: 0.248, text: 'all in currency = GBP' }],
});
const cents = columnResult('fee', { verdict: 'values', differing_rows: 1000, sum_gap: 1e-6, largest_gap_size: 0.001 });
const loadTime = columnResult('_loaded_at', { verdict: 'values', differing_rows: 1000 });

describe('a list of tables', () => {
  test('says what is wrong on each line, with the largest damage first and not the most rows', async () => {
    const app = await onReport(reportOf(tableResult('fine'), failing('fees', cents), failing('trips', fare)), WIDE);
    expect(app.screen).toMatch(
      /trips +✗ FAIL +1,000 +fare ×100 where currency = GBP · 248 rows · sum \+1640%.*\n.*fees .*\n.*fine /,
    );
  });

  test('previews the table under the cursor, on a wide terminal only', async () => {
    const app = await onReport(reportOf(failing('trips', fare), failing('fees', cents)), WIDE);
    expect(app.pane).toMatch(/fare · ✗ systemic.*times 100.*Look for cents.*currency = GBP.*Examples/s);
    await app.press('j');
    expect(app.pane).toContain('fee · ✗ values');
    expect(app.pane).not.toContain('fare');
    app.resize({ width: 119, height: 48 });
    await app.until(/^› fees/m);
    expect(app.screen).not.toContain('╭');
  });

  test('points out once a column that differs in many tables', async () => {
    const tables = [failing('a', loadTime), failing('b', loadTime), failing('c', loadTime, cents)];
    const app = await onReport(reportOf(...tables));
    expect(app.screen).toContain('_loaded_at differs in 3 tables');
    expect(app.screen).toMatch(/ c +✗ FAIL +1,000 +fee differs/);
  });
});

describe('a comparison', () => {
  const many = Array.from({ length: 200 }, (_, index) => columnResult(`c${index}`));

  test("has the selected column's cause, slice, statistics, distributions and examples beside the list", async () => {
    const app = await onReport(reportOf(failing('trips', cents, fare)), WIDE);
    await app.press('enter');
    expect(app.selected).toContain('fare');
    expect(app.pane).toMatch(
      /times 100.*currency = GBP.*sum +1000\.00 +1021\.00.*Distribution.*more in old.*more in new.*17 +10\.00 → 12\.00/s,
    );
    await app.press('j');
    expect(app.pane).toMatch(/^✗ values/);
  });

  test.each([
    [120, 20],
    [120, 30],
    [160, 48],
    [220, 70],
  ])('at %ix%i, the pane ends with whole parts', async (width, height) => {
    const app = await onReport(reportOf(failing('trips', fare)), { width, height });
    await app.press('enter');
    expect(app.pane).toMatch(/times 100.*sum /s);
    expect(app.pane.includes('Distribution')).toBe(app.pane.includes('┬'));
    if (height >= 30) expect(app.pane).toMatch(/┬.*10\.00 → 12\.00/s);
  });

  test('shows every column in a few lines, and a bad one is never hidden by its neighbours', async () => {
    const report = reportOf(
      tableResult('wide', {
        status: 'FAIL',
        columns: [...many, fare, ...many.map(({ name }) => columnResult(`${name}b`))],
      }),
    );
    const app = await onReport(report);
    await app.press('enter');
    expect(app.screen).toMatch(/^Cols {2}▂{33}█▂{33}$/m);
  });

  test('gives the lines that a short list leaves to the findings', async () => {
    const key = keyResult({ only_new: 50 });
    const app = await onReport(reportOf({ ...failing('trips', fare), key }), WIDE);
    await app.press('enter');
    expect(app.screen).toMatch(/Findings.*│ fare · ✗ systemic.*│ +×100 where currency = GBP.*│ 50 keys only in new/s);
  });

  test('is found as it was left, and follows the column screen', async () => {
    const app = await onReport(reportOf(tableResult('wide', { columns: many })));
    await app.press('enter', 'pgdn', 'pgdn', 'k', 'k');
    const before = app.screen;
    await app.press('?', 'esc', 'enter', 'right', 'left', 'esc');
    expect(app.screen).toBe(before);
    const [, number] = /c(\d+)/.exec(app.selected) ?? [];
    await app.press('enter', 'right', 'esc');
    expect(app.selected).toContain(`c${Number(number) + 1} `);
  });
});

test('the chart on the column screen grows with the terminal', async () => {
  const barLines = async (size) => {
    const app = await onReport(reportOf(failing('trips', fare)), size);
    await app.press('enter', 'enter');
    return app.lines.filter((line) => line.includes('█')).length;
  };
  expect(await barLines({ width: 160, height: 60 })).toBeGreaterThan((await barLines({ width: 160, height: 30 })) + 20);
});

test('a key takes one frame, and so do a held key and pasted text', async () => {
  const app = await onReport(
    reportOf(...Array.from({ length: 99 }, (_, index) => tableResult(`table_${index}`))),
    WIDE,
  );
  const framesFor = async (...keys) => {
    const before = app.frames.length;
    await app.press(...keys);
    return app.frames.length - before;
  };
  expect([await framesFor('j'), await framesFor('jjjjjjjjj')]).toEqual([1, 1]);
  expect(app.selected).toContain('table_10 ');
  await app.press('/');
  expect(await framesFor('table_42')).toBe(1);
  expect(app.selected).toContain('table_42 ');
});

test.each([
  [8, 2],
  [20, 5],
  [60, 16],
  [80, 24],
  [120, 20],
  [160, 48],
])('at %ix%i every frame is exactly as tall as the terminal, and no wider', async (width, height) => {
  const app = await onReport(nightlyReport(), { width, height });
  await app.press('enter', 'm', 'esc', 'd', 'enter', 'G', '?', 'G', 'esc', 'esc', 'esc', 'j', 'enter', '/', 'none');
  expect(app.frames.length).toBeGreaterThan(10);
  for (const frame of app.frames) {
    const lines = frame.split('\n');
    expect(lines).toHaveLength(height);
    expect(Math.max(...lines.map((line) => stringWidth(line))), frame).toBeLessThanOrEqual(width);
  }
});

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { columnLead, recurringColumns, tableHeadline } from '../../src/present/display/headline.ts';
import { findings } from '../../src/present/display/table-findings.ts';
import { maskedSavedResult } from '../../src/present/saved/masked.ts';
import { compareSelects, pinned } from '../support/compare.ts';
import { MARKED, markedRows, markersIn } from '../support/markers.ts';
import { columnResult, driftingColumn, keyResult, reportSaying, tableResult } from '../support/results.ts';

const trips = (count = 1000) => `SELECT i AS id, ['GBP', 'EUR', 'USD', 'CHF', 'JPY'][i % 5 + 1] AS currency,
  DATE '2026-01-10' + (i // 20)::INT AS day, 10.0 + i // 5 AS fare, 'n' || i AS note FROM range(${count}) r(i)`;
const changed = (change: string, count?: number) => `SELECT * REPLACE (${change}) FROM (${trips(count)})`;
const PENCE = "CASE WHEN currency = 'GBP' THEN fare * 100 ELSE fare END AS fare";
const ONE_NOTE = "CASE WHEN id = 3 THEN 'x' ELSE note END AS note";

test.each([
  [changed(PENCE), 'fare ×100 where currency = GBP · 200 rows · sum +1980%'],
  [
    changed(`${PENCE}, ${ONE_NOTE}`, 1001),
    'fare ×100 where currency = GBP · 200 rows · sum +2000% · 1 more column · 1 key only in new',
  ],
  [changed(ONE_NOTE), 'note differs · 1 row'],
  [changed(ONE_NOTE, 1050), '50 keys only in new where day from 2026-03-01 · not yet loaded in old · 1 column differs'],
  [
    `${trips()} UNION ALL (${trips()} WHERE i % 5 = 1)`,
    'duplicated keys (0 → 200) where currency = EUR · join fan-out',
  ],
  [`SELECT * EXCLUDE (note) FROM (${trips()})`, 'note only in old'],
])('a headline leads with the largest damage: %#', async (next, headline) => {
  expect(tableHeadline(await compareSelects(trips(), next, pinned('id')))).toBe(headline);
});

test('every cause has a brief, and under mask it holds no value', async () => {
  const run = (mask: boolean) => compareSelects(markedRows('old'), markedRows('new'), { ...MARKED, mask });
  const [open, masked] = [await run(false), await run(true)];
  const briefs = ({ columns }) => Object.fromEntries(columns.map(({ name, causes }) => [name, causes[0]?.brief]));
  expect(briefs(open)).toMatchObject({
    bonus: '+7351973',
    signed: 'sign flipped',
    rate: 'rounded to 1 decimal place',
    filled: 'NULL → zqdefault',
    cut: 'cut to 6 characters',
    midnight: 'cut to midnight',
    shifted: '+9,876,543 seconds',
  });
  const lines = (result) => [
    tableHeadline(result),
    result.columns.map(columnLead),
    recurringColumns(Array(3).fill(result)),
  ];
  expect(markersIn(lines(open))).toEqual(expect.arrayContaining(['slice', 'offset', 'factor', 'shift', 'default']));
  expect(markersIn(lines(masked), lines(maskedSavedResult(open)))).toEqual([]);
  expect(masked.columns.map(columnLead)).toContain('off by a fixed factor where office = •••');
});

const cause = (share: number, brief = '×100') => ({ kind: 'constant_factor', brief, share, evidence: '', advice: '' });
const lyon = (share: number, size = 0.1) => ({ column: 'office', value: 'Lyon', share, size, text: '' });

test.each([
  [[], [], 100, ''],
  [[], [lyon(1)], 100, 'where office = Lyon'],
  [[cause(0.8)], [lyon(1)], 100, 'mostly ×100 where office = Lyon'],
  [[cause(0.3)], [], 100, 'partly ×100'],
  [[cause(1)], [lyon(0.7)], 100, '×100, mostly where office = Lyon'],
  [[cause(1)], [lyon(0.4)], 100, '×100'],
  [[cause(1)], [lyon(0.7, 0.6)], 100, '×100'],
  [[cause(1)], [lyon(1)], 1, '×100'],
])('a lead claims no more than is known: %#', (causes, segments, differing_rows, lead) => {
  expect(columnLead(driftingColumn('fee', { causes, segments, differing_rows }))).toBe(lead);
});

test('a result from an earlier release names the kind of its cause', () => {
  expect(columnLead(driftingColumn('fee'))).toBe('constant factor where office = Lyon');
  expect(tableHeadline(JSON.parse(readFileSync('test/fixtures/run-v1/1.json', 'utf8')))).toMatch(/ · \d+ rows?/);
  const masked = tableResult('t', { status: 'FAIL', masked: true, columns: [driftingColumn('fee')] });
  expect(tableHeadline(masked)).not.toContain('sum');
});

test('with no fault to tell, a headline is the findings, or the error', () => {
  const empty = { status: 'WARN', rows: { old: 0, new: 0 }, key: keyResult({ matched: 0 }) } as const;
  expect(tableHeadline(tableResult('t', { sample: 0.1, masked: true }))).toBe('2 columns agree (sampled 10%, masked)');
  for (const rest of [{ status: 'TIMEOUT', error: 'Slow.' } as const, empty])
    expect(tableHeadline(tableResult('t', rest))).toBe(findings(tableResult('t', rest)));
  expect(tableHeadline(tableResult('t', { status: 'ERROR', error: 'No table.\nTry u.' }))).toBe('No table.');
  expect(tableHeadline(tableResult('t', { status: 'ERROR' }))).toBe('no verdict');
});

test('a headline is one printable line', () => {
  for (const table of reportSaying('a\u001b[2J\nb').tables) expect(tableHeadline(table)).not.toMatch(/\p{Cc}/u);
});

const failing = (...columns) => tableResult('t', { status: 'FAIL', columns: [columnResult('id'), ...columns] });
const faulty = (name: string, brief?: string, share = 1) => driftingColumn(name, { causes: [cause(share, brief)] });

test('columns that fail in three tables or more are pointed out, with a cause that all share', () => {
  const results = [
    failing(faulty('fee'), faulty('_loaded_at', '+1 hour'), faulty('twice')),
    failing(faulty('fee', '+5'), faulty('_LOADED_AT', '+1 hour'), faulty('twice')),
    failing(faulty('fee'), faulty('_loaded_at', '+1 hour', 0.9)),
    failing(faulty('_loaded_at', '+1 hour')),
  ];
  expect(recurringColumns(results)).toMatchObject([
    { name: '_loaded_at', tables: 4, lead: 'mostly +1 hour' },
    { name: 'fee', tables: 3, lead: '' },
  ]);
});

test('a column that is pointed out elsewhere is only counted', () => {
  const known = new Set(recurringColumns(Array(3).fill(failing(faulty('_loaded_at'))))[0].faults);
  expect(tableHeadline(failing(faulty('_loaded_at', '×2')), known)).toMatch(/^_loaded_at ×2/);
  const small = columnResult('note', { verdict: 'values', differing_rows: 2 });
  expect(tableHeadline(failing(faulty('_Loaded_At'), small), known)).toBe('note differs · 2 rows · 1 more column');
  expect(tableHeadline(failing(faulty('_loaded_at')), known)).toBe('only _loaded_at · ≈29,700 rows · sum +2.1%');
  expect(tableHeadline({ ...failing(faulty('_loaded_at')), key: keyResult({ only_old: 1 }) }, known)).toBe(
    '1 key only in old · 1 column differs',
  );
});

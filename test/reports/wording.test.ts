import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { judge } from '../../src/comparison/gate.ts';
import { openReport } from '../../src/history/open.ts';
import { Problem } from '../../src/model/errors.ts';
import { wasCompared } from '../../src/model/verdicts.ts';
import { findings } from '../../src/present/display/table-findings.ts';
import { segmentText } from '../../src/present/display/why-and-where.ts';
import { savedFacts } from '../../src/present/saved/facts.ts';
import { maskedSavedResult } from '../../src/present/saved/masked.ts';
import { wordSegment } from '../../src/present/words/segments.ts';
import { wordTable } from '../../src/present/words/table.ts';
import { scratch } from '../support/cli.ts';
import { columnOf, compareSelects, localSides, never, pinned, portable } from '../support/compare.ts';
import { MARKED, markedRows, markersIn } from '../support/markers.ts';
import { columnResult, keyResult, tableResult } from '../support/results.ts';

const WIDE = 'SELECT i AS id, i AS amount, i AS tax, i AS fee, i AS tip FROM range(1000) r(i)';

test.each([
  [false, 'The trimmed sum is off by +99.6%, so outliers are not the cause; 999 of 1,000 shared keys (99.9%) differ.'],
  [true, 'The trimmed sum is off, so outliers are not the cause; 999 of 1,000 shared keys (99.9%) differ.'],
])('with mask %s, a verdict says what it rests on', async (mask, sentence) => {
  const result = await compareSelects(WIDE, WIDE.replace('i AS tax', '2 * i AS tax'), { ...pinned('id'), mask });
  expect(columnOf(result, 'amount').explanation).toBe('The values are equal in all 1,000 shared keys.');
  expect(columnOf(result, 'tax').explanation).toBe(sentence);
});

test('no sentence gives a figure twice', async () => {
  const result = await compareSelects(WIDE, WIDE.replace('i AS tax', '1 + i AS tax'), pinned('id'));
  expect(columnOf(result, 'tax').explanation).toMatch(/; all 1,000 shared keys differ\.$/);
  expect(findings({ ...result, columns: Array(3).fill(columnOf(result, 'tax')) })).toBe('3 columns differ');
  const segment = (place) => wordSegment({ conditions: [{ column: 'day', place }], share: 0.6, size: 0.2 });
  expect(segmentText(segment({ kind: 'days', first: 1, last: 1, oneDay: false }))).toBe(
    '60% on 1970-01-02 (day) (20% of the rows)',
  );
  expect(segmentText(segment({ kind: 'hidden', was: 'range', standIn: '•••' }))).toBe(
    'concentrated in one range of day (60% of the differences in 20% of the rows)',
  );
});

test.each([
  ['TIMEOUT', { timeoutSeconds: 2 }, 'Not finished within 2 s.'],
  ['ERROR', {}, 'Connection reset.'],
])('on %s, the error names the columns that have no verdict yet', async (status, spec, reason) => {
  const sides = await localSides(WIDE.replace('SELECT', 'SELECT 1 AS dropped,'), WIDE);
  const query = (_, { signal }) =>
    new Promise((_, reject) => {
      if (status === 'ERROR') reject(new Problem('connection', 'Connection reset'));
      signal.addEventListener('abort', () => reject(signal.reason));
    });
  const stuck = { ...sides.new, describe: sides.new.describe.bind(sides.new), query };
  const result = await createComparison({ ...sides, new: stuck }, { name: 't', ...pinned('id'), ...spec }).run(never);
  expect(result).toMatchObject({ status, error: `${reason} Still to be settled: id, amount and 3 more.` });
});

test.each([false, true])('with mask %s, whatever stops at max_scan says so in words', async (mask) => {
  const sides = await localSides(WIDE, WIDE.replace('i AS tax', '2 * i AS tax'));
  let bytes = 0;
  const query = (sql, context) => {
    context.onScanned(bytes);
    return sides.new.query(sql, context);
  };
  const drivers = { ...sides, new: { ...portable(sides.new), query } };
  const spec = { name: 't', ...pinned('id'), maxScanBytes: 1000, mask };
  const comparison = createComparison(drivers, spec);
  await comparison.run(never);
  const subject = { column: 'tax' };
  const { rows } = await comparison.rows(subject, never);

  bytes = 5000;
  const words = /^Stopped after scanning .*, past max_scan \(.*\)\. Raise max_scan/;
  const questions = [
    () => comparison.keyCandidates(never),
    () => comparison.checkKey(['fee'], never),
    () => comparison.wholeRow(rows[0].handle, never),
    () => comparison.lookUp(['7'], never),
  ];
  for (const ask of questions) await expect(ask()).rejects.toThrow(words);
  expect((await createComparison(drivers, spec).run(never)).error).toMatch(words);
});

test('keys that match only within the tolerance get a note', () => {
  const facts = savedFacts(tableResult('t', { key: keyResult({ near_keys: 12 }) }));
  expect(wordTable(facts).notes).toEqual([expect.stringMatching(/^12 keys matched .* within the tolerance/)]);
});

const ADDED = ['pattern', 'corner', 'approximate', 'largest_gap_size', 'largest_gap_sampled', 'needs_pinned_key'];

/** Writes a result without the fields that earlier releases lacked, and opens it. */
async function reopened(table) {
  const report = { version: 1, started_at: '2026-01-01T00:00:00Z', sides: { old: 'a', new: 'b' }, tables: [table] };
  const text = JSON.stringify(report, (name, value) => (ADDED.includes(name) ? undefined : value));
  return (await openReport(join(scratch({ 'report.json': text }), 'report.json'))).tables[0];
}

test('an earlier report gets the fields that this release writes, and is masked as a fresh result is', async () => {
  const run = (mask: boolean) => compareSelects(markedRows('old'), markedRows('new'), { ...MARKED, mask });
  const [fresh, masked] = [await run(false), await run(true)];
  for (const field of ['pattern', 'corner', 'largest_gap_size']) expect(JSON.stringify(fresh)).toContain(`"${field}"`);
  const opened = await reopened(fresh);
  expect(opened).toEqual(fresh);

  const shown = maskedSavedResult(opened);
  expect(markersIn(shown)).toEqual([]);
  const words = ({ columns, causes, notes }) => [
    causes,
    notes,
    columns.map((each) => [each.explanation, each.causes, each.segments]),
  ];
  expect(words(shown)).toEqual(words(masked));
});

test('an earlier report says which figures are approximate, and opens with a resolution in it', async () => {
  const side = { nulls: 0, sum: '12', median: '≈3', min: '≈ is text here', distinct: '≈7' };
  const column = columnResult('x', { old: side, new: side, largest_gap: '≈0.5', resolution: '0.01' });
  const opened = await reopened(tableResult('t', { columns: [column] }));
  expect(opened.columns[0]).toMatchObject({
    old: { approximate: ['median', 'distinct'] },
    largest_gap_size: 0.5,
    largest_gap_sampled: true,
  });
  expect(maskedSavedResult(opened).columns[0].old).toEqual({ nulls: 0, distinct: '≈7', approximate: ['distinct'] });
});

test('a table that an earlier run held back for its guessed key still counts as compared', async () => {
  const found = tableResult('t', { key: keyResult({ source: 'guessed' }) });
  const held = judge({ spec: { name: 't' }, blocking: true, waivers: [] }, found);
  const opened = await reopened(held);
  const broken = await reopened({ ...found, status: 'ERROR', error: 'No such table.' });
  expect([held, opened, maskedSavedResult(opened), broken].map(wasCompared)).toEqual([true, true, true, false]);
});

test("the first release's saved result is masked with its counts", async () => {
  const saved = await reopened(JSON.parse(readFileSync('test/fixtures/run-v1/1.json', 'utf8')));
  const counts = ({ columns }) => columns.map(({ name, verdict, differing_rows }) => [name, verdict, differing_rows]);
  const masked = maskedSavedResult(saved);
  expect(counts(masked)).toEqual(counts(saved));
  expect(masked.columns.flatMap(({ examples, old }) => [...examples, old.sum ?? []].flat())).toEqual([]);
});

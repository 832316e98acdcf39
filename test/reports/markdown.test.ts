import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { printable } from '../../src/model/format.ts';
import { renderReport } from '../../src/reports/render.ts';
import {
  columnResult,
  driftingColumn,
  HOSTILE_TEXTS,
  keyResult,
  nightlyReport,
  reportOf,
  reportSaying,
  tableResult,
} from '../support/results.ts';

const GITHUB_LIMIT = 65_536;
const markdown = (...tables) => renderReport(reportOf(...tables), 'md');
const failing = (...columns) => tableResult('t', { status: 'FAIL', columns });
const asGithubShowsIt = (text) =>
  micromark(text, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
const unfolded = (text) => text.replace(/<details>.*?<\/details>/gs, '');
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe('the verdict comes first', () => {
  test.each([
    ['PASS · all 2 tables pass', {}],
    ['FAIL · 1 table differs, 1 blocking', { status: 'FAIL' }],
    ['WARN · 1 table differs, 0 blocking', { status: 'WARN', blocking: false }],
    ['TIMEOUT · 1 table without a verdict', { status: 'TIMEOUT', blocking: true }],
    ['WARN · 1 table without a verdict', { status: 'ERROR', blocking: false }],
  ])('%s', async (verdict, second) => {
    const [firstLine] = (await markdown(tableResult('a'), tableResult('b', second))).split('\n');
    expect(firstLine).toContain(`## ${verdict}`);
  });

  test('a run of no tables is neither a pass nor an error', async () => {
    expect(await markdown()).toMatch(/^## No table needed comparing/);
  });
});

test('a run says everything that its results hold', async () => {
  const text = await renderReport(nightlyReport(), 'md');
  const visible = unfolded(text).replace(/ +/g, ' ');
  for (const part of [
    '| Tier | PASS | WARN | FAIL | TIMEOUT | ERROR |',
    '| 2 | 1 | 0 | 0 | 1 | 1 |',
    '28 queries, 42 rows fetched, 250 GB scanned, 1.25 USD',
    'better, 2.97% → 0.0003%',
    '`fact_invoice` diverges first, upstream of 1 differing table: `fact_month`',
    '**Waiver not needed** for `fee` in `fact_fee`: legacy rounding (ceiling 120, until 2026-03-01)',
    '**Sampled**: only 10% of the keys were compared and counted in `fact_event`',
    '**Filtered**: `day is from 2026-02-01` in `fact_event`',
    '**Masked**',
    'guessed: the first single column that is unique',
    '| keys on this side only | 0 | 2 |',
    'such as `9001`, `NULL`',
    '| `price` | systemic | ≈29,700 | +2.1% | +2% |',
    '(constant factor, in a sample): 100% of differing values are the old value times 1.2. Look for `* 1.2`.',
    'all in office = Lyon',
    '| trimmed sum | `990.00` | `1010.00` | +2% |',
    '| `17` | `10.00` | `12.00` |',
    '(same rows, 100% of the differences): price and fee differ on the same rows.',
    'The column load_id is ignored.',
    'It took over 60 s.',
  ]) {
    expect(visible).toContain(part);
  }
  expect(text.match(/(?<=^### \w+ · `)\w+/gm)).toEqual(['fact_invoice', 'fact_month', 'fact_gone', 'fact_click']);
});

test('columns come worst first, and those that agree are folded away', async () => {
  const verdicts = ['equal', 'cardinality', 'values', 'rounding', 'not_compared', 'missing', 'systemic', 'tails'];
  const text = await markdown(failing(...verdicts.map((verdict) => columnResult(`c_${verdict}`, { verdict }))));
  const order = ['missing', 'systemic', 'tails', 'values', 'not_compared', 'cardinality'];
  expect(unfolded(text.split('### Details')[1]).match(/(?<=^\| `c_)\w+/gm)).toEqual(order);
  expect(unfolded(text)).not.toMatch(/c_equal|c_rounding/);
  expect(text).toMatch(/<summary>2 columns agree<.*rounding: `c_rounding`.*equal: `c_equal`/s);
});

test('a waived difference is marked in the list of tables', async () => {
  const waivers = [{ column: 'c', reason: 'known', ceiling: '5%', expires: '2026-03-01', state: 'applied' }];
  const text = await markdown(tableResult('a'), { ...failing(driftingColumn('c')), status: 'WARN', waivers });
  expect(text).toMatch(
    /\*\*Waiver applied\*\* for `c` in `t`: known.*Waivers: 1 applied.*differs \(waived\) \| `c` systemic/s,
  );
});

test('a note that many columns share is made once', async () => {
  const columns = many(143, (index) => columnResult(`c${index}`, { notes: ['Type changed.'] }));
  const text = await markdown(tableResult('t', { columns }));
  expect(text.match(/.*Type changed.*/g)).toEqual(['- `c0`, `c1`, `c2`, `c3`, `c4` and 138 more: Type changed.']);
});

test.each([
  ['clean keys', {}, 'Both sides have the same 1,000 keys, one row each.'],
  ['even duplicates', { matched: 990, duplicates_old: 10, duplicates_new: 10 }, '| duplicate rows'],
  ['one key swapped for another', { matched: 999, only_old: 1, only_new: 1 }, '| keys on this side only'],
])('the counts for %s', async (_, key, expected) => {
  expect(await markdown(tableResult('t', { key: keyResult(key) }))).toContain(expected);
});

test('phantom rows blame no column', async () => {
  const columns = many(20, (index) => columnResult(`c${index}`, { verdict: 'cardinality' }));
  const text = await markdown({ ...failing(...columns), key: keyResult({ only_new: 398_000, estimated: true }) });
  expect(text).toContain('\n≈398,000 keys only in new.\n');
  expect(text).toContain('<summary>20 columns differ only because rows were added or lost</summary>');
});

test('NULL, empty text and spaces look different', async () => {
  const examples = [null, 'NULL', '', ' ', '\u00a0'].map((old) => ({ key: ['1'], old, new: 'x' }));
  const html = asGithubShowsIt(await markdown(failing(driftingColumn('c', { examples }))));
  const shown = [...html.matchAll(/<code>([^<]*)<\/code><\/td>\n<td><code>x</g)].map(([, value]) => value);
  expect(shown).toEqual(['NULL', "'NULL'", "''", "' '", "'\\u00a0'"]);
});

test('long values are cut around their difference', async () => {
  const [head, tail] = ['a'.repeat(5000), 'z'.repeat(5000)];
  const examples = [{ key: ['1'], old: `${head}OLD${tail}`, new: `${head}NEW${tail}` }];
  expect(await markdown(failing(driftingColumn('c', { examples })))).toMatch(/`…a{30}OLDz+…` \| `…a{30}NEWz+…`/);
});

test('wide characters keep a table in line in a terminal', async () => {
  const text = await markdown(failing(driftingColumn('数量 🚚'), driftingColumn('price')));
  const lines = text
    .split('\n\n')
    .find((block) => block.startsWith('| Column'))
    .split('\n');
  expect(lines).toHaveLength(4);
  expect(new Set(lines.map((line) => stringWidth(line))).size).toBe(1);
});

test.each(HOSTILE_TEXTS)('%j stays text', async (hostile) => {
  const structure = (html) => html.replace(/<\/?code>/g, '').match(/<[^>]*>/g);
  const text = await renderReport(reportSaying(hostile), 'md');
  const html = asGithubShowsIt(text);
  expect(structure(html)).toEqual(structure(asGithubShowsIt(await renderReport(reportSaying('plain'), 'md'))));
  expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}\p{Cs}]/u);
  const name = printable(hostile).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  expect(html).toContain(`<h3>FAIL · <code>${name.replaceAll('"', '&quot;')}</code></h3>`);
});

test('a value notifies nobody and links to no issue', async () => {
  const text = await markdown(tableResult('t', { notes: ['all in owner = @octocat, see #12 :tada:'] }));
  expect(text).toContain('all in owner = `@octocat,` see `#12` `:tada:`');
});

describe('a large report fits a comment and says what it left out', () => {
  const wide = (name, columns) => ({ ...failing(...many(columns, (index) => driftingColumn(`c${index}`))), name });

  test.each([
    ['157 drifting columns', [wide('t', 157)], /Details of 127 columns are not shown/],
    ['2,000 drifting columns', [wide('t', 2000)], /1,800 more not shown/],
    [
      '200 failing tables',
      many(200, (index) => wide(`t${index}`, 12)),
      /`t199`.*Details of 1\d\d tables are not shown/s,
    ],
    ['5,000 passing tables', many(5000, (index) => tableResult(`t${index}`, { sample: 0.5 })), /5,000 sampled/],
    ['enormous names', many(50, (index) => wide(`${'数'.repeat(50_000)}${index}`, 2)), /50 tables differ/],
  ])('%s', async (_, tables, expected) => {
    const text = await markdown(...tables);
    expect(Buffer.byteLength(text)).toBeLessThan(GITHUB_LIMIT);
    expect(text).toContain('Shortened to fit');
    expect(text).toMatch(expected);
    expect(text.split('<details>').length).toBe(text.split('</details>').length);
  });

  test('a report that fits is whole', async () => {
    expect(await markdown(wide('t', 40))).not.toMatch(/Shortened|not shown/);
  });
});

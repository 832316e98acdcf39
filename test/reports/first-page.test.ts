import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { describe, expect, test } from 'vitest';
import { rankedDifferences } from '../../src/model/ranking.ts';
import { wholeReport } from '../../src/model/report.ts';
import { maskedSavedResult } from '../../src/present/saved/masked.ts';
import { wordCause } from '../../src/present/words/causes.ts';
import { renderReport } from '../../src/reports/render.ts';
import { reportOfTable } from '../../src/ui/store/copied-report.ts';
import { columnResult, driftingColumn, keyResult, reportOf, tableResult } from '../support/results.ts';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const table = (name, rest = {}) => tableResult(name, { settings: [], ...rest });
const listed = (tables, skipped = []) => wholeReport(reportOf(), tables, { listed: true, skipped });
const markdown = (tables, skipped = []) => renderReport(listed(tables, skipped), 'md');
const part = (text, title) => text.split(`### ${title}\n\n`)[1].split(/\n\n(?:###|<details>)/)[0];
const ignore = (...columns) => ({ name: 'ignore', columns });

describe('what loosened the check', () => {
  const loosened = async (tables) => part(await markdown(tables), 'What loosened the check');

  test('takes one line for 50 tables with the same setting', async () => {
    const waivers = [{ reason: 'late', owner: 'Ana', ceiling: '5', expires: '2099-01-01', state: 'unused' }];
    const tables = many(50, (index) =>
      table(`t${index}`, { waivers, settings: [ignore('_at', '_by', ...(index < 2 ? ['note'] : []))] }),
    );
    expect((await loosened(tables)).split('\n')).toEqual([
      '- **Waiver not needed** for key counts in all 50 tables: late (owner Ana, ceiling 5, until 2099-01-01)',
      '- **Ignored**: `_at`, `_by` in all 50 tables; `note` in `t0`, `t1`',
    ]);
  });

  test('is nothing only where that is known', async () => {
    expect(await loosened([table('a')])).toBe('- Nothing.');
    expect(await loosened([table('a'), tableResult('b')])).toMatch(/^- \*\*Not recorded\*\*: ignored .* in `b`\./);
  });

  test('survives the masking of a saved result', () => {
    expect(maskedSavedResult(table('a', { settings: [ignore('x')] })).settings).toEqual([ignore('x')]);
  });
});

describe('coverage', () => {
  test('counts and names the columns that were not compared', async () => {
    const columns = [
      columnResult('id'),
      columnResult('gone', { verdict: 'missing', types: { old: 'INT', new: null } }),
      columnResult('blob', { verdict: 'not_compared' }),
    ];
    const tables = [
      table('a', { status: 'FAIL', columns, settings: [ignore('x')] }),
      table('b', { status: 'TIMEOUT' }),
    ];
    expect(part(await markdown(tables), 'Coverage').split(/\n+/)).toEqual([
      'Compared 1 of 2 tables, and 1 of 4 columns in it (1 ignored).',
      '- **1 table without a verdict**: `b`',
      '- **1 column only in old**: `gone` in `a`',
      '- **1 column not compared**: `blob` in `a`',
    ]);
  });

  test('is whole in JSON, HTML and JUnit, and Markdown counts what it cuts', async () => {
    const skipped = many(9000, (index) => ({ name: `legacy_table_${index}`, reason: 'only_old' }));
    const report = listed([table('a')], skipped);
    for (const format of ['json', 'html', 'junit'] as const)
      expect(new Set((await renderReport(report, format)).match(/legacy_table_\d+/g)).size).toBe(9000);
    const text = await renderReport(report, 'md');
    expect(Buffer.byteLength(text)).toBeLessThan(60_000);
    expect(text).toMatch(/Shortened to fit.*Compared 1 of 9,001 tables.*`legacy_table_299` and 8,700 more/s);
  });

  test('of one table that is copied from a saved run counts the others as left out', async () => {
    const saved = listed([table('a'), table('b')], [{ name: 'c', reason: 'only_old' }]);
    const copied = await reportOfTable(saved.tables[0], { sides: saved.sides, saved }, undefined);
    expect(copied).toMatchObject({ started_at: saved.started_at, coverage: { tables: { compared: 1, total: 3 } } });
  });
});

describe('differences', () => {
  const sums = (old, next, sum_gap) => ({ old: { sum: old, nulls: 0 }, new: { sum: next, nulls: 0 }, sum_gap });
  const fee = columnResult('Fee', { verdict: 'values', differing_rows: 3, ...sums('900.00', '899.97', -0.00003) });
  const waivers = [{ column: 'fee', reason: 'known', ceiling: '5', expires: '2099-01-01', state: 'applied' }];
  const deal = columnResult('amount', { verdict: 'tails', ...sums('1000.5', '3001.5', 2) });
  const tables = [
    table('fees', { status: 'WARN', columns: [fee], waivers }),
    table('lost', { status: 'FAIL', key: keyResult({ only_old: 100, uneven: true, duplicates_new: 20 }) }),
    table('deals', { status: 'FAIL', key: keyResult({ only_new: 1 }), columns: [deal] }),
  ];

  test('come largest first, with their rows and effect', async () => {
    const [, , ...rows] = part(await markdown(tables), 'Differences, largest first').split('\n');
    expect(rows.map((row) => row.replace(/ +/g, ' '))).toEqual([
      '| `deals` | keys added | 1 | rows +0.1%, sum of `amount` +2,001 (+200%) | |',
      '| `lost` | keys lost | 100 | rows -10% | |',
      '| `lost` | keys repeated | 20 | rows +2% | |',
      '| `fees` | `Fee` | 3 | sum -0.03 (-0.003%) | waived |',
    ]);
  });

  test('say when unmatched rows are in a sum', async () => {
    const mixed = table('t', { status: 'FAIL', key: keyResult({ only_new: 1 }), columns: [fee] });
    expect(await markdown([mixed])).toContain('sum -0.03 (-0.003%), counting unmatched rows');
  });

  test('hold no sum when masked', () => {
    const masked = rankedDifferences(tables.map((each) => ({ ...each, masked: true })));
    expect(masked.map(({ sum }) => sum)).toEqual([undefined, undefined, undefined, undefined]);
  });
});

test.each(['unit price', 'a`b', '`a` b', '``', 'a | b', ' lead', 'trail ', 'two  spaces', '*a* _b_'])(
  'the name %j comes out whole wherever Markdown shows it',
  async (name) => {
    const cause = wordCause({ kind: 'same_rows', pattern: 'same_rows', share: 1, columns: [name, `${name}2`] });
    const segments = [{ column: name, value: 'x', share: 1, size: 0.1, text: `all in ${name} = x` }];
    const odd = table(name, {
      status: 'FAIL',
      key: keyResult({ columns: [name] }),
      columns: [driftingColumn(name, { segments }), driftingColumn(`${name}2`)],
      causes: [cause],
      notes: [`The guess is [${name}]. Try \`--pin\`.`],
      settings: [ignore(name), { name: 'sql', value: name, side: 'old', columns: [name] }],
      waivers: [{ column: name, reason: 'known', ceiling: '5', expires: '2099-01-01', state: 'exceeded' }],
    });
    const text = await markdown([odd, table('b')], [{ name: `${name}3`, reason: 'only_old' }]);
    const html = micromark(text, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
    const shown = `<code>${name}</code>`;
    for (const expected of [
      `only in old</strong>: <code>${name}3</code>`,
      `Ignored</strong>: ${shown} in ${shown}`,
      `${shown} (old: ${shown})`,
      `Waiver exceeded</strong> for ${shown} in ${shown}:`,
      `<td>${shown}</td>\n<td>${shown}</td>`,
      `<h3>FAIL · ${shown}</h3>`,
      `${shown} and <code>${name}2</code> differ on the same rows`,
      `all in ${shown} = x`,
      `<th>${shown}</th>`,
      `The guess is [${shown}]. Try <code>--pin</code>`,
    ])
      expect(html).toContain(expected);
  },
);

test('a name that is only spaces keeps its length', async () => {
  expect(micromark(await markdown([table('  ')]))).toContain('<h2>PASS · <code>  </code></h2>');
});

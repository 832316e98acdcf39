import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, scratch } from '../support/cli.ts';
import { writeParquet } from '../support/duck.ts';
import {
  columnResult,
  driftingColumn,
  keyResult,
  nightlyReport,
  reportOf,
  reportSaying,
  tableResult,
} from '../support/results.ts';
import { CLI, type TerminalOptions } from '../support/terminal.ts';
import { cellOf, expectFits, expectRestored, explorer } from './support.ts';

function onReport(report: object, options: TerminalOptions = {}, ...args: string[]) {
  return explorer(['report.json', ...args], { cwd: scratch({ 'report.json': JSON.stringify(report) }), ...options });
}

test.each([[[]], [['demo']], [['.', '.']]])(
  'without a terminal, driftscope %j says so and names compare',
  async (args) => {
    const { code, stdout, stderr } = await runCli(args);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(/needs a terminal.*driftscope compare/);
  },
);

test.each([
  [['report.json'], 'not a JSON report'],
  [['a.csv'], 'give two paths'],
  [['a.csv', 'gone.csv'], 'gone.csv'],
  [['--config', 'bad.yml'], 'bad.yml'],
])('driftscope %j cannot start, and says why on the restored screen', async (args, message) => {
  const terminal = explorer(args, {
    cwd: scratch({ 'report.json': '{"version": 1, "tab', 'a.csv': 'id\n1\n', 'bad.yml': 'tabels: 1\n' }),
    columns: 200,
  });
  expect(await terminal.exited).toBe(2);
  expect(terminal.screen).toContain(message);
  expectRestored(terminal);
});

test('it draws under CI, rewrites only the lines that change, and gives the shell its modes back', async () => {
  const command = ['sh', '-c', '"$@"; stty -a', 'sh', process.execPath, CLI] as const;
  const terminal = onReport(nightlyReport(), { command, env: { CI: 'true' } });
  await terminal.waitFor('1 FAIL · 1 ERROR · 1 TIMEOUT · 1 WARN · 3 PASS', 'athena analytics');
  const drawn = terminal.output.length;
  terminal.press('jjj');
  await terminal.waitFor(() => terminal.selected.includes('fact_month'));
  expect(terminal.output.slice(drawn)).not.toMatch(/TABLE|fact_gone|\[2J/);
  terminal.press('q');
  await terminal.exited;
  expectRestored(terminal);
  expect(terminal.screen).toMatch(/ icanon .* echo /s);
});

test('it follows a resize, down to 20x5 and back', async () => {
  const terminal = onReport(nightlyReport());
  await terminal.waitFor('fact_invoice');
  terminal.press('enter');
  const roomy = await terminal.waitFor('ROWS DIFFER');
  terminal.resize(160, 48);
  await terminal.waitFor('LEAD', () => terminal.lines[47].includes('q quit'));
  terminal.resize(20, 5);
  await terminal.waitFor(
    () => terminal.lines[4].includes('? help'),
    () => /^› (price|fee)/.test(terminal.selected),
  );
  terminal.resize(80, 24);
  await terminal.waitFor((screen) => screen === roomy);
});

test.skipIf(process.platform === 'win32')('it takes up a resize that came while it was suspended', async () => {
  const terminal = onReport(nightlyReport(), { command: ['bash', '--norc', '-i', '-s'], columns: 160, rows: 48 });
  terminal.press(`'${process.execPath}' '${CLI}' report.json`, 'enter');
  await terminal.waitFor('╭─ Tables');
  terminal.press('\x1a');
  await terminal.waitFor('Stopped');
  terminal.resize(90, 26);
  terminal.press('fg', 'enter');
  await terminal.waitFor(/^› fact_invoice/m, () => terminal.lines[24].includes('q quit'));
  terminal.press('q');
  await terminal.waitFor(() => terminal.emulator.buffer.active.type === 'normal');
});

test.each([
  [80, 24],
  [160, 48],
  [40, 12],
  [20, 5],
])('at %ix%i, hostile text and a 10 MB cell stay text and within the frame', async (columns, rows) => {
  const report = reportSaying('\u001b[2J\u009b31m\u202e\u0007\r\n数量 🚚 👩‍👩‍👧 '.repeat(12));
  const huge = 'x'.repeat(10_000_000);
  report.tables[0].columns[0].examples.unshift({ key: ['big'], old: `${huge}old`, new: `${huge}new` });
  const terminal = onReport(report, { columns, rows });
  await terminal.waitFor(() => terminal.selected !== '');
  for (const key of ['enter', 'm', 'esc', 'enter', 'G', '?', 'G']) {
    const before = terminal.screen;
    terminal.press(key);
    await terminal.waitFor((screen) => screen !== before);
  }
  terminal.press('q');
  expect(await terminal.exited).toBe(0);
  expectFits(terminal);
  if (rows === 48) expect(terminal.output).toMatch(/old.* …x+.*old/);
});

test('wide characters keep the columns and the statistics in line', async () => {
  const column = columnResult('数量🚚', {
    old: { min: '東京', max: 'zebra', nulls: 0 },
    new: { min: 'Tokyo', max: '🦓', nulls: 0 },
  });
  const terminal = onReport(reportOf(tableResult('t', { columns: [column, columnResult('plain')] })));
  await terminal.waitFor('PASS');
  terminal.press('enter');
  await terminal.waitFor('plain');
  const verdicts = terminal.lines.filter((line) => line.includes('✓ equal'));
  expect(new Set(verdicts.map((line) => cellOf(line, '✓')))).toEqual(new Set([10]));
  terminal.press('enter');
  await terminal.waitFor('東京');
  const table = terminal.lines.filter((line) => /^ (statistic|min|max|nulls) /.test(line));
  expect(table).toHaveLength(4);
  expect(new Set(table.map((line) => cellOf(`${line}$`, '$'))).size).toBe(1);
});

test('NO_COLOR leaves no colour, and the cursor and the differences still show', async () => {
  const colour = /\[(3[0-8]|4[0-8]|9[0-7])(;[\d;]+)?m/;
  const examples = [
    { key: ['1'], old: 'Main St', new: 'Main st' },
    { key: ['2'], old: '', new: null },
  ];
  const report = reportOf(
    tableResult('t', { status: 'FAIL', columns: [columnResult('street', { verdict: 'values', examples })] }),
  );
  for (const NO_COLOR of ['1', '']) {
    const terminal = onReport(report, { env: { NO_COLOR }, rows: 40 });
    await terminal.waitFor(/› t .* ✗ FAIL/);
    terminal.press('enter', 'enter');
    await terminal.waitFor('  old Main St\n  new Main st\n           ^\n', "  old ''\n  new NULL");
    expect(colour.test(terminal.output)).toBe(NO_COLOR === '');
  }
});

test('--mask hides the values in a report that was saved without it', async () => {
  const report = reportOf(tableResult('t', { status: 'FAIL', columns: [driftingColumn('price')], key: keyResult() }));
  const terminal = onReport(report, { rows: 60 }, '--mask');
  await terminal.waitFor('masked');
  terminal.press('enter', 'enter');
  await terminal.waitFor('nulls');
  expect(terminal.output).not.toMatch(/Lyon|12\.00|156\.00/);
});

test('long lists page, filter and show only what diverges', async () => {
  const columns = Array.from({ length: 2000 }, (_, index) =>
    columnResult(`c${index}`, index === 1500 ? { verdict: 'values' } : {}),
  );
  const tables = Array.from({ length: 4999 }, (_, index) => tableResult(`t${index}`));
  const terminal = onReport(reportOf(...tables, tableResult('wide', { status: 'FAIL', columns })));
  await terminal.waitFor('1 of 5,000');
  terminal.press('G', 'up');
  await terminal.waitFor('4,999 of 5,000', () => terminal.selected.includes('t4997'));
  terminal.press('/', 'widx', 'backspace', 'enter', 'enter');
  await terminal.waitFor('1 of 2,000', () => terminal.selected.includes('c1500'));
  terminal.press('s');
  await terminal.waitFor('1,501 of 2,000');
  terminal.press('d');
  expect((await terminal.waitFor('all columns')).match(/^. c\d+/gm)).toEqual(['› c1500']);
});

test('a 10 MB cell in live data is shown around its difference', async () => {
  const cwd = scratch();
  for (const side of ['old', 'new']) {
    await writeParquet(join(cwd, `${side}.parquet`), `SELECT 1 AS id, repeat('x', 10000000) || '${side}' AS body`);
  }
  const terminal = explorer(['old.parquet', 'new.parquet', '--key', 'id'], { cwd });
  await terminal.waitFor('FAIL');
  terminal.press('s', 'enter', 'enter');
  await terminal.waitFor('The rows where body differs');
  terminal.press('enter');
  await terminal.waitFor('✗ body', /x+old/, /x+new/);
  expectFits(terminal);
});

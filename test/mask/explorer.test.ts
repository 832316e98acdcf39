import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, scratch } from '../support/cli.ts';
import { MARKERS, markersIn } from '../support/markers.ts';
import type { TerminalSession } from '../support/terminal.ts';
import { explorer, goTo, openTable } from '../ui/support.ts';
import { configWith, markedProject } from './project.ts';

const SIZE = { columns: 200, rows: 60 };
const COLUMNS = `code id office day dbt_valid_to bonus lone signed price rate whole filled emptied shouted padded cut
  midnight shifted bytes items entries fields`.split(/\s+/);

async function step(terminal: TerminalSession, keys: string[], ...expected: (string | RegExp)[]) {
  terminal.press(...keys);
  return terminal.waitFor(...expected);
}

/** All that was drawn, without the colours that may split a value, and all that was copied. */
function seen({ output }: TerminalSession) {
  const copies = output
    .split(']52;c;')
    .slice(1)
    .map((rest) => Buffer.from(rest.split('\x07')[0], 'base64').toString());
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colours are escape sequences
  return [output.replace(/\x1b\[[\d;]*m/g, ''), ...copies].join('\n');
}

/** From a comparison: its notes, and each column's screen. */
async function readTable(terminal: TerminalSession) {
  await step(terminal, ['m'], '> unmatched keys');
  await step(terminal, ['esc'], 'VERDICT');
  if (terminal.screen.includes('table order')) await step(terminal, ['s'], 'worst first');
  terminal.press('g', 'enter');
  for (const name of COLUMNS) {
    await terminal.waitFor(new RegExp(`> marked > ${name}\\b`), 'nulls');
    terminal.press('right');
  }
  await step(terminal, ['esc'], 'VERDICT');
}

async function tour(...args: string[]) {
  const cwd = await markedProject();
  const terminal = explorer(args, { cwd, ...SIZE });
  await openTable(terminal, 'marked', 'FAIL');
  await step(terminal, ['y'], 'Copied the report');
  await readTable(terminal);
  await step(terminal, ['m', 'enter'], 'ROWS IN OLD');
  await step(terminal, ['esc', 'w'], 'SLICE');
  await step(terminal, ['esc', 'esc', 'K'], 'CANDIDATES', 'unique in new', /\( \)|\(\*\)/);
  await step(terminal, ['esc'], 'VERDICT');

  await goTo(terminal, 'bonus');
  await step(terminal, ['enter', 'y'], 'Copied the statistics');
  await step(terminal, ['enter'], 'The rows where bonus differs (all 100');
  await step(terminal, ['y'], 'Copied the key');
  await step(terminal, ['o'], /Copied SQL|keeps hidden/);
  await step(terminal, ['e', 'enter'], 'Wrote 100 rows');
  await step(terminal, ['enter'], 'columns different');
  await step(terminal, ['y'], 'Copied the values');
  await step(terminal, ['esc', 'f', 'zqkey\\3'], /Find code: \S{7}▏/);
  await step(terminal, ['enter', '8675309003'], /Find id: \S{10}▏/);
  await step(terminal, ['enter'], '1 row in old');
  const where = await step(terminal, ['esc', 'esc', 'w'], 'SLICE');
  const narrowed = await step(terminal, ['enter'], 'esc widen', 'FAIL', '100 matched');
  await step(terminal, ['@'], 'PURPOSE');
  await step(terminal, ['enter', 'y'], 'Copied the statement');
  await step(terminal, ['esc', 'esc', 'esc', 'esc', 'esc', 'esc', 'esc'], 'enter compare');

  await step(terminal, ['L'], 'marked is the first to diverge');
  await step(terminal, ['esc'], 'enter compare');
  await openTable(terminal, 'stopped', 'ERROR');
  await step(terminal, ['esc'], 'enter compare');
  await openTable(terminal, 'refused', 'ERROR');
  await step(terminal, ['esc', 'esc', 'a'], 'FAIL', /ERROR.*ERROR/s);
  return { where, narrowed, all: seen(terminal), exported: readFileSync(join(cwd, 'marked-bonus.csv'), 'utf8') };
}

test('no marker is on a screen, on the clipboard or in an export', async () => {
  const open = await tour();
  expect(markersIn(open.all)).toEqual(Object.keys(MARKERS));
  expect([markersIn(open.where), open.where]).toEqual([
    expect.arrayContaining(['slice', 'date']),
    expect.stringContaining('GAP'),
  ]);
  expect(markersIn(open.exported)).toEqual(['text key', 'integer key', 'offset']);

  const masked = await tour('--mask');
  expect(markersIn(masked)).toEqual([]);
  expect(masked.where).not.toContain('GAP');
  expect(masked.narrowed).toMatch(/> office = •••\d/);
});

async function readReport(terminal: TerminalSession) {
  await terminal.waitFor('Nothing here is live');
  for (const name of ['refused', 'stopped']) {
    await goTo(terminal, name);
    await step(terminal, ['enter'], `> ${name}`, 'ERROR');
    await step(terminal, ['esc'], 'Nothing here is live');
  }
  await goTo(terminal, 'marked');
  await step(terminal, ['enter'], 'VERDICT');
  await readTable(terminal);
  return seen(terminal);
}

test('a report or a run that was saved without masking is masked as it is opened', async () => {
  const cwd = await markedProject();
  const report = JSON.parse((await runCli(['run', '--format', 'json'], { cwd })).stdout);
  for (const table of report.tables) {
    table.notes.push('office=zqoffice/a.csv was left out.');
    table.filters.push('office = zqoffice');
    // As the first release wrote them.
    table.causes = table.causes.map(({ side, columns, ...cause }) => cause);
  }
  writeFileSync(join(cwd, 'report.json'), JSON.stringify(report));
  // The first release left sums and the constants of causes in what it masked.
  const tables = report.tables.map((table) => ({ ...table, masked: true }));
  writeFileSync(join(cwd, 'half-masked.json'), JSON.stringify({ ...report, tables }));
  const markersOn = async (...args: string[]) => markersIn(await readReport(explorer(args, { cwd, ...SIZE })));

  expect(await markersOn('report.json')).toEqual(Object.keys(MARKERS));
  expect(await markersOn('report.json', '--mask')).toEqual([]);
  expect(await markersOn('half-masked.json', '--mask')).toEqual([]);
  writeFileSync(join(cwd, 'driftscope.yml'), configWith('maks: true'));
  expect(await markersOn('report.json')).toEqual([]);
  writeFileSync(join(cwd, 'driftscope.yml'), configWith('mask: true'));
  expect(await markersOn('report.json')).toEqual([]);
  const elsewhere = scratch({ 'report.json': JSON.stringify(report) });
  expect(await markersOn(join(elsewhere, 'report.json'))).toEqual([]);

  const terminal = explorer([], { cwd, ...SIZE });
  await terminal.waitFor('enter compare');
  await step(terminal, ['h'], 'STARTED', 'FAIL');
  terminal.press('enter');
  expect(markersIn(await readReport(terminal))).toEqual([]);
});

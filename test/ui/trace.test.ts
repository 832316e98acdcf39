// From a drifting column of the demo to the line of SQL and its fix, in a real terminal.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, scratch } from '../support/cli.ts';
import { copied, expectFits, explorer, goTo, openTable } from './support.ts';

async function onDemo() {
  const cwd = join(scratch(), 'demo');
  await runCli(['demo', '--dir', cwd, '--no-ui']);
  const path = join(cwd, 'dbt/target/manifest.json');
  const manifest = readFileSync(path, 'utf8');
  const compile = (sql: string) => writeFileSync(path, manifest.replaceAll('date_sub(submitted_at, 7)', sql));
  return { terminal: explorer([], { cwd }), compile, path };
}

test('a column leads to its root and the step, and the SQL fails until it is fixed', async () => {
  const { terminal, compile } = await onDemo();
  await openTable(terminal, 'fact_user_month', 'L trace column');
  await terminal.waitFor('FAIL');
  terminal.press('L');
  await terminal.waitFor('lineage of column reviewed_revenue', '›◆ int_feedback_window', 'in step windows');
  terminal.press('enter');
  const step = await terminal.waitFor(
    '> inside int_feedback_window',
    '✗ windows',
    "date_add('day', -7, submitted_at)",
    'date_sub(submitted_at, 7)',
    /Examples.*\n.* → /,
  );
  expect(step).not.toMatch(/↓ \d+ more/);
  terminal.press('y');
  await terminal.waitFor('Copied the place');
  if (process.platform === 'linux') expect(copied(terminal)).toBe('models/int_feedback_window.sql:25');

  terminal.press('t');
  await terminal.waitFor('> try int_feedback_window', 'Compiled SQL, not the built table', 'FAIL');
  compile('submitted_at - interval 7 day');
  terminal.press('r');
  await terminal.waitFor('Compiled SQL, not the built table', 'PASS');
  expectFits(terminal);
});

test("what is tried is never taken for the table's result, and cannot change the config", async () => {
  const { terminal, compile } = await onDemo();
  await goTo(terminal, 'int_feedback_window');
  terminal.press('L');
  await terminal.waitFor('›◆ int_feedback_window', 'in step windows');
  terminal.press('t');
  await terminal.waitFor('> try ', 'FAIL');
  terminal.press('K', 'W', 'u', 'L', '@');
  expect(await terminal.waitFor('PURPOSE')).toMatch(/> try int_feedback_window > [^>]*\n/);

  compile('submitted_at - interval 7 day');
  terminal.press('esc', 'esc', 't');
  await terminal.waitFor('> try ', 'PASS');
  terminal.press('esc', 'esc');
  await terminal.waitFor('enter compare', 'filter: int_feedback_window');
  expect(terminal.selected).toContain('FAIL');
  terminal.press('enter');
  expect(await terminal.waitFor(/PASS|FAIL/, 'matched')).toContain('FAIL');
});

test('a manifest that cannot be read, or SQL that does not run, is named and can be tried again', async () => {
  const { terminal, compile, path } = await onDemo();
  await goTo(terminal, 'int_feedback_window');
  terminal.press('L');
  await terminal.waitFor('›◆ int_feedback_window', 'in step windows');
  writeFileSync(path, '{');
  terminal.press('t');
  await terminal.waitFor('> try ', 'manifest.json', 'r retry');
  compile('no_such_column');
  terminal.press('r');
  await terminal.waitFor('ERROR', 'no_such_column');
  compile('submitted_at - interval 7 day');
  terminal.press('r');
  await terminal.waitFor('PASS');
});

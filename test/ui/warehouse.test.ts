import { copyFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { expectRestored, explorer, onWarehouse, openTable, shop } from './support.ts';

let cwd: string;
beforeAll(async () => {
  cwd = await shop();
});

test('a cold warehouse is shown as starting, leaving cancels, and the cost is counted', async () => {
  const { terminal, tell, withdraw, journal } = onWarehouse(cwd);
  tell('hold');
  await openTable(terminal, 'orders', 'new is starting');
  expect(terminal.screen).toMatch(/price +· pending/);
  terminal.press('esc', '@');
  await terminal.waitFor(/new .* cancelled/, (screen) => !screen.includes('running'));
  expect(journal('cancelled')).toBe(journal('held'));

  terminal.press('esc', 'enter');
  await terminal.waitFor('new is starting');
  terminal.press('j', 'j', 'j', 's', 'j');
  await terminal.waitFor('table order', () => terminal.selected.includes('line'));
  const line = terminal.lines.indexOf(terminal.selected);
  withdraw('hold');
  const screen = await terminal.waitFor('FAIL');
  expect(terminal.lines[line]).toMatch(/^› line +✓ equal/);
  expect(screen).toContain('s worst first');
  const answered = journal('sent') - journal('cancelled');
  expect(screen).toContain(`${answered * 10} GB scanned, ${(answered * 0.05).toFixed(2)} USD`);
});

test('an error appears in place, and r tries again', async () => {
  const { terminal, tell, withdraw } = onWarehouse(cwd);
  const failsThenWorks = async (keys: string[], success: string) => {
    tell('fail');
    terminal.press(...keys);
    await terminal.waitFor('The sign-in has expired.', 'r retry');
    withdraw('fail');
    terminal.press('r');
    await terminal.waitFor(success);
  };
  await failsThenWorks([], 'enter compare');
  await failsThenWorks(['/', 'orders', 'enter', 'enter'], 'FAIL');
  await failsThenWorks(['s', 'w'], 'SLICE');
});

test.each([
  ['q', 0],
  ['ctrl+c', 130],
  ['SIGINT', 130],
  ['SIGTERM', 130],
  ['SIGHUP', 130],
  ['a crash', 2],
])('%s waits for the queries to be cancelled and restores the terminal', async (way, status) => {
  const { terminal, tell, journal } = onWarehouse(cwd);
  tell('hold');
  await openTable(terminal, 'orders', 'new is starting');
  if (way === 'a crash') tell('crash');
  else if (way.startsWith('SIG')) terminal.signal(way);
  else terminal.press(way);
  expect(await terminal.exited).toBe(status);
  expect(journal('cancelled')).toBeGreaterThan(0);
  expect(journal('cancelled')).toBe(journal('held'));
  expectRestored(terminal);
  if (way === 'a crash') expect(terminal.screen.trim()).toBe('driftscope: Something broke.');
});

test('the board goes on while a table is open, and a watch ends on its budget or when the tables pass', async () => {
  const own = await shop();
  const { terminal, tell, withdraw } = onWarehouse(own);
  tell('hold', 'phantoms');
  await terminal.waitFor('a run all');
  terminal.press('a');
  await terminal.waitFor(
    '1 FAIL · 1 PASS · 1 without a verdict',
    /orders .* FAIL.*\n.*phantoms .* running .* new is starting.*\n.*clean .* PASS/,
  );
  terminal.press('enter', 'enter', 'w');
  await terminal.waitFor('all tables > orders > price > where', 'SLICE');
  withdraw('hold');
  terminal.press('esc', 'esc', 'esc');
  await terminal.waitFor('1 FAIL · 1 WARN · 1 PASS', 'w watch');

  terminal.press('w', '0.1', 'enter', '1GB', 'enter');
  await terminal.waitFor('another round would pass the scan budget', 'w watch');
  terminal.press('w', '0.1', 'enter', '1PB', 'enter');
  await terminal.waitFor(/Watching: round [2-9]/, / of 1 PB/);
  for (const table of ['orders', 'phantoms']) {
    copyFileSync(join(own, 'old', `${table}.parquet`), join(own, 'new', 'next'));
    renameSync(join(own, 'new', 'next'), join(own, 'new', `${table}.parquet`));
  }
  await terminal.waitFor('nothing is left to fix', '3 PASS', /orders .*█.*· +fixed/);
  terminal.press('q');
  await terminal.exited;

  // The runs were saved, and open with both sides gone.
  for (const side of ['old', 'new']) rmSync(join(own, side), { recursive: true });
  const later = explorer([], { cwd: own });
  await later.waitFor('r retry');
  later.press('h');
  await later.waitFor('1 FAIL · 1 WARN · 1 PASS');
  later.press('G', 'enter');
  await later.waitFor('Nothing here is live');
  later.press('enter', 'enter');
  expect(await later.waitFor('constant factor')).not.toContain('w where');
});

test('one tier runs alone, and the tables then show their verdicts and trend', async () => {
  const terminal = explorer([], { cwd: await shop() });
  await terminal.waitFor('t run tier');
  terminal.press('t', 'j', 'enter');
  expect(await terminal.waitFor('tier 2', '1 WARN', 'r rerun')).not.toContain('orders');
  terminal.press('r');
  await terminal.waitFor('TREND', 'r rerun');
  terminal.press('esc');
  await terminal.waitFor(/phantoms .* WARN +1,997 +██/, /orders +-/, 'tier 1 · key id (pinned)');
});

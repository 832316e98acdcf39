import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runSql } from '../support/duck.ts';
import { explorer, goTo, onWarehouse, openTable, shop } from './support.ts';

test("a column's rows go to Parquet or CSV, and a filter narrows them", async () => {
  const cwd = await shop();
  const terminal = explorer(['--env', 'local', '--exact'], { cwd });
  await openTable(terminal, 'orders');
  await goTo(terminal, 'price');
  terminal.press('enter', 'enter');
  await terminal.waitFor('The rows where price differs (all 400');
  terminal.press('e', 'all.parquet', 'enter');
  await terminal.waitFor('Wrote 400 rows to');
  expect(await runSql(`SELECT count(DISTINCT id), sum("rows (old)") FROM '${cwd}/all.parquet'`)).toEqual([
    ['400', '400'],
  ]);

  await goTo(terminal, '2026-01-05');
  terminal.press('e', 'day.csv', 'enter');
  await terminal.waitFor('Wrote 7 rows of 400');

  await goTo(terminal, '1999');
  terminal.press('e', 'enter');
  await terminal.waitFor('Wrote 1 row of 400');
  expect(readFileSync(join(cwd, 'orders-price.csv'), 'utf8')).toMatch(/\n1999,159(\.0)?,198\.75,39\.75,1,1\n$/);
});

test('an export shows that it runs, and Esc cancels it and leaves no file', async () => {
  const cwd = await shop();
  const { terminal, tell, journal } = onWarehouse(cwd);
  await openTable(terminal, 'phantoms');
  terminal.press('m', 'j', 'enter');
  await terminal.waitFor('The keys only in new (all 50)');
  const before = readdirSync(cwd);
  tell('hold');
  terminal.press('e', 'enter');
  await terminal.waitFor('Exporting: 0 rows so far', 'esc cancel export', () => journal('held') > 0);
  terminal.press('esc');
  await terminal.waitFor('The export was cancelled', 'The keys only in new', 'e export');
  expect([journal('cancelled'), readdirSync(cwd)]).toEqual([journal('held'), before]);
});

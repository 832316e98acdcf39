import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { runCli, scratch } from '../support/cli.ts';
import { expectFits, explorer, goTo, openTable } from './support.ts';

async function messy() {
  const dir = scratch();
  await runCli(['demo', '--messy', '--dir', dir, '--no-ui']);
  const cwd = join(dir, 'messy');
  return { cwd, config: () => parse(readFileSync(join(cwd, 'driftscope.yml'), 'utf8')) };
}

test('a suggestion is accepted for one table or for all, the table is compared again, and Ctrl+S shows the change', async () => {
  const { cwd, config } = await messy();
  const terminal = explorer([], { cwd });
  await openTable(terminal, 'dim_product', 'FAIL');
  await terminal.waitFor('u suggest');
  terminal.press('u');
  await terminal.waitFor(/tags +unordered +175 rows → 1/);
  await goTo(terminal, 'tags');
  terminal.press('enter');
  await goTo(terminal, '_loaded_at');
  terminal.press('a');
  await terminal.waitFor(/✓ +_loaded_at/);
  terminal.press('esc');
  await terminal.waitFor('esc back and rerun');
  terminal.press('esc');
  await terminal.waitFor(/tags +.*values +1\b/, 'Ignored: _loaded_at');

  terminal.press('ctrl+s');
  await terminal.waitFor('compare: unordered', 'ignore: [_loaded_at]', 'enter write');
  terminal.press('enter');
  await terminal.waitFor('Saved');
  expect(config()).toMatchObject({
    defaults: { ignore: ['_loaded_at'] },
    tables: { dim_product: { columns: { tags: { compare: 'unordered' } } } },
  });
  expectFits(terminal);
});

test('from a red board, one key takes the changes of form and pairs the renamed tables; discarding undoes it', async () => {
  const { cwd, config } = await messy();
  const terminal = explorer([], { cwd, columns: 160, rows: 48 });
  await terminal.waitFor('a run all');
  terminal.press('a');
  await terminal.waitFor('5 FAIL', 'u suggest');
  terminal.press('u');
  await terminal.waitFor('legacy_{name}', 'Only the old side has dim_campaign', 'A accept all');
  terminal.press('A');
  await terminal.waitFor('esc back and rerun');
  await goTo(terminal, 'until');
  terminal.press('enter', 'esc');
  await terminal.waitFor((screen) => !screen.includes('filter: until'));
  terminal.press('esc');
  await terminal.waitFor('5 FAIL', '2 PASS', /fct_page_view.* 7 /, 'r rerun');

  terminal.press('ctrl+s');
  await terminal.waitFor('n discard');
  terminal.press('n', 'r');
  await terminal.waitFor('5 FAIL', (screen) => !screen.includes('PASS'), 'r rerun');
  expect(config().tables).toBeUndefined();
  expectFits(terminal);
});

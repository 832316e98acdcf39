import { expect, test } from 'vitest';
import { csv, gateProject } from '../support/gate.ts';
import { explorer, goTo, openTable } from './support.ts';

const KEY = 'composite_key: [id]';
const amounts = (amount: (exact: number) => string) =>
  `id,amount\n${Array.from({ length: 100 }, (_, id) => `${id},${amount(10.003 + id)}\n`).join('')}`;

function roundedToCents() {
  const project = gateProject({ orders: [KEY, amounts((exact) => exact.toFixed(2))] });
  project.write(
    'old/orders.csv',
    amounts((exact) => exact.toFixed(3)),
  );
  return project;
}

test('a waiver made as the explorer suggests is WARN on every screen, and does not cover a larger gap', async () => {
  const project = roundedToCents();
  const terminal = explorer([], { cwd: project.cwd });
  await terminal.waitFor('a run all');
  terminal.press('a');
  await terminal.waitFor('1 FAIL', 'r rerun');
  terminal.press('enter', 'W', 'cents', 'enter', 'enter');
  await terminal.waitFor(/Most that a row may be off.*0\.005/);
  terminal.press('enter', 'enter', 'finance', 'enter');
  await terminal.waitFor('max_gap: 0.005', 'owner: finance', 'enter write');
  terminal.press('enter');
  await terminal.waitFor('! WARN', 'Waiver applied for amount');
  terminal.press('esc');
  await terminal.waitFor('1 WARN');
  terminal.press('esc');
  await terminal.waitFor('enter compare', /orders .*! WARN/);

  expect(await project.run()).toMatchObject({ code: 0, statuses: { orders: 'WARN' } });
  project.write(
    'new/orders.csv',
    amounts((exact) => (exact * 100).toFixed(2)),
  );
  expect((await project.run()).code).toBe(1);

  await openTable(terminal, 'orders', 'WARN');
  terminal.press('r');
  await terminal.waitFor('✗ FAIL', 'Waiver exceeded');
  terminal.press('s', 'W', 'now in cents', 'enter', 'enter', 'enter', 'enter', 'enter');
  await terminal.waitFor('enter write');
  terminal.press('enter');
  await terminal.waitFor('! WARN');
  expect(project.read('driftscope.yml').match(/max_gap: [\d.]+/g)).toEqual(['max_gap: 20000']);
});

test('under --mask the gap is asked for, with no suggestion', async () => {
  const terminal = explorer(['--mask'], { cwd: roundedToCents().cwd });
  await openTable(terminal, 'orders');
  terminal.press('s', 'W', 'cents', 'enter', 'enter', 'enter');
  await terminal.waitFor('It must be a number, or "any".');
  terminal.press('0.01', 'enter', 'enter', 'enter');
  await terminal.waitFor('max_gap: 0.01', 'enter write');
  terminal.press('enter');
  await terminal.waitFor('! WARN');
});

test('the list takes no pass from a run under other settings, and says when there were no rows', async () => {
  const project = gateProject({ orders: [KEY, csv(1)], empty: [`${KEY}, where: id < 0`] });
  await project.run();
  await project.run(['--ignore', 'amount']);
  const terminal = explorer([], { cwd: project.cwd });
  await terminal.waitFor(/orders .*FAIL/, /empty .*WARN .*no rows/);
  await goTo(terminal, 'empty');
  terminal.press('enter');
  expect(await terminal.waitFor('> empty', /WARN +no rows on either side/)).not.toMatch(/agree|equal/);
});

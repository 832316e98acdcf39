import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { compare } from '../../src/index.ts';
import { runCli, scratch } from '../support/cli.ts';
import { jsonCli } from '../support/gate.ts';

const HEAD = `version: 1
environments:
  local:
    old: { type: files, path: old, functions: functions.sql }
    new: { type: files, path: new }
tables:
`;

const QUERY = `    query:
      old: |
        -- Two years, one table each.
        SELECT id, euros(cents) AS amount FROM orders_2025
        UNION ALL SELECT id, euros(cents) FROM orders_2026;
`;

const project = (table = `  orders:\n    composite_key: [id]\n${QUERY}`, files = {}) =>
  scratch({
    'driftscope.yml': HEAD + table,
    'functions.sql': 'CREATE MACRO euros(cents) AS cents // 100',
    'old/orders_2025.csv': 'id,cents\n1,100\n2,200\n',
    'old/orders_2026.csv': 'id,cents\n3,300\n',
    'new/orders.csv': 'id,amount\n1,1\n2,2\n3,3\n',
    ...files,
  });

it('runs a table whose old side is only a query, and counts it as on both sides', async () => {
  const { code, stdout } = await runCli(['run', '--format', 'json'], { cwd: project() });
  const { tables, coverage } = JSON.parse(stdout);
  expect(code).toBe(0);
  expect(tables[0].settings).toEqual([{ name: 'query', side: 'old', value: expect.stringContaining('UNION ALL') }]);
  expect(coverage.skipped.map(({ name }) => name)).toEqual(['orders_2025', 'orders_2026']);
});

it.each(['md', 'html', 'junit'])('names the query in %s, cut short', async (format) => {
  const { stdout } = await runCli(['run', '--format', format, '--mask'], { cwd: project() });
  expect(stdout).toMatch(/A query in place of the table.*orders.*old: .*-- Two years, one table each\. SELECT id.*…/);
  expect(stdout).not.toContain('orders_2026;');
});

it('shows no variable that a query holds', async () => {
  const table = (sql) => `  orders:\n    composite_key: [id]\n    query: { old: "${sql}" }\n`;
  const env = { TENANT: 'hunter2' };
  const sound = project(table(`SELECT id, cents AS amount FROM orders_2025 WHERE length('\${TENANT}') = 7`));
  const broken = project(table(`SELECT id, cents AS amount FROM orders_2025 WHERE id = '\${TENANT}'::INT`));
  expect((await jsonCli(['run'], { cwd: sound, env })).tables.orders.rows.old).toBe(2);
  for (const [cwd, ...args] of [
    [sound, 'run', '--format', 'json'],
    [sound, 'run', '--dry-run'],
    [broken, 'run'],
  ]) {
    const { stdout, stderr } = await runCli(args, { cwd, env });
    expect(stdout + stderr).toContain(`'\${TENANT}'`);
    expect(stdout + stderr).not.toContain('hunter2');
  }
  const saved = readdirSync(join(broken, '.driftscope'), { recursive: true, withFileTypes: true });
  const texts = saved.flatMap((file) => (file.isFile() ? readFileSync(join(file.parentPath, file.name), 'utf8') : []));
  expect(texts.join()).toContain('TENANT');
  expect(texts.join()).not.toContain('hunter2');
  const unset = await runCli(['run'], { cwd: sound });
  expect(unset.stderr).toMatch(/line 9: tables.orders.query.old needs the environment variable TENANT/);
});

it.each([
  ['    names: { old: a }\n    query: FROM a\n', /line 8: names.old has no effect, since the old side is a query/],
  ['    query: { olde: FROM a }\n', /line 8: .*olde.*old/],
  ['    query: ""\n', /line 8: .*query/],
  ['    query:\n      new: DROP TABLE a\n', /The new side's query, at line 9 of the config, has DROP where/],
])('refuses %j with its line', async (settings, message) => {
  const { code, stderr } = await runCli(['compare', '--table', 'orders'], { cwd: project(`  orders:\n${settings}`) });
  expect(stderr).toMatch(message);
  expect(code).toBe(2);
});

it('has doctor check the query in place of the table', async () => {
  expect((await runCli(['doctor'], { cwd: project() })).stdout).toMatch(/orders.*readable on both sides/);
  const table =
    '  orders:\n    composite_key: [id]\n    query: { old: SELECT cents FROM orders_2025, new: CALL x() }\n';
  const { code, stdout } = await runCli(['doctor'], { cwd: project(table) });
  expect(stdout).toMatch(/old side.*There is no column "id"/);
  expect(stdout).toMatch(/new side.*has CALL/);
  expect(code).toBe(2);
});

it('prints the query in a dry run, and under --mask no path', async () => {
  const plain = await runCli(['run', '--dry-run'], { cwd: project() });
  expect(plain.stdout).toMatch(/orders_2026\.csv.*UNION ALL SELECT id, euros\(cents\) FROM orders_2026/s);
  const masked = await runCli(['run', '--dry-run', '--mask'], { cwd: project() });
  expect(masked.stdout).toContain('euros(cents) FROM orders_2026)');
  expect(masked.stdout).not.toContain('.csv');
});

it('forgets a pass when the query or its functions change, but not when they move', async () => {
  const cwd = project();
  const edit = (file, from, to) =>
    writeFileSync(join(cwd, file), readFileSync(join(cwd, file), 'utf8').replace(from, to));
  const rerun = async () => Object.keys((await jsonCli(['run', '--failed'], { cwd })).tables).length;
  await runCli(['run'], { cwd });
  edit('driftscope.yml', 'tables:', '\n\ntables:');
  expect(await rerun()).toBe(0);
  edit('driftscope.yml', 'orders_2026', 'orders_2026 WHERE true');
  expect(await rerun()).toBe(1);
  edit('functions.sql', '100', '(50 + 50)');
  expect(await rerun()).toBe(1);
});

it("suggests from the query's columns, and saves round it", async () => {
  const cwd = project(`  orders:\n${QUERY}`, { 'new/orders.csv': 'id,Amount_\n1,1\n2,2\n3,3\n' });
  await runCli(['suggest', '--write'], { cwd });
  expect(readFileSync(join(cwd, 'driftscope.yml'), 'utf8')).toContain(QUERY);
  expect((await jsonCli(['run'], { cwd })).statuses).toEqual({ orders: 'PASS' });
});

it('takes a query in the library, where two need no table', async () => {
  const folder = project();
  const sides = { old: join(folder, 'old'), new: join(folder, 'new'), key: ['id'] };
  const old = 'SELECT id, cents // 100 AS amount FROM orders_2025';
  expect(await compare({ ...sides, table: 'orders', query: { old } })).toMatchObject({ key: { only_new: 1 } });
  const query = { old, new: 'FROM orders WHERE id < 3' };
  expect(await compare({ ...sides, query })).toMatchObject({ name: 'query', status: 'PASS' });
  await expect(compare({ ...sides, query, names: { new: 'a' } })).rejects.toThrow('names.new has no effect');
});

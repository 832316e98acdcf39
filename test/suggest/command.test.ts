import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { manifestJson, model } from '../dbt/manifests.ts';
import { runCli, scratch } from '../support/cli.ts';
import { writeParquet } from '../support/duck.ts';

const SIDES = `version: 1
environments:
  local:
    old: { type: files, path: old }
    new: { type: files, path: new }
`;

/** `tables` are SELECT lists over 200 rows, by file. */
async function project(tables: Record<string, string>, config = SIDES) {
  const cwd = scratch({ 'driftscope.yml': config });
  for (const [name, list] of Object.entries(tables))
    await writeParquet(join(cwd, `${name}.parquet`), `SELECT ${list} FROM range(200) r(i)`);
  return {
    cli: (...args: string[]) => runCli(args, { cwd }),
    json: async (...args: string[]) => JSON.parse((await runCli([...args, '--format', 'json'], { cwd })).stdout),
    text: () => readFileSync(join(cwd, 'driftscope.yml'), 'utf8'),
  };
}

const statuses = ({ tables }) => Object.fromEntries(tables.map(({ name, status }) => [name, status]));
const rows = (salt: string) => `i AS id, md5('${salt}' || i) AS note`;

test('the walk of the getting-started guide leaves four faults', async () => {
  const dir = scratch();
  await runCli(['demo', '--messy', '--dir', dir, '--no-ui']);
  const cli = (...args: string[]) => runCli(args, { cwd: join(dir, 'messy') });
  const { stdout } = await cli('suggest');
  expect(stdout).toMatch(/tags +\| unordered +\| 175 rows → 1/);
  expect(stdout).toMatch(/all tables +\| `_loaded_at` +\| ignore/);
  expect(stdout).toContain('207 one-sided keys → 7 that lateness does not explain');
  expect(stdout).toContain('`dim_campaign`: only the old side has it');
  expect((await cli('run')).code).toBe(2);

  await cli('suggest', '--write', '--accept', 'caseless,until');
  const { tables } = JSON.parse((await cli('run', '--until', 'common', '--format', 'json')).stdout);
  const left = tables.flatMap(({ name, key, columns }) => [
    ...(key.only_old ? [[name, key.only_old]] : []),
    ...columns
      .filter((column) => column.differing_rows)
      .map((column) => [`${name}.${column.name}`, column.differing_rows]),
  ]);
  expect(Object.fromEntries(left)).toEqual({
    'dim_product.tags': 1,
    'fct_order.customer_sk': 313,
    'fct_payment.fee': 1200,
    fct_page_view: 7,
  });
  expect(tables.filter(({ status }) => status === 'PASS')).toHaveLength(3);
});

test('a prefix on every table becomes one pattern, and comments stay', async () => {
  const { cli, json, text } = await project(
    { 'old/legacy_a': rows('a'), 'new/a': rows('a'), 'old/legacy_b': rows('b'), 'new/b': rows('b') },
    `# mine\n${SIDES}`,
  );
  await cli('suggest', '--write');
  expect(parse(text())).toMatchObject({ defaults: { names: { old: 'legacy_{name}' } } });
  expect(parse(text()).tables).toEqual({ a: { composite_key: ['id'] }, b: { composite_key: ['id'] } });
  expect(text()).toContain('# mine');
  expect(statuses(await json('run'))).toEqual({ a: 'PASS', b: 'PASS' });
});

test('old and new tables side by side are paired by the pattern, and never with themselves', async () => {
  const config = `${SIDES.replace('path: new', 'path: old')}defaults: { names: { old: "legacy_{name}" } }\n`;
  const { json } = await project({ 'old/legacy_a': rows('a'), 'old/a': rows('other'), 'old/b': rows('b') }, config);
  expect(statuses(await json('compare', 'old', 'old', '--key', 'id'))).toEqual({ a: 'FAIL', b: 'ERROR' });
});

test('tables with the same columns and other rows are not paired', async () => {
  const { json } = await project({ 'old/cats': rows('a'), 'new/dogs': rows('b') });
  expect(await json('suggest')).toMatchObject({ suggestions: [], unpaired: { old: ['cats'], new: ['dogs'] } });
});

test('a configured table and its key keep their names', async () => {
  const { cli, json, text } = await project(
    { 'old/orders': 'i AS orderId', 'new/orders_v2': 'i AS order_id', 'old/legacy_x': rows('x'), 'new/x': rows('x') },
    `${SIDES}tables:\n  orders: { tier: 2, composite_key: [orderId] }\n`,
  );
  await cli('suggest', '--write');
  expect(parse(text()).tables).toEqual({
    orders: {
      tier: 2,
      composite_key: ['orderId'],
      names: { new: 'orders_v2' },
      columns: { orderId: { names: { new: 'order_id' } } },
    },
  });
  expect(statuses(await json('run'))).toEqual({ orders: 'PASS' });
});

test('a dropped and an added column that agree by chance are not paired', async () => {
  const { json } = await project({
    'old/t': 'i AS id, i = 3 AS is_deleted, 0 AS fee, i % 17 AS a',
    'new/t': 'i AS id, i = 4 AS is_test, 0 AS tip, i % 17 AS b, i % 17 AS c',
  });
  const { suggestions, left } = await json('suggest');
  expect(suggestions.map(({ kinds }) => kinds)).toEqual([['keys']]);
  expect(left).toHaveLength(7);
});

test('a rule goes in the defaults only if no other column would be loosened', async () => {
  const tags = (list: string) => `i AS id, ${list} AS tags`;
  const [before, after] = [tags('[i, -1]'), tags('[-1, i]')];
  const { cli, text } = await project({
    'old/a': before,
    'new/a': after,
    'old/b': before,
    'new/b': after,
    'old/c': before,
    'new/c': before,
  });
  await cli('suggest', '--write');
  const { defaults, tables } = parse(text());
  expect([defaults, tables.a.columns, tables.c.columns]).toEqual([
    undefined,
    { tags: { compare: 'unordered' } },
    undefined,
  ]);
});

test('what may be a fault is saved only when it is accepted', async () => {
  const { cli, json, text } = await project({
    'old/t': "i AS id, 'a' || i AS email, TIMESTAMP '2026-01-01' + to_milliseconds(i * 1007) AS at",
    'new/t':
      "i AS id, ['A', ' a', 'b'][1 + (i % 2) + (i = 9)::INT] || i AS email, TIMESTAMP '2026-01-01' + to_seconds(i * 1007 // 1000) AS at",
  });
  const { suggestions } = await json('suggest', '--write');
  expect(suggestions.map(({ kinds, saved, evidence }) => [kinds[0], saved, evidence])).toEqual([
    ['caseless', false, '200 rows → 100'],
    ['trimmed', false, '100 rows → 1'],
    ['time_gap', false, '199 rows → 0'],
    ['keys', true, 'unique on both sides'],
  ]);
  expect(parse(text()).tables.t.columns).toBeUndefined();
  await cli('suggest', '--write', '--accept', 'caseless,trimmed');
  expect(parse(text()).tables.t.columns).toEqual({ email: { compare: ['caseless', 'trimmed'] } });
});

test('under mask it finds the same, and shows no value', async () => {
  const { cli } = await project({
    'old/t': "i AS id, 'zq' || i AS txt, ['zq', 'x'] AS tags",
    'new/t': "i AS id, 'zq' || i AS note, ['x', 'zq'] AS tags",
  });
  const [open, masked] = [await cli('suggest'), await cli('suggest', '--mask')];
  expect(masked.stdout).toBe(open.stdout);
  expect(masked.stdout).toMatch(/old is txt.*unordered/s);
  expect(masked.stdout + masked.stderr).not.toContain('zq');
});

test('two bare files get a config only with --write', async () => {
  const cwd = scratch({ 'a.csv': 'id,Order Total\n1,5\n2,6\n', 'b.csv': 'id,order_total\n1,5\n2,6\n' });
  expect((await runCli(['suggest', 'a.csv', 'b.csv'], { cwd })).stdout).toContain('old is Order Total');
  expect(existsSync(join(cwd, 'driftscope.yml'))).toBe(false);
  await runCli(['suggest', 'a.csv', 'b.csv', '--write'], { cwd });
  expect((await runCli(['compare', 'a.csv', 'b.csv'], { cwd })).code).toBe(0);
});

test('a table that cannot be compared is named, and the others are saved', async () => {
  const { cli, text } = await project(
    { 'old/a': rows('a'), 'new/a': rows('a'), 'old/b': rows('b'), 'new/b': rows('b') },
    `${SIDES}tables:\n  a:\n  b: { where: nope }\n`,
  );
  expect(await cli('suggest', '--write')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^driftscope: b: .*nope/),
  });
  expect(parse(text()).tables.a).toEqual({ composite_key: ['id'] });
});

test.each([
  [['--accept', 'caseless'], 'needs --write'],
  [['--write', '--accept', 'factor'], 'It must be some of trimmed'],
  [['--format', 'html'], 'md or json'],
  [['a'], 'use --table a'],
  [['--table', 'gone'], 'gone'],
])('%j is refused with the cause', async (args, message) => {
  const { cli } = await project({ 'old/a': rows('a'), 'new/a': rows('a') });
  expect(await cli('suggest', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test.each([
  ['defaults: { names: { old: legacy } }', 'must hold {name} once'],
  ['defaults: { columns: { "*": { compare: sorted } } }', 'must be one or more of unordered'],
  ['tables: { a: { columns: { at: { abs_tolerance: 2 seconds } } } }', 'an amount (0.005) or a time'],
])('%s is refused with its line', async (setting, message) => {
  const { cli } = await project({}, `${SIDES}${setting}\n`);
  const { code, stderr } = await cli('suggest');
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).toMatch(/\b6\b/);
});

test("a report shows a column's SQL without the values of its variables", async () => {
  const cwd = scratch({
    'old/a.csv': 'id,h\n1,x\n',
    'new/a.csv': 'id,h\n1,x\n',
    'driftscope.yml': `${SIDES}tables:\n  a: { composite_key: [id], columns: { h: { sql: "md5(h || '\${SALT}')" } } }\n`,
  });
  const { stdout } = await runCli(['run'], { cwd, env: { SALT: 'zqsalt' } });
  expect(stdout).toMatch(/\$\{SALT\}/);
  expect(stdout).not.toContain('zqsalt');
});

test('a rule for a column that two files lack is refused, with the nearest name', async () => {
  const cwd = scratch({ 'a.csv': 'id,email\n1,x\n' });
  const { code, stderr } = await runCli(['compare', 'a.csv', 'a.csv', '--rule', 'emial=caseless'], { cwd });
  expect([code, stderr]).toEqual([
    2,
    expect.stringContaining('A rule names column emial, which neither side has. The nearest name is email.'),
  ]);
});

test('a pinned key that changed case is offered the one rule that it needs, and the rows under it are looked at', async () => {
  const { json } = await project(
    { 'old/t': "'k' || i AS code, [i, -1] AS tags", 'new/t': "'K' || (i + (i = 199)::INT) AS code, [-1, i] AS tags" },
    `${SIDES}tables:\n  t: { composite_key: [code] }\n`,
  );
  const { suggestions, left } = await json('suggest');
  expect(suggestions.map(({ kinds, evidence }) => [kinds, evidence])).toEqual([
    [['caseless'], '400 one-sided keys → 2'],
    [['unordered'], '199 rows → 0'],
  ]);
  expect(left).toEqual([{ table: 't', rows: 2, estimated: false }]);
});

test("dbt's key gives way to a natural one when it was rehashed", async () => {
  const cwd = scratch({
    'driftscope.yml': `${SIDES}dbt: { manifest: manifest.json }\n`,
    'manifest.json': manifestJson([model('t', [], { config: { materialized: 'table', unique_key: 'row_sk' } })]),
  });
  await writeParquet(join(cwd, 'old/t.parquet'), "SELECT md5('' || i) AS row_sk, i AS id FROM range(50) r(i)");
  await writeParquet(join(cwd, 'new/t.parquet'), "SELECT sha256('' || i) AS row_sk, i AS id FROM range(50) r(i)");
  const run = async () => JSON.parse((await runCli(['run', '--format', 'json'], { cwd })).stdout).tables[0];
  expect(await run()).toMatchObject({ status: 'FAIL', key: { source: 'dbt', matched: 0 } });
  await runCli(['suggest', '--write'], { cwd });
  expect(await run()).toMatchObject({ status: 'PASS', key: { columns: ['id'] } });
});

test.each([
  ['swapped columns', 'i / 100 AS lat, -i / 50 AS lon', '-i / 50 AS latitude, i / 100 AS longitude', []],
  ['rates rounded away', 'i * 4e-6 AS rate', '(i * 4e-6)::DECIMAL(9,2) AS rate', ['coarse_rounding']],
  ['swapped coordinates', '[i / 3, -i / 7] AS place', '[-i / 7, i / 3] AS place', ['ordered_array']],
  ['a path backwards', "['a', 'b' || i] AS click_path", "['b' || i, 'a'] AS click_path", ['ordered_array']],
  ['shuffled codes', 'i % 4 AS status_sk', '(i % 4 * 3 + 1) % 4 AS status_sk', []],
  ['shuffled keys', 'i % 41 AS store_sk', '(i % 41 * 17 + 5) % 41 AS store_sk', ['renumbered']],
  [
    'a load time that was lost',
    "TIMESTAMP '2026-01-01' + to_seconds(i) AS _loaded_at",
    "TIMESTAMP '1970-01-01' AS _loaded_at",
    [],
  ],
])('%s still fail after --write', async (_, before, after, offered) => {
  const { cli, json } = await project(
    { 'old/t': `i AS id, ${before}`, 'new/t': `i AS id, ${after}` },
    `${SIDES}tables:\n  t: { composite_key: [id] }\n`,
  );
  expect((await json('suggest', '--write')).suggestions.flatMap(({ kinds }) => kinds)).toEqual(offered);
  expect((await cli('run')).code).toBe(1);
});

test('a backup stands in for a table only when that is accepted', async () => {
  const { cli, json, text } = await project({ 'old/t': rows('a'), 'new/t_backup': rows('a') });
  expect((await cli('suggest', '--write')).stdout).toContain('--write --accept table_copy');
  expect(text()).toBe(SIDES);
  await cli('suggest', '--write', '--accept', 'table_copy');
  expect(statuses(await json('run'))).toEqual({ t_backup: 'PASS' });
});

test('a side that lacks most of its rows is not called late', async () => {
  const cwd = scratch({ 'driftscope.yml': `${SIDES}tables:\n  t: { composite_key: [id] }\n` });
  const days = (count: number) => `SELECT i AS id, DATE '2026-01-01' + (i // 10)::INT AS d FROM range(${count}) r(i)`;
  await writeParquet(join(cwd, 'old/t.parquet'), days(1000));
  await writeParquet(join(cwd, 'new/t.parquet'), days(100));
  const { stdout } = await runCli(['suggest', '--format', 'json'], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ suggestions: [], left: [{ rows: 900 }] });
});

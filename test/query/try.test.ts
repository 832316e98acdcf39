import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { whyNotToRun } from '../../src/dbt/compiled.ts';
import { dbtTest, manifestJson, manifestOf, model, snapshot, source } from '../dbt/manifests.ts';
import { runCli, scratch } from '../support/cli.ts';
import { jsonCli } from '../support/gate.ts';

const totals = (amount, fields = {}) =>
  model('totals', [], {
    raw_code: `select id, day, ${amount} as total from {{ ref('orders') }}`,
    compiled_code: `select id, day, ${amount} as total from "hive"."analytics"."orders"`,
    ...fields,
  });

function project(nodes, { tables = {}, files = {} } = {}) {
  const environments = { local: { old: { type: 'files', path: 'old' }, new: { type: 'files', path: 'new' } } };
  return scratch({
    'driftscope.yml': JSON.stringify({ version: 1, environments, dbt: { manifest: 'target/manifest.json' }, tables }),
    'target/manifest.json': manifestJson([...nodes, dbtTest('totals', 'unique', { column_name: 'id' })]),
    'old/totals.csv': 'id,day,total\n1,2026-01-01,20\n2,2026-01-02,40\n',
    'new/orders.csv': 'id,day,amount\n1,2026-01-01,10\n2,2026-01-02,20\n',
    ...files,
  });
}

it('fails on the demo before the fix and passes after it, building and saving nothing', async () => {
  const cwd = scratch();
  await runCli(['demo', '--dir', cwd, '--no-ui']);
  const before = await runCli(['try', 'int_feedback_window'], { cwd });
  expect(before.code).toBe(1);
  expect(before.stdout).toContain('new: `compiled SQL of int_feedback_window, run on new`');
  expect(before.stdout).toContain(
    '**Compiled SQL in place of the built table**: `int_feedback_window` (new: the model',
  );

  const mend = (file) => {
    const text = readFileSync(join(cwd, file), 'utf8');
    writeFileSync(join(cwd, file), text.replaceAll('date_sub(submitted_at, 7)', 'submitted_at - interval 7 day'));
  };
  mend('dbt/models/int_feedback_window.sql');
  const uncompiled = await jsonCli(['try', 'int_feedback_window'], { cwd });
  const reminder = /models\/int_feedback_window.sql has changed since the manifest was written.*dbt compile/;
  expect(uncompiled.stderr).toMatch(reminder);
  expect(uncompiled.tables.int_feedback_window).toMatchObject({
    status: 'FAIL',
    notes: [expect.stringMatching(reminder)],
  });

  mend('dbt/target/manifest.json');
  expect(await runCli(['try', 'int_feedback_window'], { cwd })).toMatchObject({ code: 0, stderr: '' });
  expect((await runCli(['compare', '--table', 'int_feedback_window'], { cwd })).code).toBe(1);
  expect(existsSync(join(cwd, '.driftscope'))).toBe(false);
});

it.each(['table', 'ephemeral', 'incremental'])(
  "tries a %s model that was never built, by dbt's key",
  async (materialized) => {
    const cwd = project([totals('amount * 2', { config: { materialized } })]);
    const { code, tables } = await jsonCli(['try', 'totals'], { cwd });
    expect(tables.totals).toMatchObject({
      status: 'PASS',
      key: { source: 'dbt' },
      settings: [{ name: 'query', side: 'new', model: 'totals' }],
    });
    expect(code).toBe(0);
  },
);

it("applies the table's settings and the command's options", async () => {
  const nodes = [totals('amount + 10')];
  const status = async (settings, ...args) =>
    (await runCli(['try', 'totals', ...args], { cwd: project(nodes, { tables: { totals: settings } }) })).code;
  expect(await status({})).toBe(1);
  expect(await status({ where: 'id = 1' })).toBe(0);
  expect(await status({ ignore: ['total'], query: { new: 'FROM gone' } })).toBe(0);
  expect(await status({ date_col: 'day' }, '--until', '2026-01-02')).toBe(0);
  expect(await status({}, '--until', '2026-01-02')).toBe(2);
  expect(await status({ query: { old: 'SELECT id, day, total // 2 + 10 AS total FROM totals' } })).toBe(0);

  const cwd = project(nodes);
  await runCli(['try', 'totals', '--rows', 'rows.csv', '-o', 'report.xml'], { cwd });
  expect(readFileSync(join(cwd, 'rows.csv'), 'utf8')).toMatch(/40,30/);
  expect(readFileSync(join(cwd, 'report.xml'), 'utf8')).toContain('Compiled SQL in place of the built table');
  expect((await runCli(['try', 'totals', '--dry-run'], { cwd })).stdout).toContain('amount + 10 as total');
});

it('notices an edit to an ephemeral parent, and none in line ends', async () => {
  const parent = model('base', [], { config: { materialized: 'ephemeral' } });
  const child = totals('amount * 2', { depends_on: { nodes: ['model.shop.base'] } });
  const files = { 'models/base.sql': 'select 2', 'models/totals.sql': `\r\n${child.raw_code}\r\n` };
  const { code, stderr } = await runCli(['try', 'totals'], { cwd: project([parent, child], { files }) });
  expect(stderr.match(/models\/\w+/g)).toEqual(['models/base']);
  expect(code).toBe(0);
});

it.each([
  ['total', [totals('1')], /has no table "total".*totals/],
  ['totals', [model('totals')], /no compiled SQL for totals. Run `dbt compile`/],
  ['totals', [totals('1', { compiled_code: 'delete from orders' })], /has DELETE where a SELECT should start/],
  ['totals', [totals('1', { compiled_code: 'from parent' })], /new has no table parent, which the query reads/],
  ['fresh', [model('fresh', [], { compiled_code: 'select 1' })], /The old side, old, has no table fresh to compare/],
])('cannot try %s: %#', async (name, nodes, message) => {
  const { code, stderr } = await runCli(['try', name], { cwd: project(nodes) });
  expect(stderr).toMatch(message);
  expect(code).toBe(2);
});

it('needs a manifest', async () => {
  const cwd = project([]);
  const config = readFileSync(join(cwd, 'driftscope.yml'), 'utf8');
  writeFileSync(join(cwd, 'driftscope.yml'), JSON.stringify({ ...JSON.parse(config), dbt: undefined }));
  expect((await runCli(['try', 'totals'], { cwd })).stderr).toMatch(/Trying a model needs a dbt manifest/);
});

describe('whyNotToRun', () => {
  const why = async (node) => whyNotToRun([...(await manifestOf([node])).nodes.values()][0]);
  const incremental = (compiled_code, raw_code = 'select 1') =>
    model('events', [], { compiled_code, raw_code, config: { materialized: 'incremental' } });
  const LAST_DAYS = 'select * from raw {% if is_incremental() %}\nwhere day > current_date - {{ var("n") }}{% endif %}';

  it.each([
    [source('a'), /a is a source/],
    [snapshot('a'), /a is a snapshot/],
    [model('a', [], { resource_type: 'seed' }), /a is a seed/],
    [model('a', [], { language: 'python', compiled_code: 'def model(): pass' }), /a is a Python model/],
    [incremental('select * from raw where t > (select max(t) from "db"."Analytics"."events")'), /--full-refresh/],
    [incremental("select 'it\\'s' from raw left anti join `main`.`analytics`.`events` using (id)"), /--full-refresh/],
    [incremental('select * from raw \nwhere day > current_date - 3', LAST_DAYS), /--full-refresh/],
  ])('gives a reason: %#', async (node, reason) => expect(await why(node)).toMatch(reason));

  it.each([
    incremental('with events as (select * from raw.events) select * from events -- not analytics.events'),
    incremental('select * from raw ', LAST_DAYS),
  ])('has none for a full refresh: %#', async (node) => expect(await why(node)).toBeUndefined());
});

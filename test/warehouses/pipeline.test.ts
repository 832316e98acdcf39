import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { manifestText } from '../../src/demo/pipeline/manifest.ts';
import { compiled, MODELS } from '../../src/demo/pipeline/models.ts';
import { SOURCES } from '../../src/demo/pipeline/sources.ts';
import { runCli, scratch } from '../support/cli.ts';
import { writeParquet } from '../support/duck.ts';
import { openWarehouses } from './harness/warehouses.ts';

const ENGINE = { old: 'trino', new: 'spark' };
const ROOT = 'int_feedback_window';
const DRIFTING = [
  'dim_user_value',
  'fact_feedback_day',
  'fact_feedback_orders',
  'fact_score_revenue',
  'fact_user_month',
];

const warehouses = await openWarehouses();
afterAll(() => warehouses.close());

const { trino } = warehouses.connections;
const { token, ...spark } = warehouses.connections.spark;
const config = { version: 1, environments: { pair: { old: trino, new: spark } }, dbt: { manifest: 'manifest.json' } };
const cwd = scratch({ 'driftscope.yml': JSON.stringify(config), 'manifest.json': manifestText('new') });

async function build(side: string, models, edit = (sql: string) => sql) {
  for (const { name, sql } of models.filter((model) => model.sql[side])) {
    const format = side === 'new' ? 'USING parquet' : '';
    await warehouses.execute(ENGINE[side], `DROP TABLE IF EXISTS ${name}`);
    await warehouses.execute(ENGINE[side], `CREATE TABLE ${name} ${format} AS ${compiled(edit(sql[side]))}`);
  }
}

async function json(...args: string[]) {
  const { code, stdout, stderr } = await runCli([...args, '--format', 'json'], {
    cwd,
    env: { DATABRICKS_TOKEN: token },
  });
  expect(stdout, stderr).not.toBe('');
  return { code, ...JSON.parse(stdout) };
}

beforeAll(() =>
  Promise.all(
    ['old', 'new'].map(async (side) => {
      for (const { name, select } of SOURCES) {
        await warehouses.loadParquet(
          ENGINE[side],
          name,
          await writeParquet(join(cwd, side, `${name}.parquet`), select(side)),
        );
      }
      await build(side, MODELS);
    }),
  ),
);

it('traces the drift to the line of SQL', async () => {
  const { code, trace } = await json('trace', 'fact_user_month');
  expect(trace.roots).toMatchObject([
    { table: ROOT, columns: [{ name: 'window_start' }], explains: ['fact_feedback_orders', 'fact_user_month'] },
  ]);
  expect(trace.roots[0].columns[0].causes[0].kind).toBe('truncated_to_day');
  expect(trace.roots[0].hazards).toMatchObject([{ id: 'date_sub', file: `models/${ROOT}.sql`, line: 6, likely: true }]);
  expect(code).toBe(1);
});

it('groups five drifting tables under their root, and passes them all after a one-line fix', async () => {
  const before = await json('run');
  const failing = before.tables.filter(({ status }) => status !== 'PASS');
  expect(failing.map(({ name, root }) => [name, root]).sort()).toEqual([...DRIFTING, ROOT].map((name) => [name, ROOT]));
  expect(before.tables.find(({ name }) => name === 'fact_order_impact').status).toBe('PASS');

  const affected = MODELS.filter(({ name }) => name === ROOT || DRIFTING.includes(name));
  await build('new', affected, (sql) => sql.replace('date_sub(submitted_at, 7)', 'submitted_at - INTERVAL 7 DAY'));
  const after = await json('run');
  expect(
    after.tables
      .filter(({ status }) => status === 'PASS')
      .map(({ name }) => name)
      .sort(),
  ).toEqual([...DRIFTING, 'fact_order_impact', ROOT].sort());
  expect(after.code).toBe(0);
});

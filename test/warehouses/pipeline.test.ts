import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { manifestText } from '../../src/demo/pipeline/manifest.ts';
import { compiled, MODELS } from '../../src/demo/pipeline/models.ts';
import { SOURCES } from '../../src/demo/pipeline/sources.ts';
import { both, SIDES } from '../../src/model/sides.ts';
import { runJson, scratch } from '../support/cli.ts';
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
const dbt = { manifest: 'new.json', old_manifest: 'old.json' };
const cwd = scratch();
const write = (file: string, text: string) => writeFileSync(join(cwd, file), text);
const configure = (tables = {}) =>
  write(
    'driftscope.yml',
    JSON.stringify({ version: 1, environments: { pair: { old: trino, new: spark } }, dbt, tables }),
  );

/** The demo's models, with the faulty one's SQL edited. */
const edited = (edit: (sql: string, side: string) => string, models = MODELS) =>
  models.map((model) => (model.name === ROOT ? { ...model, sql: both((side) => edit(model.sql[side], side)) } : model));

function compile(models) {
  for (const side of SIDES) write(`${side}.json`, manifestText(side, models));
}

async function build(side: string, models) {
  for (const { name, sql } of models.filter((model) => model.sql[side])) {
    const format = side === 'new' ? 'USING parquet' : '';
    await warehouses.execute(ENGINE[side], `DROP TABLE IF EXISTS ${name}`);
    await warehouses.execute(ENGINE[side], `CREATE TABLE ${name} ${format} AS ${compiled(sql[side])}`);
  }
}

const json = (...args: string[]) => runJson(args, { cwd, env: { DATABRICKS_TOKEN: token } });

beforeEach(() => {
  configure();
  compile(MODELS);
});

beforeAll(() =>
  Promise.all(
    SIDES.map(async (side) => {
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

/** Traces to the line that has `faulty`, then tries the model before and after that is replaced. */
async function traceAndFix(models, { faulty, fixed, ...step }) {
  const sql = models.find(({ name }) => name === ROOT).sql.new;
  const line = sql.split('\n').findIndex((text) => text.includes(faulty)) + 1;
  const { code, trace } = await json('trace', 'fact_user_month');
  expect(trace.roots).toMatchObject([
    {
      table: ROOT,
      columns: [{ name: 'window_start' }],
      explains: ['fact_feedback_orders', 'fact_user_month'],
      step: { ...step, file: `models/${ROOT}.sql`, line },
    },
  ]);
  expect(trace.steps.find(({ table }) => table === 'members')).toMatchObject({
    state: 'diverges',
    cleared: 'unrelated',
  });
  expect(code).toBe(1);

  expect(await json('try', ROOT)).toMatchObject({ code: 1, tables: [{ status: 'FAIL' }] });
  compile(edited((text, side) => (side === 'new' ? text.replace(faulty, fixed) : text), models));
  expect(await json('try', ROOT)).toMatchObject({ code: 0, tables: [{ status: 'PASS' }] });
}

const DATE_SUB = { faulty: 'date_sub(submitted_at, 7)', fixed: 'submitted_at - INTERVAL 7 DAY' };

it('traces the drift to its step and line, and proves the fix with nothing built', async () => {
  await traceAndFix(MODELS, { ...DATE_SUB, name: 'windows', corner: { id: 'date_sub' } });
  expect((await json('compare', '--table', ROOT)).code).toBe(1);
});

it('stops the search at max_scan, and says which steps are left', async () => {
  const [{ cost }] = (await json('compare', '--table', ROOT)).tables;
  configure({ [ROOT]: { max_scan: `${cost.bytes_scanned + 1000}B` } });
  const [root] = (await json('trace', ROOT)).trace.roots;
  expect(root.step).toBeUndefined();
  expect(root.no_step).toMatch(/stopped at max_scan.*windows/);
  expect(root.cuts.filter((cut) => cut.cost)).toHaveLength(1);
});

it('groups five drifting tables under their root, and passes them all after a one-line fix', async () => {
  const before = await json('run');
  const failing = before.tables.filter(({ status }) => status !== 'PASS');
  expect(failing.map(({ name, root }) => [name, root]).sort()).toEqual([...DRIFTING, ROOT].map((name) => [name, ROOT]));
  expect(before.tables.find(({ name }) => name === 'fact_order_impact').status).toBe('PASS');

  const fixed = edited((sql) => sql.replace(DATE_SUB.faulty, DATE_SUB.fixed));
  await build(
    'new',
    fixed.filter(({ name }) => name === ROOT || DRIFTING.includes(name)),
  );
  const after = await json('run');
  expect(
    after.tables
      .filter(({ status }) => status === 'PASS')
      .map(({ name }) => name)
      .sort(),
  ).toEqual([...DRIFTING, 'fact_order_impact', ROOT].sort());
  expect(after.code).toBe(0);
});

it.each([
  ['integer_division', { old: '22 / r.score', new: '22 / r.score' }, '22 DIV r.score'],
  [
    'day_of_week',
    { old: 'day_of_week(r.submitted_at)', new: 'dayofweek(r.submitted_at)' },
    'weekday(r.submitted_at) + 1',
  ],
])('does the same for a window whose length meets the corner %s', async (id, days, fixed) => {
  const models = edited((sql, side) =>
    sql
      .replace('r.score, r.submitted_at', `r.score, r.submitted_at,\n        ${days[side]} as days`)
      .replace(/\S.* as window_start/, "submitted_at - days * interval '1' day as window_start"),
  );
  const onTheWay = models.filter(({ name }) => [ROOT, 'fact_feedback_orders', 'fact_user_month'].includes(name));
  await Promise.all(SIDES.map((side) => build(side, onTheWay)));
  compile(models);
  await traceAndFix(models, { faulty: days.new, fixed, name: 'member_reviews', column: 'days', corner: { id } });
});

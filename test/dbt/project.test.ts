import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli, scratch } from '../support/cli.ts';
import { runSql } from '../support/duck.ts';
import { dbtTest, manifestJson, model, snapshot, source } from './manifests.ts';

/** A project on two DuckDB databases, each made by `both` and then its own SQL. */
async function project(nodes, sql: { both?: string; old?: string; new?: string }, { dbt = {}, ...config } = {}) {
  const environments = {
    e: { old: { type: 'duckdb', path: 'old.duckdb' }, new: { type: 'duckdb', path: 'new.duckdb' } },
  };
  const cwd = scratch({
    'manifest.json': manifestJson(nodes),
    'driftscope.yml': JSON.stringify({
      version: 1,
      environments,
      dbt: { manifest: 'manifest.json', ...dbt },
      ...config,
    }),
  });
  for (const side of ['old', 'new'])
    await runSql(`${sql.both ?? ''}; ${sql[side] ?? ''}; SELECT 1`, join(cwd, `${side}.duckdb`));
  async function run(...args: string[]) {
    const result = await runCli([...args, '--format', 'json'], { cwd });
    const report = JSON.parse(result.stdout || '{"tables":[]}');
    return {
      ...result,
      ...report,
      statuses: Object.fromEntries(report.tables.map(({ name, status }) => [name, status])),
    };
  }
  return { cwd, run };
}

const table = (name: string, value = 'range * 2') =>
  `CREATE TABLE ${name} AS SELECT range AS id, ${value} AS v FROM range(20);`;
const keyed = (name: string, parents: string[] = [], fields = {}) =>
  model(name, parents, { config: { unique_key: 'id' }, ...fields });

describe('tables and keys', () => {
  const nodes = [keyed('a'), keyed('step', ['a']), keyed('b', ['step'], { alias: 'b2' }), keyed('c')];
  const sql = { both: table('a') + table('b2') + table('c'), new: table('step') };

  it("runs dbt's tables beside the config's, and passes them on dbt's key unless one is pinned", async () => {
    const { run } = await project(nodes, sql, { tables: { c: { composite_key: ['v'] } } });
    const { code, tables, stderr } = await run('run');
    expect(tables.map(({ name, status, key }) => [name, status, key.source, key.columns]).sort()).toEqual([
      ['a', 'PASS', 'dbt', ['id']],
      ['b2', 'PASS', 'dbt', ['id']],
      ['c', 'PASS', 'pinned', ['v']],
    ]);
    expect(stderr).toContain('Skipped 1 dbt table that the old side lacks: step');
    expect(code).toBe(0);
  });

  it("keeps to the config's tables under only_listed", async () => {
    const { run } = await project(nodes, sql, { dbt: { only_listed: true }, tables: { c: {} } });
    expect((await run('run')).statuses).toEqual({ c: 'PASS' });
  });

  it('does not pass when a table was never moved, or when the old side has none', async () => {
    const unmoved = await project([keyed('a'), keyed('c')], { both: table('a'), old: table('c') });
    expect(await unmoved.run('run')).toMatchObject({ code: 2, statuses: { a: 'PASS', c: 'ERROR' } });
    const empty = await project([keyed('a')], { new: table('a') });
    expect(await empty.run('run')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('has none of the tables'),
    });
  });

  it('runs only what changed and what lies downstream, through a step that only the new side has', async () => {
    const { cwd, run } = await project(nodes, sql);
    writeFileSync(join(cwd, 'before.json'), manifestJson(nodes.with(1, { ...nodes[1], raw_code: 'select 0' })));
    expect((await run('run', '--changed-since', 'before.json')).statuses).toEqual({ b2: 'PASS' });
    expect(await run('run', '--changed-since', 'manifest.json')).toMatchObject({ code: 0, tables: [] });
    expect(await run('run', '--changed-since', 'none.json')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('none.json'),
    });
  });
});

it('never passes a model by comparing its fixed schema with itself', async () => {
  const nodes = [keyed('a'), keyed('other', [], { alias: 'a', schema: 'fixed', config: { schema: 'fixed' } })];
  const side = (schema: string) => ({ type: 'duckdb', path: 'old.duckdb', schema });
  const old = ['v1', 'v2', 'fixed'].map((schema) => `CREATE SCHEMA ${schema}; ${table(`${schema}.a`)}`).join('');
  const { run } = await project(nodes, { old }, { environments: { e: { old: side('v1'), new: side('v2') } } });
  const { statuses } = await run('run', '--table', 'a,fixed.a');
  expect(statuses).toEqual({ a: 'PASS', 'fixed.a': 'ERROR' });
});

describe('snapshot_rows: current', () => {
  const defaults = { snapshot_rows: 'current' };

  it('compares current rows without the bookkeeping columns, and still sees a row that was never closed', async () => {
    const rows = (run: string, closed: string) => `CREATE TABLE s AS SELECT id, v, '${run}' || id || v AS dbt_scd_id,
      TIMESTAMP '${run}' AS dbt_valid_from, TIMESTAMP '${run}' AS dbt_updated_at, CAST(ended AS TIMESTAMP) AS dbt_valid_to
      FROM (VALUES (1, 'was ${run}', '${run}'), (1, 'is', NULL), (2, 'gone', ${closed})) AS t(id, v, ended)`;
    const nodes = [snapshot('s'), dbtTest('snapshot.shop.s', 'unique', { column_name: 'dbt_scd_id' })];
    const old = rows('2026-01-01', "'2026-01-01'");
    const config = { defaults, tables: { s: { date_col: 'dbt_valid_from' } } };
    const same = await project(nodes, { old, new: rows('2026-02-02', "'2026-02-02'") }, config);
    expect((await same.run('run', '--since', '2025-01-01')).tables).toMatchObject([
      { status: 'PASS', rows: { old: 1, new: 1 }, key: { columns: ['id'] }, columns: [{ name: 'id' }, { name: 'v' }] },
    ]);
    const phantom = await project(nodes, { old, new: rows('2026-02-02', 'NULL') }, { defaults });
    expect(await phantom.run('run')).toMatchObject({ code: 1, tables: [{ key: { matched: 1, only_new: 1 } }] });
  });

  it('honours renamed columns, an end date for current rows and deletion records, and lets a side differ', async () => {
    const node = snapshot('s', {
      snapshot_meta_column_names: { dbt_valid_to: 'ends', dbt_is_deleted: 'gone', dbt_scd_id: null },
      dbt_valid_to_current: "to_date('9999-12-31')",
      hard_deletes: 'new_record',
    });
    const sql = {
      old: 'CREATE TABLE s AS SELECT 1 AS id, 5 AS v, CAST(NULL AS DATE) AS dbt_valid_to',
      new: `CREATE TABLE s AS FROM (VALUES (1, 4, TIMESTAMP '2026-01-01', 'False'), (1, 5, '9999-12-31', 'False'),
        (2, 6, '9999-12-31', 'True')) AS t(id, v, ends, gone)`,
    };
    const { run } = await project([node], sql, {
      tables: { s: { ...defaults, where: { old: 'dbt_valid_to IS NULL', new: 'id = 0 OR id > 0' } } },
    });
    expect(await run('run')).toMatchObject({ code: 0, tables: [{ status: 'PASS', rows: { old: 1, new: 1 } }] });
  });
});

describe('trace', () => {
  const nodes = [
    source('events'),
    model('cte', ['source.shop.events'], { config: { materialized: 'ephemeral' }, raw_code: 'select\ngreatest(a, b)' }),
    keyed('step', ['cte'], { schema: 'analytics_staging', config: { schema: 'staging' } }),
    keyed('mart', ['step'], { alias: 'mart_v2' }),
  ];
  const schemas = `CREATE SCHEMA raw; CREATE SCHEMA main_staging; ${table('raw.events')}`;

  it('finds tables in their own schemas, and names an ephemeral parent with its hazards', async () => {
    const sides = {
      both: schemas,
      old: table('main_staging.step') + table('mart_v2'),
      new: table('main_staging.step', '1') + table('mart_v2', '1'),
    };
    const { code, trace } = await (await project(nodes, sides)).run('trace', 'mart');
    expect(trace.steps.map(({ state }) => state)).toEqual(['agrees', 'unchecked', 'diverges', 'diverges']);
    expect(trace.roots).toMatchObject([
      { table: 'step', explains: ['mart_v2'], unchecked: ['cte'], hazards: [{ file: 'models/cte.sql', line: 2 }] },
    ]);
    expect(code).toBe(1);
  });

  it("uses the config's name for a table, and --key on the traced table alone", async () => {
    const sql = {
      both: table('a'),
      old: 'CREATE TABLE legacy AS SELECT 1 AS k, 1 AS v',
      new: 'CREATE TABLE b AS SELECT 1 AS k, 2 AS v',
    };
    const { run } = await project([keyed('a'), model('b', ['a'])], sql, {
      tables: { sales: { names: { old: 'legacy', new: 'b' } } },
    });
    expect(await run('trace', 'sales', '--key', 'k')).toMatchObject({
      code: 1,
      statuses: { a: 'PASS', sales: 'FAIL' },
    });
  });

  it('takes a table with no rows neither to agree nor to diverge', async () => {
    const empty = 'CREATE TABLE step AS SELECT 1 AS id, 1 AS v LIMIT 0;';
    const chain = [keyed('first'), keyed('step', ['first']), keyed('last', ['step'])];
    const { run } = await project(chain, { both: table('first') + empty, old: table('last'), new: table('last', '1') });
    const below = await run('trace', 'last');
    expect(below.trace.steps.map(({ state }) => state)).toEqual(['agrees', 'unchecked', 'diverges']);
    expect(below.trace.roots).toMatchObject([{ table: 'last', unchecked: ['step'] }]);
    expect(await run('trace', 'step')).toMatchObject({ code: 2, stderr: expect.stringContaining('no rows') });
    expect((await run('run')).tables.map(({ root }) => root)).toEqual([undefined, undefined, undefined]);
  });

  it('exits 2 for a table that it cannot compare or does not know', async () => {
    const { run } = await project(nodes, { both: schemas, new: table('mart_v2') });
    expect(await run('trace', 'mart_v2')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('only on the new side'),
    });
    expect(await run('trace', 'mart_v3')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean "mart_v2"?'),
    });
  });
});

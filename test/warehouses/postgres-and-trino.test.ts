// The built commands and the explorer's screens, with PostgreSQL and Trino each on either side.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { manifestJson, model } from '../dbt/manifests.ts';
import { runCli, runJson, scratch } from '../support/cli.ts';
import { tempDir, writeParquet } from '../support/duck.ts';
import { expectFits, explorer, goTo, openTable } from '../ui/support.ts';
import { usePostgres, useWarehouses } from './harness/fixture.ts';

const warehouses = await useWarehouses();
const postgres = await usePostgres();

const { password: TRINO_PASSWORD, ...trino } = warehouses.connections.trinoServer;
const { password: PGPASSWORD, ...onPostgres } = postgres.connection;
const env = { TRINO_PASSWORD, PGPASSWORD };
const ENGINES = {
  postgres: { connection: onPostgres, execute: postgres.execute, load: postgres.loadParquet },
  trino: {
    connection: trino,
    execute: (sql) => warehouses.execute('trino', sql),
    load: (table, path) => warehouses.loadParquet('trino', table, path),
  },
};

// Too many rows to be read whole, so that every screen asks the servers.
const ORDERS = `SELECT i AS id, i % 7 AS line, i // 7 AS batch, ['Paris', 'Lille', 'Nice', 'Metz', 'Lyon'][1 + i % 5] AS office,
  DATE '2026-01-01' + (i % 59)::INT AS day, (100 + i % 97)::DOUBLE AS price FROM range(12000) t(i)`;
const PRODUCTS =
  "SELECT i AS id, 'product ' || i AS title, 'maker ' || i % 9 AS maker, [i, i + 1] AS tags FROM range(300) t(i)";
const TABLES = {
  old: {
    orders: ORDERS,
    products: PRODUCTS,
    payments: 'SELECT i AS id, i % 4 AS shop, i * 7 AS cents FROM range(400) t(i)',
  },
  new: {
    orders: `SELECT * REPLACE (CASE office WHEN 'Lyon' THEN price * 1.25 ELSE price END AS price) FROM (${ORDERS}) WHERE id > 2`,
    products: `SELECT id, title AS label, maker || '  ' AS maker, list_reverse(tags) AS tags FROM (${PRODUCTS})`,
  },
};

const feesAt = (rate: number) => `with paid as (
    select id, shop, cents from payments where cents > 0
),
charged as (
    select id, shop,
        cents * ${rate} / 100 as fee
    from paid
)
select * from charged`;
const modelsAt = (rate: number) => ({
  fees: { parent: 'payments', key: 'id', sql: feesAt(rate) },
  shop_fees: { parent: 'fees', key: 'shop', sql: 'select shop, sum(fee) as fee from fees group by shop' },
});
const RATE = { old: 3, new: 4 };

describe.each([
  { old: 'postgres', new: 'trino' },
  { old: 'trino', new: 'postgres' },
])('from $old to $new', (engine) => {
  let cwd: string;

  function compile(side: string, rate: number) {
    const nodes = Object.entries(modelsAt(rate)).map(([name, { parent, key, sql }]) =>
      model(name, [parent], { config: { unique_key: key }, raw_code: sql, compiled_code: sql }),
    );
    const manifest = manifestJson([model('payments', [], { config: { unique_key: 'id' } }), ...nodes], {
      adapter: engine[side],
    });
    writeFileSync(join(cwd, `${side}.json`), manifest);
  }

  async function build(side: string, rate: number) {
    const { execute } = ENGINES[engine[side]];
    for (const [name, { sql }] of Object.entries(modelsAt(rate))) {
      await execute(`DROP TABLE IF EXISTS ${name}`);
      await execute(`CREATE TABLE ${name} AS ${sql}`);
    }
  }

  const json = (...args: string[]) => runJson(args, { cwd, env });

  beforeAll(async () => {
    for (const side of ['old', 'new']) {
      const { load } = ENGINES[engine[side]];
      for (const [name, select] of Object.entries({ ...TABLES.old, ...TABLES[side] }))
        await load(name, await writeParquet(join(tempDir(), `${name}.parquet`), select));
      await build(side, RATE[side]);
    }
  });

  beforeEach(() => {
    const pair = { old: ENGINES[engine.old].connection, new: ENGINES[engine.new].connection };
    const dbt = { manifest: 'new.json', old_manifest: 'old.json' };
    const tables = { orders: { date_col: 'day', composite_key: ['id'] }, products: { composite_key: ['id'] } };
    cwd = scratch({ 'driftscope.yml': JSON.stringify({ version: 1, environments: { pair }, dbt, tables }) });
    for (const side of ['old', 'new']) compile(side, RATE[side]);
  });

  test('`suggest` writes what makes a table pass', async () => {
    expect((await json('compare', '--table', 'products')).code).toBe(1);
    const { stdout } = await runCli(['suggest', '--write', '--accept', 'trimmed'], { cwd, env });
    for (const setting of ['label', 'trimmed', 'unordered']) expect(stdout).toContain(setting);
    expect(await json('compare', '--table', 'products')).toMatchObject({ code: 0, tables: [{ status: 'PASS' }] });
  });

  test('`trace` finds the line, and `try` proves its fix', async () => {
    const { trace } = await json('trace', 'shop_fees');
    expect(trace.roots).toMatchObject([
      { table: 'fees', columns: [{ name: 'fee' }], step: { name: 'charged', line: 6 } },
    ]);
    expect(await json('try', 'fees')).toMatchObject({ code: 1, tables: [{ status: 'FAIL' }] });
    compile('new', RATE.old);
    expect(await json('try', 'fees')).toMatchObject({ code: 0, tables: [{ status: 'PASS' }] });
  });

  test('the explorer goes from a table to a slice, a row, an export, missing keys and a key of its own', async () => {
    const terminal = explorer([], { cwd, env });
    expect(await openTable(terminal, 'orders')).toContain('11,997 matched · 3 only old · 0 only new');
    terminal.press('enter');
    await terminal.waitFor('orders > price', 'constant factor', 'office = Lyon');
    terminal.press('w');
    await terminal.waitFor('by day', () => /office = Lyon +100%/.test(terminal.selected));
    terminal.press('enter');
    await terminal.waitFor('where > office = Lyon', 'FAIL', '2,400 matched');
    terminal.press('esc', 'esc', 'enter');
    await terminal.waitFor('largest gap first', () => / 196 +245 +49$/.test(terminal.selected));
    terminal.press('e', 'rows.csv', 'enter');
    await terminal.waitFor('Wrote 2,400 rows');
    expect(readFileSync(join(cwd, 'rows.csv'), 'utf8')).toMatch(/\n1999,159(\.0)?,198\.75,39\.75,1,1\n/);
    terminal.press('enter');
    await terminal.waitFor(/✗ price +196 +245/, '1 of 6 columns different');

    terminal.press('esc', 'esc', 'esc', 'f', '1', 'enter');
    await terminal.waitFor('1 row in old · 0 rows in new', /office +Lille +\(no row\)/);
    terminal.press('esc', 'm', 'enter');
    await terminal.waitFor('The keys only in old (all 3)');
    terminal.press('esc', 'esc', 'K');
    await terminal.waitFor(/\(\*\) id +100% +100%/);
    await goTo(terminal, 'batch');
    terminal.press('G', 'space');
    await terminal.waitFor('Key   id, batch', '100% unique in new', '11,997 matched');
    expectFits(terminal);
  });

  test('the explorer runs the board, suggests, traces and tries', async () => {
    const terminal = explorer([], { cwd, env, columns: 160, rows: 48 });
    await terminal.waitFor('a run all');
    terminal.press('a');
    await terminal.waitFor('4 FAIL', '1 PASS', 'r rerun');
    terminal.press('esc');

    await openTable(terminal, 'products', 'FAIL');
    await terminal.waitFor('u suggest');
    terminal.press('u');
    await terminal.waitFor(/tags +unordered +300 rows → 0/, 'A accept all');
    terminal.press('A');
    await terminal.waitFor('esc back and rerun');
    await goTo(terminal, 'maker');
    terminal.press('enter');
    await terminal.waitFor('300 matched', 'PASS');

    terminal.press('esc');
    await goTo(terminal, 'shop_fees');
    terminal.press('L');
    await terminal.waitFor('›◆ fees', 'in step charged');
    compile('new', RATE.old);
    terminal.press('t');
    await terminal.waitFor('> try fees', 'Compiled SQL, not the built table', 'PASS');
    expectFits(terminal);
  });

  test('the explorer watches a table until it is fixed, opens the saved runs, and writes a waiver', async ({
    onTestFinished,
  }) => {
    onTestFinished(() => build('new', RATE.new));
    const terminal = explorer([], { cwd, env });
    await terminal.waitFor('a run all');
    terminal.press('a');
    await terminal.waitFor('4 FAIL', '1 PASS', 'w watch');
    terminal.press('w', '0.1', 'enter');
    await terminal.waitFor('Watching: round');
    await build('new', RATE.old);
    await terminal.waitFor('2 FAIL', '3 PASS', /fees .*fixed/);
    expectFits(terminal);
    terminal.press('w');
    await terminal.waitFor('w watch');

    terminal.press('esc', 'h');
    await terminal.waitFor('saved runs', '4 FAIL · 1 PASS');
    terminal.press('G', 'enter');
    await terminal.waitFor('Nothing here is live', 'shop_fees');
    expectFits(terminal);

    terminal.press('esc', 'esc');
    await openTable(terminal, 'orders', 'FAIL');
    await goTo(terminal, 'price');
    terminal.press('W', 'Lyon adds tax', 'enter', 'enter');
    await terminal.waitFor(/Most that a row may be off.*\d/);
    terminal.press('enter', 'enter', 'finance', 'enter');
    await terminal.waitFor('enter write');
    expectFits(terminal);
    terminal.press('enter');
    await terminal.waitFor('Waiver applied for price');
    const { tables } = await json('compare', '--table', 'orders');
    expect(JSON.stringify(tables[0].waivers)).toContain('Lyon adds tax');
  });
});

import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openDriver } from '../../src/adapters/registry.ts';
import { createComparison } from '../../src/comparison/comparison.ts';
import { limitsFor } from '../../src/engine/limits.ts';
import { both, onBoth } from '../../src/model/sides.ts';
import { folderOf } from '../files/helpers.ts';
import { differingOf, exportOf, never, pinned } from '../support/compare.ts';
import { runSql, tempDir, writeParquet } from '../support/duck.ts';

/** The new side is wrong in 3 rows. */
const ORDERS = both(
  (side) => `SELECT i AS id, i * 10 + ${side === 'new' ? '(i % 1000 = 7)::INT' : 0} AS amount FROM range(3000) r(i)`,
);

async function comparisonOn(connections, spec, limits = {}) {
  const drivers = await onBoth((side) => openDriver(connections[side]));
  onTestFinished(async () => void (await onBoth((side) => drivers[side].close())));
  const sent = [];
  const listener = (event) => event.type === 'query' && event.query.state === 'done' && sent.push(event.query);
  const all = { ...limitsFor(false), ...limits };
  return { sent, comparison: createComparison(drivers, { name: 'orders', ...pinned('id'), ...spec }, listener, all) };
}

const compareOn = async (connections, spec) => (await comparisonOn(connections, spec)).comparison.run(never);

const files = await onBoth(async (side) => {
  const path = tempDir();
  await writeParquet(join(path, 'Orders.parquet'), ORDERS[side]);
  return { type: 'files', path };
});
const csv = await onBoth(async (side) => {
  const path = tempDir();
  await runSql(`COPY (${ORDERS[side]}) TO '${join(path, 'orders.csv')}'`);
  return { type: 'files', path };
});
const databases = await onBoth(async (side) => {
  const path = join(tempDir(), 'shop.duckdb');
  await runSql(`CREATE TABLE orders AS ${ORDERS[side]}`, path);
  return { type: 'duckdb', path };
});
const shared = join(tempDir(), 'shop.duckdb');
await runSql(
  `CREATE TABLE orders AS ${ORDERS.old}; CREATE TABLE only_old AS ${ORDERS.old};
  CREATE SCHEMA next; CREATE TABLE next.orders AS ${ORDERS.new}`,
  shared,
);
const schemas = { old: { type: 'duckdb', path: shared }, new: { type: 'duckdb', path: shared, schema: 'next' } };

const BARE = [
  'SELECT * FROM orders',
  '-- all of them\n/* a /* nested */ comment */ select id, amount from ORDERS -- and no more',
  'FROM "orders"; -- done',
  'TABLE orders;',
  'FROM orders AS only_old',
  '(SELECT * FROM orders WHERE id < 9) UNION ALL (SELECT * FROM orders WHERE id >= 9)',
  'WITH a AS (WITH b AS (FROM orders) FROM b) SELECT * FROM a',
  'WITH orders AS (SELECT id, amount, 1 AS extra FROM orders) SELECT id, amount * extra AS amount FROM orders',
  'SELECT orders.id, b.amount FROM orders, (orders b JOIN orders c USING (id)) WHERE orders.id = b.id',
  'SELECT id, (SELECT amount FROM orders i WHERE i.id = o.id) AS amount FROM range(3000) o(id)',
];
const QUALIFIED = [
  'SELECT * FROM "shop"."main"."orders"',
  'SELECT orders.id, o.amount FROM main.orders JOIN MAIN.Orders AS o USING (id)',
  'WITH orders AS (SELECT 1 AS id) SELECT o.* FROM shop.main.orders o WHERE EXISTS (FROM orders)',
  'TABLE main.orders',
  'SELECT main.orders.id, main.orders.amount FROM main.orders',
];

describe.each([
  ['Parquet files', files, [...BARE, ...QUALIFIED, 'SELECT hive.a.orders.* FROM hive.a.orders']],
  ['CSV files', csv, [BARE[0], QUALIFIED[0]]],
  ['two databases', databases, [...BARE, ...QUALIFIED]],
  ['two schemas of one database', schemas, BARE],
])('%s', (_, connections, queries) => {
  it.each(queries)('reads each side its own table in %j', async (sql) => {
    const result = await compareOn(connections, { query: both(() => sql) });
    expect(result.error).toBeUndefined();
    expect(differingOf(result)).toEqual({ amount: 3 });
  });

  it('keeps the sides apart in a join', async () => {
    const query = both((side) => `SELECT id, amount + ${side === 'new' ? 'id % 2' : 0} AS amount FROM orders`);
    const { comparison, sent } = await comparisonOn(connections, { query, exact: true });
    expect(differingOf(await comparison.run(never))).toEqual({ amount: 1500 });
    expect(sent.map(({ purpose }) => purpose).join()).toMatch(/join/);
  });

  it('passes a query that mends the table, and logs how its columns were found', async () => {
    const query = { new: 'SELECT id, amount - (id % 1000 = 7)::INT AS amount FROM orders' };
    const { comparison, sent } = await comparisonOn(connections, { query });
    const result = await comparison.run(never);
    expect(result.status).toBe('PASS');
    expect(sent.filter(({ purpose }) => purpose === "find the query's columns")).toMatchObject([{ side: 'new' }]);
    expect(result.cost.queries).toBe(sent.length);
  });

  it('names a table that the side lacks', async () => {
    const { error } = await compareOn(connections, { query: { new: 'FROM only_old' } });
    expect(error).toMatch(/has no table only_old, which the query reads/);
  });

  it('exports the rows, and gives SQL for them that runs elsewhere', async () => {
    const { comparison } = await comparisonOn(connections, { query: both(() => 'FROM orders WHERE id < 1500') });
    expect((await exportOf(comparison)).length).toBe(2);
    const { rows } = await comparison.rows({ kind: 'column', column: 'amount' }, never);
    const sql = comparison.rowsSql(rows.map(({ handle }) => handle));
    const database = connections.new.type === 'duckdb' ? connections.new.path : undefined;
    expect((await runSql(sql.new, database)).map(String).sort()).toEqual(['1007,10071', '7,71']);
  });
});

describe('on files', () => {
  it('keeps the types that the tables have', async () => {
    const path = tempDir();
    await writeParquet(
      join(path, 'orders.parquet'),
      `SELECT 1 AS id, 1.5::DECIMAL(12, 4) AS price, TIMESTAMP_MS '2026-01-01 10:00:00.123' AS seen, [{ a: 1 }] AS items`,
    );
    const result = await compareOn(
      both(() => ({ type: 'files', path })),
      { query: { new: 'FROM orders' } },
    );
    expect(result.status).toBe('PASS');
    expect(result.columns.map(({ types }) => types.new)).toEqual([
      'INTEGER',
      'DECIMAL(12,4)',
      'TIMESTAMP_MS',
      'STRUCT(a INTEGER)[]',
    ]);
  });

  it('opens no file that a CTE hides, and takes no column for a table', async () => {
    const path = folderOf({ 'broken.parquet': 'PAR1 not really', 'id.parquet': 'PAR1 nor this' });
    symlinkSync(join(files.old.path, 'Orders.parquet'), join(path, 'orders.parquet'));
    const sql = `WITH broken AS (FROM orders) SELECT id, amount FROM broken
      WHERE 0.5 IS DISTINCT FROM broken.id AND substring('ab' FROM id % 2) <> 'c' ORDER BY amount, id`;
    const result = await compareOn({ ...files, new: { type: 'files', path } }, { query: { new: sql } });
    expect(result).toMatchObject({ status: 'PASS' });
  });

  it('tells a source from a model of the same name by a file that has the schema in its name', async () => {
    const path = tempDir();
    await writeParquet(join(path, 'orders.parquet'), ORDERS.old);
    await writeParquet(join(path, 'raw.orders.parquet'), ORDERS.new);
    const result = await compareOn(
      { ...files, new: { type: 'files', path } },
      { query: { new: 'FROM db.raw.orders' } },
    );
    expect(differingOf(result)).toEqual({ amount: 3 });
  });

  it('does not let a single file answer to every name', async () => {
    const one = { ...files, new: { type: 'files', path: join(files.new.path, 'Orders.parquet') } };
    expect(differingOf(await compareOn(one, { query: { new: 'FROM orders' } }))).toEqual({ amount: 3 });
    expect((await compareOn(one, { query: { new: 'FROM customers' } })).error).toMatch(/has no table customers/);
  });
});

describe('functions', () => {
  function withFunctions(texts) {
    return both((side) => {
      if (!texts[side]) return files.old;
      const functions = join(tempDir(), 'functions.sql');
      writeFileSync(functions, texts[side]);
      return { ...files.old, functions };
    });
  }

  it('gives each side its own, which may call earlier ones', async () => {
    const sides = withFunctions({
      old: 'CREATE MACRO fee(x) AS x',
      new: `-- One more; now and then.
        CREATE OR REPLACE MACRO extra(x) AS (x % 10000 = 0)::INT; CREATE TEMP MACRO Fee(x) AS x + extra(x);`,
    });
    const result = await compareOn(sides, { query: both(() => 'SELECT id, FEE (amount) AS amount FROM orders') });
    expect(differingOf(result)).toEqual({ amount: 3 });
  });

  it("keeps them from the other side and from driftscope's own SQL", async () => {
    const sides = withFunctions({
      old: 'CREATE MACRO hash(x) AS 1; CREATE MACRO sum(x) AS 0; CREATE MACRO fee(x) AS x',
    });
    const query = { old: 'SELECT id, amount + sum(5) + (id = 1)::INT * hash(id) AS amount FROM orders' };
    expect(differingOf(await compareOn(sides, { query }))).toEqual({ amount: 1 });
    const { error } = await compareOn(sides, { query: both(() => 'SELECT id, fee(amount) AS amount FROM orders') });
    expect(error).toMatch(/fee does not exist/);
  });

  it.each([
    [
      'CREATE MACRO a(x) AS x;\nCREATE TABLE t (a INT)',
      /functions.sql has a statement that is not CREATE MACRO.*line 2/,
    ],
    ['DROP TABLE t', /is not CREATE MACRO/],
    ["CREATE MACRO a(x) AS 'x", /functions.sql has a quote that is never closed \(its line 1\)/],
    ['\nCREATE MACRO a(x) AS y', /functions.sql has a macro that DuckDB refuses \(its line 2\)/],
  ])('refuses %j', async (text, message) => {
    const { error } = await compareOn(withFunctions({ new: text }), { query: { new: 'FROM orders' } });
    expect(error).toMatch(message);
  });
});

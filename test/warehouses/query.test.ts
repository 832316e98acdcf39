import { beforeAll, describe, expect, it } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { readOnlyQuery } from '../../src/queries/written/read-only.ts';
import { differingOf, never, pinned } from '../support/compare.ts';
import { useWarehouses } from './harness/fixture.ts';
import { ENGINES } from './harness/warehouses.ts';

const warehouses = await useWarehouses();

beforeAll(() => warehouses.load(ENGINES, 'orders', 'SELECT i AS id, i * 10 AS amount FROM range(300) r(i)'));

async function columnsOf(engine, query) {
  const driver = await warehouses.open(engine);
  const context = { signal: never };
  let statements = 0;
  let scanned = 0;
  const send = (sql) => {
    statements++;
    return driver.query(sql, { ...context, onScanned: (bytes) => (scanned += bytes) });
  };
  const { columns } = await driver.describeQuery(query, send, context);
  return { types: columns.map(({ name, type }) => `${name}: ${type}`), statements, scanned };
}

describe("a query's columns", () => {
  it('take one statement on Trino, which scans nothing', async () => {
    const query = `SELECT id AS "Order id", CAST(sum(amount) AS decimal(18, 4)) AS total, TIMESTAMP '2026-01-01 00:00:00.123456' AS seen,
      ARRAY[CAST(ROW(1, 'x') AS ROW(a integer, b varchar))] AS items FROM orders GROUP BY id`;
    expect(await columnsOf('trino', query)).toEqual({
      types: [
        'Order id: bigint',
        'total: decimal(18,4)',
        'seen: timestamp(6)',
        'items: array(row(a integer, b varchar))',
      ],
      statements: 1,
      scanned: 0,
    });
  });

  it('may have odd names or no type on Trino, but must have a name', async () => {
    const { types } = await columnsOf('trino', 'SELECT 1 AS "a, (b", true AS c');
    expect(types).toEqual(['a, (b: integer', 'c: boolean']);
    expect((await columnsOf('trino', 'SELECT NULL AS nothing')).types).toEqual(['nothing: unknown']);
    await expect(columnsOf('trino', 'SELECT 1 AS a, 2')).rejects.toThrow('Column 2 of the query has no name');
  });

  it('come whole from Spark', async () => {
    const query =
      'SELECT id AS `Order id`, CAST(amount AS decimal(18, 4)) AS total, array(struct(id)) AS items FROM orders';
    expect(await columnsOf('spark', query)).toMatchObject({
      types: ['Order id: bigint', 'total: decimal(18,4)', 'items: array<struct<id:bigint>>'],
      statements: 1,
    });
    const fields = Array.from({ length: 30 }, (_, at) => `f${at}`);
    const { types } = await columnsOf('spark', `SELECT struct(${fields.map((name) => `1 AS ${name}`)}) AS wide`);
    expect(types).toEqual([`wide: struct<${fields.map((name) => `${name}:int`)}>`]);
  });
});

it('compares a query on Trino with one on Spark', async () => {
  const query = (amount) => `-- by halves
    WITH low AS (WITH orders AS (SELECT * FROM orders) SELECT * FROM orders WHERE id < 100)
    SELECT id, amount FROM low UNION ALL SELECT id, ${amount} FROM ${warehouses.schema}.orders WHERE id >= 100; -- done`;
  const result = await warehouses.compare({
    name: 'never_built',
    ...pinned('id'),
    query: { old: query('amount'), new: query('if(id = 250, 0, amount)') },
  });
  expect(result.error).toBeUndefined();
  expect(differingOf(result)).toEqual({ amount: 1 });
});

it("reads a bare name in each side's own schema when one engine has both", async () => {
  const other = `${warehouses.schema}_next`;
  await warehouses.execute('trino', `CREATE SCHEMA ${other}`);
  // A float, since checksums that differ would expose a wrong join on an exact column.
  await warehouses.execute(
    'trino',
    `CREATE TABLE ${other}.orders AS SELECT id, amount + id % 2e0 AS amount FROM orders`,
  );
  const drivers = { old: await warehouses.open('trino'), new: await warehouses.open('trino', { database: other }) };
  const spec = { name: 'orders', ...pinned('id'), query: { new: 'SELECT * FROM orders' } };
  expect(differingOf(await createComparison(drivers, spec).run(never))).toEqual({ amount: 150 });
});

it.each([
  ['old', String.raw`SELECT 'a\'; DROP TABLE orders; --'`, 'a second statement'],
  ['old', 'WITH a AS (SELECT 1) INSERT INTO orders SELECT 1, 1', 'INSERT'],
  ['new', 'FROM orders INSERT INTO orders SELECT *', 'INSERT INTO'],
  ['new', String.raw`SELECT r'a\') t; DROP TABLE orders; --'`, 'closes nothing'],
])('sends nothing to either engine when the %s side has %j', async (side, sql, cause) => {
  const { error } = await warehouses.compare({ name: 'orders', query: { [side]: sql } });
  expect(error).toContain(cause);
  expect(ENGINES.flatMap((engine) => warehouses.gateways[engine].statements())).toEqual([]);
});

it.each([
  ['trino', String.raw`SELECT 'a\' AS "b;)" /* /* */, ';' AS "update" -- )`, ['b;)', 'update']],
  [
    'spark',
    "SELECT /*+ COALESCE(1) */ 'a\\';' AS `b;)`, r'\\' /* /* */ ; */ AS delete -- \\\n)\n, \"\\\"\" c",
    ['b;)', 'delete', 'c'],
  ],
])('reads quotes and comments as %s does', async (engine, sql, names) => {
  const { dialect } = await warehouses.open(engine);
  const { types } = await columnsOf(engine, readOnlyQuery(sql, dialect.syntax));
  expect(types.map((each) => each.split(': ')[0])).toEqual(names);
});

it('says which table a query lacks, on both engines', async () => {
  for (const engine of ENGINES) {
    const missing = { kind: 'no_such_table', message: expect.stringContaining('gone') };
    await expect(columnsOf(engine, 'SELECT * FROM gone')).rejects.toMatchObject(missing);
  }
});

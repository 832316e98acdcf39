import { describe, expect, test } from 'vitest';
import { eventually, useWarehouses, watch } from './harness/fixture.ts';

const warehouses = await useWarehouses();
const gateway = warehouses.gateways.trino;
const SQL = "SELECT 'answer' AS a";

const starts = () => gateway.calls.filter(({ action }) => action === 'StartQueryExecution').map(({ input }) => input);
const query = async (sql = SQL, context = watch()) => (await warehouses.open('trino')).query(sql, context);

describe('requests', () => {
  test('turn result reuse off, and leave the output location to the workgroup unless one is set', async () => {
    await query();
    const settings = { workgroup: 'audit', catalog: 'awsdatacatalog', output_location: 's3://results/audit/' };
    await (await warehouses.open('trino', settings)).query(SQL, watch());
    const [plain, configured] = starts();
    expect(plain.ResultReuseConfiguration).toEqual({ ResultReuseByAgeConfiguration: { Enabled: false } });
    expect(plain).not.toHaveProperty('ResultConfiguration');
    expect(configured).toMatchObject({
      WorkGroup: 'audit',
      QueryExecutionContext: { Catalog: 'awsdatacatalog', Database: warehouses.schema },
      ResultConfiguration: { OutputLocation: 's3://results/audit/' },
    });
    expect(configured.ClientRequestToken).not.toBe(plain.ClientRequestToken);
  });

  test('keep their token after a lost reply, so one query runs', async () => {
    gateway.faults.inject({ on: 'StartQueryExecution', drop: 'reply', times: 1 });
    await query();
    expect([starts().length, gateway.statements().length]).toEqual([2, 1]);
  });

  test('take a new token to rerun a failure that may pass, and give up after three runs', async () => {
    gateway.faults.inject({ fail: 'Amazon Athena experienced an internal error', retryable: true, times: 4 });
    await expect(query()).rejects.toMatchObject({ kind: 'connection' });
    expect((await query()).rows).toEqual([['answer']]);
    expect(new Set(starts().map((start) => start.ClientRequestToken)).size).toBe(5);
  });

  test("wait when the account's queue is full", async () => {
    gateway.faults.inject({ endless: true, times: 20 });
    const others = await warehouses.open('trino', { max_concurrent_queries: 20 });
    for (let count = 0; count < 20; count++) others.query(SQL, watch()).catch(() => {});
    await eventually(gateway.running).toHaveLength(20);
    const context = watch();
    const answer = query(SQL, context);
    await eventually(() => context.waiting).toContain('throttled');
    await others.close();
    expect((await answer).rows).toEqual([['answer']]);
  });
});

test('a reused result is refused', async () => {
  gateway.faults.inject({ execution: { Statistics: { ResultReuseInformation: { ReusedPreviousResult: true } } } });
  await expect(query()).rejects.toThrow('stored result');
});

test('a workgroup on another engine is refused, and its query stopped', async () => {
  gateway.faults.inject({ endless: true, execution: { EngineVersion: { EffectiveEngineVersion: 'DuckDB' } } });
  await expect(query()).rejects.toThrow('runs DuckDB');
  expect(await gateway.running()).toEqual([]);
});

test('pages and bytes scanned are counted', async () => {
  await warehouses.load(['trino'], 'numbers', 'SELECT range AS n FROM range(2000)');
  const context = watch();
  const { pages } = await query('SELECT CAST(n AS VARCHAR) AS n FROM numbers', context);
  expect(pages).toBe(3);
  expect(context.scanned.at(-1)).toBeGreaterThan(1000);
  expect(context.scanned.at(-1)).toBe(gateway.statements()[0].bytesScanned);
});

test.each([
  ['262,144 bytes', `SELECT '${'é'.repeat(131_072)}'`],
  ['127 arguments', `SELECT concat(${Array(128).fill("'a'")})`],
  ['254 array items', `SELECT ARRAY[${Array(255).fill('n')}] FROM (VALUES 1, 2) AS t(n)`],
])('a query past %s is too wide', async (_, sql) => {
  await expect(query(sql)).rejects.toMatchObject({ kind: 'too_wide' });
});

test('the gateway reads number literals as Athena does', async () => {
  const { rows } = await query(
    `SELECT typeof(1.5), typeof(DECIMAL '1.5'), '1.5', typeof(t1."a.5") FROM (VALUES 1) t1("a.5")`,
  );
  expect(rows).toEqual([['double', 'decimal(2,1)', '1.5', 'integer']]);
});

describe('tables', () => {
  test('of Hive hold milliseconds, and describing them scans nothing', async () => {
    await warehouses.load(['trino'], 'events', "SELECT TIMESTAMP '2024-01-01 00:00:00' AS seen");
    const { columns } = await (await warehouses.open('trino')).describe('events', watch());
    expect(columns).toEqual([{ name: 'seen', type: 'timestamp(3)' }]);
    expect(gateway.statements()).toMatchObject([{ bytesScanned: 0 }]);
  });

  test.each([
    ['lists a dropped column', ['kept', 'dropped', 'added']],
    ['lacks a new column', ['kept']],
    ['lists none', []],
  ])('have their real columns when Glue %s', async (_, listed) => {
    await warehouses.load(['trino'], 'evolved', "SELECT 1 AS kept, 'x' AS added");
    const TableMetadata = { Name: 'evolved', Columns: listed.map((Name) => ({ Name, Type: 'string' })) };
    gateway.faults.inject({ on: 'GetTableMetadata', answer: { TableMetadata } });
    expect((await (await warehouses.open('trino')).describe('evolved', watch())).columns).toEqual([
      { name: 'kept', type: 'integer' },
      { name: 'added', type: 'varchar' },
    ]);
  });

  test('are listed across pages', async () => {
    const page = { TableMetadataList: [{ Name: 'from_the_first_page' }], NextToken: '0' };
    gateway.faults.inject({ on: 'ListTableMetadata', answer: page, times: 1 });
    const names = await (await warehouses.open('trino', { catalog: 'tpch', database: 'tiny' })).listTables(watch());
    expect(names).toEqual(expect.arrayContaining(['from_the_first_page', 'lineitem']));
  });
});

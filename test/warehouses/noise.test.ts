// Noise in every row, which no checksum can settle, on the real engines. NOISE_ROWS sets the table's size.
import { expect, test } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { limitsFor } from '../../src/engine/limits.ts';
import { columnOf, differingOf, exportOf, IN_SQL, never, pinned } from '../support/compare.ts';
import { NOISY_COLUMNS, noisyTable } from '../support/noise.ts';
import { useWarehouses } from './harness/fixture.ts';
import { ENGINES } from './harness/warehouses.ts';

const warehouses = await useWarehouses();
const ROWS = Number(process.env.NOISE_ROWS ?? 1_000_000);
const WRONG_ROW = 765_432;

test('noise on every value passes across Trino and Spark, and one wrong row is found', {
  timeout: 1_200_000,
}, async ({ annotate }) => {
  await warehouses.load(['trino'], 'noisy', noisyTable(ROWS));
  for (const wrongRow of [-1, WRONG_ROW]) {
    await warehouses.load(['spark'], 'noisy', noisyTable(ROWS, 0.7, wrongRow));
    const old = await warehouses.open('trino');
    let bytes = 0;
    const counting = {
      ...old,
      async query(sql, context) {
        const answer = await old.query(sql, context);
        for (const row of answer.rows) for (const cell of row) bytes += cell?.length ?? 0;
        return answer;
      },
    };
    const drivers = { old: counting, new: await warehouses.open('spark') };
    const result = await createComparison(drivers, { name: 'noisy', ...pinned('id') }).run(never);
    await annotate(`${result.seconds} s, ${JSON.stringify(result.cost)}, ${bytes} bytes from Trino`);
    expect([result.status, result.error]).toEqual([wrongRow < 0 ? 'PASS' : 'FAIL', undefined]);
    expect(differingOf(result)).toEqual(wrongRow < 0 ? {} : { c: 1 });
    expect(columnOf(result, 'c').examples.map(({ key }) => key)).toEqual(wrongRow < 0 ? [] : [[String(WRONG_ROW)]]);
    // Beside the codes come the statistics and the samples, which do not grow with the rows.
    expect(bytes).toBeLessThan(1.05 * ROWS * NOISY_COLUMNS.length + 3_000_000);
  }
});

test.for(ENGINES)('two schemas of %s are joined there', async (engine) => {
  const elsewhere = `${warehouses.schema}_new`;
  await warehouses.load([engine], 'joined', noisyTable(50_000));
  await warehouses.load([engine], 'joined_new', `${noisyTable(50_000, 0.7, 4242)} WHERE i >= 20000 OR i = 4242`);
  await warehouses.execute(engine, `CREATE SCHEMA ${elsewhere}`);
  await warehouses.execute(engine, `CREATE VIEW ${elsewhere}.joined AS SELECT * FROM ${warehouses.schema}.joined_new`);
  const drivers = {
    old: await warehouses.open(engine),
    new: await warehouses.open(engine, engine === 'trino' ? { database: elsewhere } : { schema: elsewhere }),
  };
  const steps = new Set();
  const listener = (event) => event.type === 'query' && steps.add(`${event.query.purpose} ${event.query.state}`);
  const comparison = createComparison(drivers, { name: 'joined', ...pinned('id') }, listener);
  const result = await comparison.run(never);
  expect(result.key).toMatchObject({ matched: 30_001, only_old: 19_999, only_new: 0, estimated: false });
  expect(differingOf(result)).toEqual({ c: 1 });
  expect(steps).toContain('join the keys done');
  expect(steps).toContain('join the two sides done');
  expect(await exportOf(comparison)).toHaveLength(20_000);
});

test('max_scan stops a stream', async () => {
  await warehouses.load(['trino'], 'budget', noisyTable(300_000));
  await warehouses.load(['spark'], 'budget', noisyTable(300_000, 0.7));
  const spec = { name: 'budget', ...pinned('id') };
  let scanned = 0;
  let streaming = false;
  await warehouses.compare(spec, never, (event) => {
    streaming ||= event.type === 'query' && event.query.purpose.startsWith('stream');
    if (!streaming && event.type === 'progress') scanned = event.result.cost.bytes_scanned;
  });
  const result = await warehouses.compare({ ...spec, maxScanBytes: scanned + 1_000_000 });
  expect(result).toMatchObject({ status: 'ERROR', error: expect.stringContaining('max_scan') });
  expect(result.columns.map(({ name }) => name)).toEqual(['id']);
  expect(await warehouses.running()).toEqual([]);
});

test('a key with more rows than a page holds is paired in order on both engines', async () => {
  const rows = (share: number) => `SELECT 'all' AS kind, a, c FROM (${noisyTable(3000, share)})`;
  await warehouses.load(['trino'], 'keyless', rows(0));
  await warehouses.load(['spark'], 'keyless', `SELECT kind, a, c + (a < 3)::INT * 100 AS c FROM (${rows(0.7)})`);
  const drivers = { old: await warehouses.open('trino'), new: await warehouses.open('spark') };
  const limits = { ...limitsFor(true), ...IN_SQL, pageBytes: 100_000, fetchRows: 1000 };
  const result = await createComparison(drivers, { name: 'keyless', ...pinned('kind') }, undefined, limits).run(never);
  expect([result.error, differingOf(result)]).toEqual([undefined, { c: 1 }]);
});

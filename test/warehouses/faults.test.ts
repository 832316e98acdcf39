// Whatever the services do, a comparison gives the right result or a clear error, and leaves nothing running.
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { eventually, readsData, STEPS, useWarehouses, watch } from './harness/fixture.ts';
import { ENGINES } from './harness/warehouses.ts';

const warehouses = await useWarehouses();

const key = { columns: ['id'], source: 'pinned' };
const oneCent = { name: 'payments', names: { new: 'payments_wrong' }, key };
const agreeing = { name: 'payments', key };

const payments = (extra: string) =>
  `SELECT range AS id, (range * 1.25 + ${extra})::DECIMAL(12,2) AS amount, 'n' || range AS note FROM range(3000)`;

beforeAll(async () => {
  await warehouses.load(ENGINES, 'payments', payments('0'));
  await warehouses.load(['spark'], 'payments_wrong', payments('if(range = 1234, 0.01, 0)'));
});

afterEach(async () => expect(await warehouses.running()).toEqual([]));

function expectTheCent(result) {
  expect(result).toMatchObject({ status: 'FAIL', key: { matched: 3000, only_old: 0, only_new: 0 } });
  expect(result.columns.filter(({ verdict }) => verdict !== 'equal')).toMatchObject([
    {
      name: 'amount',
      verdict: 'values',
      differing_rows: 1,
      examples: [{ key: ['1234'], old: '1542.50', new: '1542.51' }],
    },
  ]);
}

describe.each(ENGINES)('on %s', (engine) => {
  const { faults, running } = warehouses.gateways[engine];
  const other = warehouses.gateways[engine === 'trino' ? 'spark' : 'trino'];
  const side = engine === 'trino' ? 'old' : 'new';
  const steps = STEPS[engine];

  test('throttling and a cold start are waited out, and shown', async () => {
    const busy = engine === 'trino' ? { status: 400, type: 'TooManyRequestsException' } : { status: 429 };
    const injected = [
      faults.inject({ status: 503, times: 2 }),
      faults.inject({ ...busy, on: steps.start, sql: readsData, times: 3 }),
    ];
    const shown = new Set();
    expectTheCent(await warehouses.compare(oneCent, undefined, ({ progress }) => shown.add(progress?.waiting[side])));
    expect(injected.map(({ hits }) => hits)).toEqual([2, 3]);
    expect([...shown]).toEqual(expect.arrayContaining(['throttled', engine === 'trino' ? 'reconnecting' : 'starting']));
  });

  test('connections dropped at every step change nothing', async () => {
    const injected = [steps.start, steps.poll, steps.fetch].flatMap((on) =>
      ['request', 'reply'].map((drop) => faults.inject({ on, drop, sql: readsData, skip: 1, times: 1 })),
    );
    expectTheCent(await warehouses.compare(oneCent));
    expect(injected.map(({ hits }) => hits)).toEqual([1, 1, 1, 1, 1, 1]);
  });

  test('no single failed query, whichever it is, turns a difference into a pass', async () => {
    const statuses = [];
    for (let skip = 0; ; skip++) {
      const fault = faults.inject({ fail: 'Injected failure', sql: readsData, skip, times: 1 });
      const result = await warehouses.compare(oneCent);
      if (fault.hits === 0) break;
      statuses.push(result.status);
      if (result.status === 'ERROR') expect(result.error).toContain('Injected failure');
      else expectTheCent(result);
    }
    expect(statuses.length).toBeGreaterThan(1);
  });

  test('when every query fails, a table that agrees does not pass', async () => {
    faults.inject({ fail: 'Injected failure', sql: readsData });
    expect(await warehouses.compare(agreeing)).toMatchObject({
      status: 'ERROR',
      error: expect.stringContaining('Injected failure'),
    });
  });

  test('a query that is too wide is split', async () => {
    const fail = engine === 'trino' ? 'COMPILER_ERROR: Query exceeded maximum columns' : 'Code grows beyond 64 KB';
    const fault = faults.inject({ fail, sql: (sql) => readsData(sql) && /amount/.test(sql) && /note/.test(sql) });
    expect(await warehouses.compare(agreeing)).toMatchObject({ status: 'PASS', columns: { length: 3 } });
    expect(fault.hits).toBeGreaterThan(0);
  });

  test("an expired token says what to do, and stops the other side's query", async () => {
    other.faults.inject({ endless: true, sql: readsData });
    faults.inject({
      on: steps.start,
      sql: readsData,
      status: engine === 'trino' ? 400 : 401,
      type: 'ExpiredTokenException',
    });
    const advice = engine === 'trino' ? /expired.*aws sso login/ : /expired.*DATABRICKS_TOKEN/;
    expect(await warehouses.compare(agreeing)).toMatchObject({ status: 'ERROR', error: expect.stringMatching(advice) });
  });

  test('a query that never ends is stopped by the timeout', async () => {
    faults.inject({ endless: true });
    expect(await warehouses.compare({ ...agreeing, timeoutSeconds: 4 })).toMatchObject({ status: 'TIMEOUT' });
  });

  test('a query that never ends is stopped by leaving', async () => {
    faults.inject({ endless: true, sql: readsData });
    const screen = watch();
    const result = warehouses.compare(agreeing, screen.signal);
    await eventually(async () => (await running()).filter(readsData)).not.toEqual([]);
    screen.abort();
    expect(await result).toMatchObject({ status: 'ERROR' });
  });

  test('a table that is not there is named', async () => {
    const result = await warehouses.compare({ ...agreeing, names: { [side]: 'paymnets' } });
    expect(result).toMatchObject({ status: 'ERROR', error: expect.stringMatching(/paymnets.*Check the name/) });
  });
});

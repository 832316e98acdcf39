// A dbt model in a schema that is the same for every target, where the two sides may find one table in it.
import { afterAll, describe, expect, test } from 'vitest';
import { manifestJson, model } from '../dbt/manifests.ts';
import { runCli, scratch } from '../support/cli.ts';
import { usePostgres } from './harness/fixture.ts';
import { PASSWORD, startPostgres } from './harness/postgres.ts';

const [first, second] = [await usePostgres(), await startPostgres()];
afterAll(() => second.stop());

for (const [server, amount] of [
  [first, 1],
  [second, 2],
]) {
  await server.execute(`CREATE SCHEMA before; CREATE SCHEMA after; CREATE SCHEMA gold;
    CREATE TABLE before.orders AS SELECT 1 AS id; CREATE TABLE after.orders AS SELECT 1 AS id;
    CREATE TABLE gold.revenue AS SELECT 1 AS id, ${amount} AS amount`);
}

const config = { unique_key: 'id' };
const ORDERS = model('orders', [], { config });
const REVENUE = model('revenue', [], { schema: 'gold', config: { ...config, schema: 'gold' } });

const side = ({ connection }, schema: string, settings = {}) => ({
  ...connection,
  password: undefined,
  schema,
  ...settings,
});

async function run(old: object, { tables = {}, dbt = {} } = {}) {
  const environments = { pair: { old, new: side(first, 'after') } };
  const cwd = scratch({
    'driftscope.yml': JSON.stringify({ version: 1, environments, dbt: { manifest: 'new.json', ...dbt }, tables }),
    'new.json': manifestJson([ORDERS, REVENUE], { adapter: 'postgres' }),
    'old.json': manifestJson([ORDERS], { adapter: 'postgres' }),
  });
  const env = { PGPASSWORD: PASSWORD, PGDATABASE: '' };
  const { code, stdout, stderr } = await runCli(['run', '--format', 'json'], { cwd, env });
  const statuses = Object.fromEntries(JSON.parse(stdout).tables.map(({ name, status }) => [name, status]));
  return { code, statuses, stdout, stderr };
}

describe('on two servers whose databases have one name', () => {
  const old = side(second, 'before');

  test('it fails the gate, with the cause', async () => {
    expect(await run(old)).toMatchObject({
      code: 2,
      statuses: { orders: 'PASS', revenue: 'ERROR' },
      stdout: expect.stringMatching(/schema gold, which may be the same one on both sides.*`names`/),
    });
  });

  test('it is compared once the config names it', async () => {
    const tables = { revenue: { names: { old: 'gold.revenue', new: 'gold.revenue' } } };
    expect(await run(old, { tables })).toMatchObject({ code: 1, statuses: { orders: 'PASS', revenue: 'FAIL' } });
  });

  test("it is skipped if the old project's manifest lacks it", async () => {
    const { code, statuses } = await run(old, { dbt: { old_manifest: 'old.json' } });
    expect([code, statuses]).toEqual([0, { orders: 'PASS' }]);
  });
});

test('in one database it is one table, so it is skipped and named', async () => {
  const { code, statuses, stderr } = await run(side(first, 'before'));
  expect([code, statuses]).toEqual([0, { orders: 'PASS' }]);
  expect(stderr).toMatch(/Skipped 1 dbt table .*: revenue/);
});

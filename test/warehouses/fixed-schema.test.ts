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

function command(args: string[], old: object, { tables = {}, dbt = {}, models = [ORDERS, REVENUE] } = {}) {
  const environments = { pair: { old, new: side(first, 'after') } };
  const cwd = scratch({
    'driftscope.yml': JSON.stringify({ version: 1, environments, dbt: { manifest: 'new.json', ...dbt }, tables }),
    'new.json': manifestJson(models, { adapter: 'postgres' }),
    'old.json': manifestJson([ORDERS], { adapter: 'postgres' }),
  });
  return runCli(args, { cwd, env: { PGPASSWORD: PASSWORD, PGDATABASE: '' } });
}

async function run(old: object, settings = {}) {
  const { code, stdout, stderr } = await command(['run', '--format', 'json'], old, settings);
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

describe('in one database, where it is one table', () => {
  const old = side(first, 'before');

  test('it is skipped for that reason, apart from a model that the old side lacks', async () => {
    const { code, statuses, stdout, stderr } = await run(old, { models: [ORDERS, REVENUE, model('step', [])] });
    expect([code, statuses]).toEqual([0, { orders: 'PASS' }]);
    expect(stderr).toMatch(/Skipped 1 dbt table in a schema that both sides share: revenue/);
    expect(stderr).toMatch(/Skipped 1 dbt table that the old side lacks: step/);
    expect(JSON.parse(stdout).coverage.skipped).toEqual([
      { name: 'step', reason: 'new_dbt_step' },
      { name: 'revenue', reason: 'shared_dbt_schema' },
    ]);
  });

  test('a run with no other model is refused, with the cause', async () => {
    expect(await command(['run'], old, { models: [REVENUE] })).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/in a schema that both sides share: revenue.*`names`/s),
    });
  });

  test('listed in the config, it fails the gate, with the cause', async () => {
    expect(await run(old, { tables: { revenue: {} } })).toMatchObject({
      code: 2,
      statuses: { orders: 'PASS', revenue: 'ERROR' },
      stdout: expect.stringMatching(/schema gold, which is the same one on both sides.*`names`/),
    });
  });

  test('a trace says why it went unchecked', async () => {
    const { stdout } = await command(['trace', 'revenue'], old);
    expect(stdout).toContain('in a schema that both sides may share');
  });
});

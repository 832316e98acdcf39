// The built command, across both services.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { isolatedEnv, runCli, scratch, startCli } from '../support/cli.ts';
import { eventually, readsData, useWarehouses } from './harness/fixture.ts';
import { SERVICE_PRINCIPAL } from './harness/oauth-server.ts';
import { ENGINES } from './harness/warehouses.ts';

const warehouses = await useWarehouses();
const gateways = Object.values(warehouses.gateways);

beforeAll(async () => {
  const rows = 'FROM range(500) AS t(id)';
  await warehouses.load(ENGINES, 'orders', `SELECT id, id * 1.5::DOUBLE AS amount ${rows}`);
  await warehouses.load(
    ['trino'],
    'legacy',
    `SELECT id, id * 100 AS cents, id / 7 AS rate, 'a' AS note, 1 AS loaded ${rows}`,
  );
  const renamed = "id, id AS cents, id / 7 * 1.0001 AS rate, 'a' AS remark, 2 AS loaded, id >= 500 AS deleted";
  await warehouses.load(['spark'], 'modern', `SELECT ${renamed} FROM range(520) AS t(id)`);
});

const tables = {
  orders: { composite_key: ['id'] },
  moved: {
    composite_key: ['id'],
    names: { old: 'legacy', new: `spark_catalog.${warehouses.schema}.modern` },
    where: { new: 'NOT deleted' },
    ignore: ['loaded', 'deleted'],
    columns: { note: { names: { new: 'remark' } }, cents: { sql: { new: 'cents * 100' } }, rate: { tolerance: 1e-3 } },
  },
};

const options = (env = {}) => ({
  cwd: scratch({ 'driftscope.yml': stringify({ version: 1, environments: { prod: warehouses.environment }, tables }) }),
  env: { ...warehouses.variables, ...env },
});

test('a run prints only its report, with the cost, and closes its session', async () => {
  const principal = {
    DATABRICKS_CLIENT_ID: SERVICE_PRINCIPAL.client_id,
    DATABRICKS_CLIENT_SECRET: SERVICE_PRINCIPAL.client_secret,
  };
  const env = { ...principal, DATABRICKS_TOKEN: undefined, DATABRICKS_TELEMETRY_DISABLED: undefined };
  const { code, stdout, stderr } = await runCli(['run', '--format', 'json'], options(env));
  const report = JSON.parse(stdout);
  expect(report.tables).toMatchObject([0, 1].map(() => ({ status: 'PASS', rows: { old: 500, new: 500 } })));
  expect(code).toBe(0);
  const scanned = warehouses.gateways.trino.statements().reduce((sum, { bytesScanned }) => sum + bytesScanned, 0);
  expect(report.tables[0].cost.bytes_scanned + report.tables[1].cost.bytes_scanned).toBe(scanned);
  expect(report.tables[0].cost.usd).toBeGreaterThan(0);
  expect(stderr).not.toMatch(/warning|DBSQL|"level"/i);
  expect(stdout + stderr).not.toContain('not-a-secret');
  expect(warehouses.gateways.spark.strays).toEqual([]);
  expect(warehouses.gateways.spark.openSessions()).toBe(0);
});

test('--dry-run prints the SQL of both dialects and reads no data', async () => {
  const { code, stdout } = await runCli(['compare', '--table', 'orders', '--dry-run'], options());
  expect(code).toBe(0);
  expect(stdout).toContain(`"${warehouses.schema}"."orders"`);
  expect(stdout).toContain(`\`${warehouses.schema}\`.\`orders\``);
  expect(gateways.flatMap((gateway) => gateway.statements()).filter(({ sql }) => readsData(sql))).toEqual([]);
});

test.each([
  ['SIGINT', ['compare', '--table', 'orders']],
  ['SIGTERM', ['run']],
])('%s stops the queries on both services', async (signal, args) => {
  for (const { faults } of gateways) faults.inject({ endless: true, sql: readsData });
  const { child, done } = startCli(args, options());
  for (const { running } of gateways) await eventually(async () => (await running()).filter(readsData)).not.toEqual([]);
  child.kill(signal);
  expect((await done).code).toBe(130);
  expect(await warehouses.running()).toEqual([]);
});

test('a timeout stops the queries on both services', async () => {
  for (const { faults } of gateways) faults.inject({ endless: true });
  const { code, stdout } = await runCli(
    ['compare', '--table', 'orders', '--timeout', '5', '--format', 'json'],
    options(),
  );
  expect([code, JSON.parse(stdout).tables[0].status]).toEqual([2, 'TIMEOUT']);
  expect(await warehouses.running()).toEqual([]);
});

test('a refused token gives advice, no stack trace and not the token', async () => {
  const env = { DATABRICKS_TOKEN: 'dapi-EXPIRED-VALUE', DRIFTSCOPE_DEBUG: '1' };
  const { code, stdout, stderr } = await runCli(['compare', '--table', 'orders', '--format', 'json'], options(env));
  expect(code).toBe(2);
  expect(stdout + stderr).toContain('make a new one');
  expect(stdout + stderr).not.toMatch(/EXPIRED-VALUE|\n\s+at /);
  expect(await warehouses.running()).toEqual([]);
});

test('doctor finds nothing to fix', async () => {
  const { code, stdout } = await runCli(['doctor'], options());
  expect([code, stdout]).toEqual([0, expect.stringContaining(`athena ${warehouses.schema}`)]);
});

test('a program that calls the library prints nothing more, and ends by itself', async () => {
  const library = new URL('../../dist/index.js', import.meta.url);
  const call = JSON.stringify({ ...warehouses.environment, table: 'orders', key: ['id'] });
  const source = `console.log((await (await import('${library}')).compare(${call})).status);
    setTimeout(() => console.log('Something keeps the process alive.'), 3000).unref();`;
  const env = isolatedEnv(warehouses.variables);
  const printed = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', source], {
    env,
    timeout: 240_000,
  });
  expect(printed).toEqual({ stdout: 'PASS\n', stderr: '' });
  expect(warehouses.gateways.spark.openSessions()).toBe(0);
});

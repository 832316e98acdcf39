import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, scratch } from '../support/cli.ts';
import { STEPS, useWarehouses } from './harness/fixture.ts';
import { ENGINES } from './harness/warehouses.ts';

const warehouses = await useWarehouses();
const { token, ...databricks } = warehouses.connections.spark;

const flagsFor = (side, connection) =>
  Object.entries(connection).flatMap(([name, value]) => [`--${side}-${name.replaceAll('_', '-')}`, value]);

test('init writes a config for Athena and Databricks, and doctor checks it without a scan', async () => {
  await warehouses.load(ENGINES, 'orders', "SELECT range AS id, DATE '2026-01-01' AS day FROM range(1000)");
  const cwd = scratch();
  const path = join(cwd, 'driftscope.yml');
  const run = (args, DATABRICKS_TOKEN = token) => runCli(args, { cwd, env: { DATABRICKS_TOKEN } });

  const init = await run(['init', ...flagsFor('old', warehouses.connections.trino), ...flagsFor('new', databricks)]);
  expect(init).toMatchObject({ code: 0, stderr: expect.stringContaining('1 table on both sides: orders') });
  const written = readFileSync(path, 'utf8');
  expect(written).not.toContain(token);

  const configure = (settings) => writeFileSync(path, written.replace('{ tier: 1 }', `{ ${settings} }`));
  configure('composite_key: [id], date_col: day, where: id > 5');
  expect(await run(['doctor'])).toMatchObject({ code: 0, stdout: expect.stringContaining('orders: readable on both') });
  expect(
    warehouses.gateways.trino
      .statements()
      .map(({ bytesScanned }) => bytesScanned)
      .filter(Boolean),
  ).toEqual([]);

  configure('composite_key: [id], where: { new: nope > 5 }');
  const fail = 'Access Denied: Cannot select from table orders';
  warehouses.gateways.trino.faults.inject({ on: STEPS.trino.start, sql: /AS q LIMIT 0/, fail });
  const denied = await run(['doctor']);
  expect(denied.stdout).toMatch(/FAIL +orders, old side: .*Access Denied.*FAIL +orders, new side: .*nope/s);
  expect(denied.code).toBe(2);

  const signedOut = await run(['doctor'], 'expired-token');
  expect(signedOut.stdout).toMatch(/ok +old .*\nFAIL +new .*token/);
  expect(signedOut.stdout + signedOut.stderr).not.toContain('expired-token');
  expect(signedOut.code).toBe(2);
  expect(await warehouses.running()).toEqual([]);
});

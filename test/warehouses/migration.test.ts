import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { runCli, scratch } from '../support/cli.ts';
import { expectOnlyFaults, migration } from '../support/migration.ts';
import { useWarehouses } from './harness/fixture.ts';

const warehouses = await useWarehouses();

test('after suggest --write, a run across Trino and Spark shows exactly the real faults', async () => {
  const tables = migration(Number(process.env.MIGRATION_SEED ?? 1), { tables: 4, faulty: 3, lookalikes: 2 });
  for (const table of tables) {
    await Promise.all([
      warehouses.load(['trino'], table.oldName, table.old),
      warehouses.load(['spark'], table.name, table.new),
    ]);
  }
  const cwd = scratch({ 'driftscope.yml': stringify({ version: 1, environments: { prod: warehouses.environment } }) });
  const cli = (...args: string[]) => runCli(args, { cwd, env: warehouses.variables });

  expect(await cli('suggest', '--write')).toMatchObject({ code: 0 });
  expectOnlyFaults(JSON.parse((await cli('run', '--format', 'json')).stdout), tables);
});

// MIGRATION_SEED runs it on another migration.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { runCli, scratch } from '../support/cli.ts';
import { writeParquet } from '../support/duck.ts';
import { expectOnlyFaults, migration } from '../support/migration.ts';

test('after suggest --write, a run of 50 tables shows exactly the real faults', { timeout: 600_000 }, async () => {
  const tables = migration(Number(process.env.MIGRATION_SEED ?? 1));
  const cwd = scratch();
  for (const table of tables) {
    await writeParquet(join(cwd, 'old', `${table.oldName}.parquet`), table.old);
    await writeParquet(join(cwd, 'new', `${table.name}.parquet`), table.new);
  }
  await writeParquet(join(cwd, 'old', 'never_moved.parquet'), tables[0].old.replace('t0 ', 'other '));
  expect((await runCli(['init', 'old', 'new'], { cwd })).code).toBe(0);
  const run = async () => JSON.parse((await runCli(['run', '--format', 'json'], { cwd })).stdout);
  expect(new Set((await run()).tables.map(({ status }) => status))).toEqual(new Set(['FAIL']));

  const { code, stdout, stderr } = await runCli(['suggest', '--write', '--format', 'json'], { cwd });
  expect([code, stderr]).toEqual([0, '']);
  expect(JSON.parse(stdout).unpaired).toEqual({ old: ['never_moved'], new: [] });
  expectOnlyFaults(await run(), tables);

  const config = readFileSync(join(cwd, 'driftscope.yml'), 'utf8');
  expect(parse(config).defaults).toMatchObject({
    ignore: ['_loaded_at', '_airbyte_extracted_at'],
    columns: {
      tags: { compare: 'unordered' },
      amount: { abs_tolerance: 0.005 },
      geo_lat: { names: { old: 'geoLat' } },
    },
  });
  await runCli(['suggest', '--write'], { cwd });
  expect(readFileSync(join(cwd, 'driftscope.yml'), 'utf8')).toBe(config);
});

import { expect, test } from 'vitest';
import { manifestJson, snapshot } from '../dbt/manifests.ts';
import { FAULTS, KINDS, snapshotRows } from '../dbt/snapshot-rows.ts';
import { scratch } from '../support/cli.ts';
import { jsonCli } from '../support/gate.ts';
import { useWarehouses } from './harness/fixture.ts';

const warehouses = await useWarehouses();

test.each([
  ['dated_check', FAULTS.movedEnd],
  ['new_record', FAULTS.movedEnd],
  ['check', FAULTS.lostVersion],
] as const)("a %s snapshot's history is compared across Trino and Spark", async (kind, fault) => {
  const [right, wrong] = [`snap_${kind}`, `snap_${kind}_wrong`];
  await warehouses.load(['trino'], right, snapshotRows(kind, 'old'));
  await warehouses.load(['spark'], right, snapshotRows(kind, 'new'));
  await warehouses.load(['spark'], wrong, fault(snapshotRows(kind, 'new')));
  const cwd = scratch({
    'manifest.json': manifestJson([right, wrong].map((name) => snapshot(name, KINDS[kind]))),
    'driftscope.yml': JSON.stringify({
      version: 1,
      environments: { prod: warehouses.environment },
      dbt: { manifest: 'manifest.json' },
      tables: { [wrong]: { names: { old: right } } },
    }),
  });
  const { statuses, stderr } = await jsonCli(['run'], { cwd, env: warehouses.variables });
  expect(statuses, stderr).toEqual({ [right]: 'PASS', [wrong]: 'FAIL' });
});

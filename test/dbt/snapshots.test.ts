import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli, scratch } from '../support/cli.ts';
import { runSql } from '../support/duck.ts';
import { jsonCli } from '../support/gate.ts';
import { manifestJson, snapshot } from './manifests.ts';
import { FAULTS, KINDS, snapshotRows } from './snapshot-rows.ts';

type Snapshots = Record<string, { config: object; old: string; new: string }>;

async function project(snapshots: Snapshots, settings = {}, format = 'parquet') {
  const environments = { e: { old: { type: 'files', path: 'old' }, new: { type: 'files', path: 'new' } } };
  const cwd = scratch({
    'manifest.json': manifestJson(Object.entries(snapshots).map(([name, { config }]) => snapshot(name, config))),
    'driftscope.yml': JSON.stringify({ version: 1, environments, dbt: { manifest: 'manifest.json' }, ...settings }),
  });
  for (const side of ['old', 'new']) {
    mkdirSync(join(cwd, side));
    const copies = Object.entries(snapshots).map(
      ([name, sides]) => `COPY (${sides[side]}) TO '${cwd}/${side}/${name}.${format}'`,
    );
    await runSql(copies.join(';'));
  }
  return { cwd, run: () => jsonCli(['run'], { cwd }) };
}

const moved = (kind, fault = (rows: string) => rows) => ({
  config: KINDS[kind],
  old: snapshotRows(kind, 'old'),
  new: fault(snapshotRows(kind, 'new')),
});
const blamed = ({ columns }) => columns.filter(({ differing_rows }) => differing_rows > 0).map(({ name }) => name);

describe.each(['parquet', 'csv'])('in %s', (format) => {
  it.each([
    ['timestamp', ['dbt_valid_to']],
    ['dated_check', ['dbt_valid_to']],
    ['invalidate', ['dbt_valid_to_on_update']],
    ['new_record', ['dbt_valid_to_on_update']],
    ['check', []],
  ])('a %s snapshot passes when it was moved rightly, and fails for each fault in its history', async (kind, ends) => {
    const faulty = Object.entries(FAULTS).map(([name, fault]) => [name, moved(kind, fault)]);
    const { tables } = await (await project({ right: moved(kind), ...Object.fromEntries(faulty) }, {}, format)).run();
    expect(tables.right).toMatchObject({ status: 'PASS', key: { source: 'dbt', matched: tables.right.rows.old } });
    expect(tables.lostHistory).toMatchObject({ status: 'FAIL', key: { only_new: 0 }, causes: [] });
    expect(tables.lostVersion).toMatchObject({ status: 'FAIL', key: { only_old: 1, only_new: 0 } });
    expect(tables.reopened.status).toBe('FAIL');
    expect([tables.lostVersion, tables.wrongPast, tables.movedEnd].map(blamed)).toEqual([[], ['plan'], ends]);
    expect(tables.movedEnd.status).toBe(ends.length > 0 ? 'FAIL' : 'PASS');
  });
});

it('names what it left out, also of a table that passes', async () => {
  const snapshots = { a: moved('timestamp'), b: moved('check'), c: moved('timestamp', FAULTS.lostHistory) };
  const { cwd } = await project(snapshots, { tables: { c: { snapshot_rows: 'current' } } });
  const { code, stdout } = await runCli(['run'], { cwd });
  expect(stdout).toMatch(/`a`: .*history.*: dbt_scd_id\.$/m);
  expect(stdout).toMatch(/`b`: .*: dbt_scd_id, dbt_updated_at, dbt_valid_from, dbt_valid_to\./);
  expect(stdout).toMatch(/`c`: Only the current rows/);
  expect(code).toBe(0);
  expect((await runCli(['doctor'], { cwd })).code).toBe(0);
});

it('takes dates for run times when updated_at reads the clock, or the config ignores them', async () => {
  const snapshots = {
    clock: { ...moved('check'), config: { strategy: 'check', updated_at: 'current_timestamp()' } },
    loaded: { ...moved('check'), config: KINDS.timestamp },
  };
  const { run } = await project(snapshots, { tables: { loaded: { ignore: ['dbt_valid_from'] } } });
  expect((await run()).statuses).toEqual({ clock: 'PASS', loaded: 'PASS' });
});

it("follows renamed columns, on a side that still has dbt's names too", async () => {
  const renamed = (fault) => ({
    ...moved(
      'invalidate',
      (rows) => `SELECT * RENAME (dbt_valid_from AS starts, dbt_valid_to AS ends) FROM (${fault(rows)})`,
    ),
    config: { ...KINDS.invalidate, snapshot_meta_column_names: { dbt_valid_from: 'starts', dbt_valid_to: 'ends' } },
  });
  const { run } = await project({ right: renamed(String), wrong: renamed(FAULTS.movedEnd) });
  expect((await run()).statuses).toEqual({ right: 'PASS', wrong: 'FAIL' });
});

it('says how to go on when a side keeps no history', async () => {
  const { tables } = await (await project({ s: { ...moved('timestamp'), old: 'SELECT 1 AS id' } })).run();
  expect(tables.s).toMatchObject({ status: 'ERROR', error: expect.stringContaining('snapshot_rows: current') });
});

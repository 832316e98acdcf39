import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { differingOf, never, pinned } from '../support/compare.ts';
import { readsData, useWarehouses, watch } from './harness/fixture.ts';

const warehouses = await useWarehouses();
const gateway = warehouses.gateways.trino;
const execute = (sql: string) => warehouses.execute('trino', sql);

let tables = 0;
async function icebergTable(columns = '1 AS id, 10 AS a, 20 AS b') {
  const name = `t${tables++}`;
  const path = `iceberg.${warehouses.schema}.${name}`;
  await execute(`CREATE TABLE ${path} AS SELECT ${columns}`);
  const [[first]] = await execute(`SELECT CAST(snapshot_id AS VARCHAR) FROM "${name}$snapshots"`);
  return { name, path, first };
}

/** For states that this Trino cannot make. The file is edited as text, since its ids do not fit a JS number. */
async function editMetadata(name: string, edit: (json: string) => string) {
  const [[list]] = await execute(`SELECT manifest_list FROM "${name}$snapshots" LIMIT 1`);
  const folder = fileURLToPath(new URL('.', list));
  const latest = readdirSync(folder)
    .filter((file) => file.endsWith('.metadata.json'))
    .sort()
    .at(-1);
  writeFileSync(join(folder, latest), edit(readFileSync(join(folder, latest), 'utf8')));
  rmSync(join(folder, `.${latest}.crc`), { force: true });
}

const idsIn = async (driver, { relation }) =>
  (await driver.query(`SELECT CAST(t.id AS VARCHAR) FROM ${relation} AS t ORDER BY 1`, watch())).rows.flat();

test.each([
  ['Athena', 'trino', []],
  ['Athena without GetTableMetadata', 'trino', ['GetTableMetadata']],
  ['Trino', 'trinoServer', []],
])('%s reads one snapshot, whatever is written meanwhile', async (_, engine, deniedActions) => {
  gateway.access.deniedActions = deniedActions;
  const { name, path, first } = await icebergTable();
  const driver = await warehouses.open(engine);
  const before = await driver.describe(name, watch());
  await execute(`INSERT INTO ${path} VALUES (2, 0, 0)`);
  const after = await driver.describe(name, watch());
  expect(before.snapshot).toBe(`Iceberg snapshot ${first}`);
  expect([await idsIn(driver, before), await idsIn(driver, after)]).toEqual([['1'], ['1', '2']]);
});

test('the current snapshot is not the newest, which was rolled back and is kept on a branch', async () => {
  const { name, path, first } = await icebergTable();
  await execute(`INSERT INTO ${path} VALUES (2, 0, 0)`);
  const [[newest]] = await execute(`SELECT CAST(snapshot_id AS VARCHAR) FROM "${name}$refs"`);
  await execute(`CALL iceberg.system.rollback_to_snapshot('${warehouses.schema}', '${name}', ${first})`);
  const branch = `"audit": { "snapshot-id": ${newest}, "type": "branch" },`;
  await editMetadata(name, (json) => json.replace(/"refs"\s*:\s*\{/, `$&${branch}`));
  expect(await execute(`SELECT name FROM "${name}$refs" ORDER BY 1`)).toEqual([['audit'], ['main']]);
  const driver = await warehouses.open('trino');
  const source = await driver.describe(name, watch());
  expect([source.snapshot, await idsIn(driver, source)]).toEqual([`Iceberg snapshot ${first}`, ['1']]);
  expect(gateway.statements().filter(({ sql }) => !readsData(sql))).toHaveLength(2);
});

const NESTED = `1 AS id, CAST(ROW(1, ROW(2, 3)) AS ROW("Zip" integer, "order" ROW(p integer, q integer))) AS s`;

test.each([
  ['structs', NESTED],
  ['arrays and maps', `1 AS id, ARRAY[CAST(ROW(1) AS ROW(n integer))] AS l, MAP(ARRAY['k'], ARRAY[1]) AS m`],
  ['names that need quotes', `1 AS id, 2 AS "Net: €", 3 AS "a""b", 4 AS "select"`],
  ['a plan of several pages', ['1 AS id', ...Array.from({ length: 300 }, (_, at) => `${at} AS c${at}`)].join(', ')],
])('a table with %s is held to its snapshot', async (_, columns) => {
  const { name, first } = await icebergTable(columns);
  const source = await (await warehouses.open('trino')).describe(name, watch());
  expect([source.snapshot, source.notes]).toEqual([`Iceberg snapshot ${first}`, undefined]);
});

describe.each([
  ['Athena', 'trino'],
  ['Trino', 'trinoServer'],
])('on %s, a table does not pass on the values that it had before', (_, engine) => {
  test.each([
    ['a column', '1 AS id, 20 AS b', 'b'],
    ['the field of a struct', NESTED, 's."order".q'],
  ])('%s was dropped and added again', async (_, columns, emptied) => {
    const [altered, copy] = [await icebergTable(columns), await icebergTable(columns)];
    const drivers = { old: await warehouses.open(engine), new: await warehouses.open(engine) };
    const spec = { name: 't', names: { old: altered.name, new: copy.name }, ...pinned('id') };
    const compare = async () => differingOf(await createComparison(drivers, spec).run(never));
    const [column] = emptied.split('.');
    expect(await compare()).toEqual({});
    await execute(`ALTER TABLE ${altered.path} DROP COLUMN ${emptied}`);
    await execute(`ALTER TABLE ${altered.path} ADD COLUMN ${emptied} integer`);
    expect(await compare()).toEqual({ [column]: 1 });
  });
});

test('a snapshot that is gone counts as a change', async () => {
  const { name, path } = await icebergTable();
  const driver = await warehouses.open('trino');
  const source = await driver.describe(name, watch());
  await execute(`DROP TABLE ${path}`);
  await execute(`CREATE TABLE ${path} AS SELECT 2 AS id`);
  await expect(idsIn(driver, source)).rejects.toMatchObject({ kind: 'changed' });
});

describe('a table is read as it is now', () => {
  async function expectUnpinned(name: string, columns: string[], note: RegExp) {
    const source = await (await warehouses.open('trino')).describe(name, watch());
    expect(source.columns.map((column) => `${column.name} ${column.type}`)).toEqual(columns);
    expect(source.notes).toEqual([expect.stringMatching(note)]);
    expect(source.snapshot).toBeUndefined();
    expect(source.relation).not.toContain('VERSION');
  }
  const UNCHANGED = ['id integer', 'a integer', 'b integer'];

  test.each([
    ['ADD COLUMN c date', [...UNCHANGED, 'c date']],
    ['DROP COLUMN a', ['id integer', 'b integer']],
    ['RENAME COLUMN b TO c', ['id integer', 'a integer', 'c integer']],
    ['ALTER COLUMN b SET DATA TYPE bigint', ['id integer', 'a integer', 'b bigint']],
  ])('when its last snapshot is from before %s', async (change, columns) => {
    const { name, path } = await icebergTable();
    await execute(`ALTER TABLE ${path} ${change}`);
    await expectUnpinned(name, columns, /columns have changed/);
  });

  test.each([
    ['its metadata tables are denied', /\$refs/],
    ['time travel is denied', /FOR VERSION/],
  ])('when %s', async (_, sql) => {
    const { name } = await icebergTable();
    gateway.faults.inject({ sql, fail: 'Access Denied: not for this role', errorType: 1500 });
    await expectUnpinned(name, UNCHANGED, /not for this role/);
  });

  test.each([
    ['ADD COLUMN s.added integer', 'row(a integer, b integer, added integer)', /added/],
    ['DROP COLUMN s.a', 'row(b integer)', /columns have changed/],
  ])('when its last snapshot is from before %s', async (change, type, note) => {
    const { name, path } = await icebergTable('CAST(ROW(1, 2) AS ROW(a integer, b integer)) AS s');
    await execute(`ALTER TABLE ${path} ${change}`);
    await expectUnpinned(name, [`s ${type}`], note);
  });

  test('when the plan does not say which fields it reads', async () => {
    const { name } = await icebergTable();
    const answer = { ResultSet: { Rows: [{ Data: [{ VarCharValue: 'Fragment 0 [SOURCE]' }] }] } };
    gateway.faults.inject({ on: 'GetQueryResults', sql: /^EXPLAIN/, answer });
    await expectUnpinned(name, UNCHANGED, /does not show/);
  });

  test('when it has no snapshot', async () => {
    const { name } = await icebergTable();
    // Trino gives every table a first snapshot, and Athena does not.
    const none = { 'current-snapshot-id': -1, refs: {}, snapshots: [], 'snapshot-log': [], statistics: [] };
    await editMetadata(name, (json) => JSON.stringify({ ...JSON.parse(json), ...none }));
    await expectUnpinned(name, UNCHANGED, /has none/);
  });
});

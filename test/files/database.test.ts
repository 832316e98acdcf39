import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connectionForPath } from '../../src/adapters/local/connection-for-path.ts';
import { runSql, tempDir } from '../support/duck.ts';
import { context, fileOf, open, problem, read, select } from './helpers.ts';

const type = 'duckdb';

async function database(sql, name = 'sales.duckdb') {
  const path = join(tempDir(), name);
  await runSql(sql, path);
  return path;
}

test('lists tables and views, and finds them in any case and under any qualification', async () => {
  const path = await database(
    'CREATE TABLE T AS SELECT 1 AS id; CREATE VIEW v AS FROM T; CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 2 AS id',
    'sales.db',
  );
  expect(connectionForPath(path).connection).toEqual({ type, path });
  expect(await (await open(path, { type })).listTables(context)).toEqual(['T', 'v', 's.t']);
  expect(await (await open(path, { type, schema: 'S' })).listTables(context)).toEqual(['t']);
  const ids = ['t', 'S.T', 'sales.s.t'].map(async (name) => (await read(path, { type }, name)).rows[0][0]);
  expect(await Promise.all(ids)).toEqual(['1', '2', '2']);
  await expect(read(path, { type }, 'x')).rejects.toMatchObject(problem('no_such_table', /no table x/));
});

test('views that name their catalog read their own side when both files have one name', async () => {
  const make = (id) => database(`CREATE TABLE base AS SELECT ${id} AS id; CREATE VIEW t AS FROM sales.main.base`);
  const sides = await Promise.all([read(await make(1), { type }), read(await make(2), { type })]);
  expect(sides.map(({ rows }) => rows)).toEqual([[['1']], [['2']]]);
});

test('is opened read-only', async () => {
  const path = await database('CREATE TABLE t AS SELECT 1 AS id');
  const before = readFileSync(path);
  const driver = await open(path, { type });
  await expect(driver.query('DELETE FROM t', context)).rejects.toThrow(/read-only/);
  await driver.close();
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('a locked database says who holds it, and opens once they let go', async () => {
  const path = await database('CREATE TABLE t AS SELECT 1 AS id');
  const hold = `require('@duckdb/node-api').DuckDBInstance.create(process.argv[1]).then((held) => {
    globalThis.held = held; console.log('open'); process.stdin.resume(); })`;
  const writer = spawn(process.execPath, ['-e', hold, path]);
  onTestFinished(() => void writer.kill());
  await once(writer.stdout, 'data');
  const driver = await open(path, { type });
  await expect(driver.listTables(context)).rejects.toMatchObject(
    problem('connection', `is locked: .*PID ${writer.pid}`),
  );
  writer.kill();
  await once(writer, 'exit');
  expect(await driver.listTables(context)).toEqual(['t']);
});

test('a replaced database is noticed and opened afresh', async () => {
  const path = await database('CREATE TABLE t AS SELECT 1 AS id');
  const driver = await open(path, { type });
  const { changed } = await driver.describe('t', context);
  expect(await changed()).toBe(false);
  renameSync(await database('CREATE TABLE t AS SELECT 2 AS id'), path);
  expect(await changed()).toBe(true);
  expect(await select(driver, (await driver.describe('t', context)).relation, ['id'])).toEqual([['2']]);
});

// DuckDB crashes the process if a database is closed while it is being connected to.
test('a database closes only after taking over the memory of one that closed just before', async () => {
  const drivers = [
    await open(await database('FROM range(1)'), { type }),
    await open(await database('FROM range(1)'), { type }),
  ];
  for (const driver of drivers) await driver.listTables(context);
  const { connect, closeSync } = DuckDBInstance.prototype;
  const events: string[] = [];
  let second: Promise<void> | undefined;
  onTestFinished(() => void vi.restoreAllMocks());
  vi.spyOn(DuckDBInstance.prototype, 'connect').mockImplementation(async function () {
    second = drivers[1].close();
    await sleep(50);
    const connection = await connect.call(this);
    events.push('connected');
    return connection;
  });
  vi.spyOn(DuckDBInstance.prototype, 'closeSync').mockImplementation(function () {
    events.push('closed');
    closeSync.call(this);
  });
  await drivers[0].close();
  await second;
  expect(events).toEqual(['closed', 'connected', 'closed']);
});

test('a missing, foreign or cut file is named', async () => {
  const cut = readFileSync(await database('CREATE TABLE t AS FROM range(9)')).subarray(0, 13_000);
  await expect(read(join(tempDir(), 'gone.duckdb'), { type })).rejects.toMatchObject(
    problem('input', /does not exist/),
  );
  await expect(read(fileOf('a,b\n'), { type })).rejects.toMatchObject(problem('input', /not a DuckDB database/));
  await expect(read(fileOf(cut, 'cut.duckdb'), { type })).rejects.toMatchObject(
    problem('input', /cut\.duckdb cannot be opened/),
  );
});

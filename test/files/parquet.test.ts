import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempDir, writeParquet } from '../support/duck.ts';
import { context, fileOf, open, problem, read, select } from './helpers.ts';

const parquet = (sql, name = 't.parquet') => writeParquet(join(tempDir(), name), sql);

test('a single file answers to any name', async () => {
  const path = await parquet('SELECT 1 AS id', "it's [1]*.PARQUET");
  expect(await read(path, {}, 'other')).toEqual({ types: { id: 'INTEGER' }, rows: [['1']] });
});

test('types are reported as the file declares them', async () => {
  const { types } = await read(
    await parquet(`SELECT {ms: [TIMESTAMP_MS '2024-01-01'], us: 1} AS nested, TIMESTAMP_MS '2024-01-01' AS ms,
      TIMESTAMP '2024-01-01' AS us, TIMESTAMP_NS '2024-01-01' AS ns, 1::DECIMAL(18,6) AS "a ""b"".c"`),
  );
  expect(types).toMatchObject({ ms: 'TIMESTAMP(3)', us: 'TIMESTAMP', ns: 'TIMESTAMP_NS', 'a "b".c': 'DECIMAL(18,6)' });
});

test('a truncated or mislabelled file is named', async () => {
  const bytes = readFileSync(await parquet('FROM range(5000)'));
  for (const length of [0, 3, bytes.length >> 1, bytes.length - 1]) {
    const path = fileOf(bytes.subarray(0, length), 'cut.parquet');
    await expect(read(path)).rejects.toMatchObject(problem('input', /cut\.parquet is a truncated Parquet file/));
  }
  await expect(read(fileOf('a,b\n', 'a.parquet'))).rejects.toMatchObject(problem('input', /not a Parquet file/));
});

test.each([
  ['footer', (bytes) => bytes.fill(0xff, bytes.length - 120, bytes.length - 8)],
  ['page header', (bytes) => bytes.fill(0xff, 4, 40)],
  ['page', (bytes) => bytes.fill(0xff, 100, 4000)],
])('a damaged %s is a fault of the file', async (_, damage) => {
  const path = fileOf(damage(readFileSync(await parquet('FROM range(5000)'))), 'bad.parquet');
  await expect(read(path)).rejects.toMatchObject(problem('input', /bad\.parquet/));
});

test('a rewritten file is noticed and read afresh', async () => {
  const path = await parquet('SELECT 1 AS id');
  const driver = await open(path);
  const { relation, changed } = await driver.describe('t', context);
  expect([await select(driver, relation, ['id']), await changed()]).toEqual([[['1']], false]);

  writeFileSync(path, 'PAR1');
  await expect(select(driver, relation, ['id'])).rejects.toMatchObject(problem('changed', /t\.parquet changed/));
  await writeParquet(path, 'SELECT 22::BIGINT AS id');
  expect(await changed()).toBe(true);
  expect(await select(driver, (await driver.describe('t', context)).relation, ['id'])).toEqual([['22']]);
});

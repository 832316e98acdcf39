import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { connectionForPath } from '../../src/adapters/local/connection-for-path.ts';
import { tempDir, writeParquet } from '../support/duck.ts';
import { context, folderOf, open, parquetBytes, problem, read, select } from './helpers.ts';

const [ONE, TWO, STALE] = await Promise.all([1, 2, 9].map((id) => parquetBytes(`SELECT ${id} AS id`)));

test.each([
  [
    'Spark',
    {
      'part-00000-a.snappy.parquet': ONE,
      'part-00001-a.snappy.parquet': TWO,
      _SUCCESS: '',
      '.part-00000-a.snappy.parquet.crc': 'x',
      '_temporary/0/part-00009.parquet': STALE,
    },
  ],
  [
    'Databricks after an overwrite',
    {
      'part-00000-tid-1-a.parquet': STALE,
      'part-00000-tid-2-a.parquet': ONE,
      'part-00001-tid-2-a.parquet': TWO,
      'part-00000-tid-3-a.parquet': STALE,
      _started_2: '',
      _committed_2: '{"added":[],"removed":["part-00000-tid-1-a.parquet"]}',
      _started_3: '',
    },
  ],
  [
    'Athena UNLOAD',
    {
      '20240131_101500_00042_abcde_0b1c': ONE,
      '20240131_101500_00042_abcde_9f8e': TWO,
      'q-manifest.csv': 's3://x',
      'q.metadata': '\0',
    },
  ],
  ['an Athena query', { 'f3a1.csv': '"id"\n"1"\n"2"\n', 'f3a1.csv.metadata': '\0' }],
  [
    'Spark CSV',
    { 'part-00000.csv.gz': gzipSync('id\n1\n'), 'part-00001.csv': 'id\n2\n', 'part-00002.csv': '', _SUCCESS: '' },
  ],
  ['Spark JSON', { 'part-00000.json': '{"id":1}\n', 'part-00001.json.gz': gzipSync('{"id":2}\n') }],
])('the output folder of %s is one table', async (_, files) => {
  const dir = folderOf(files);
  expect(connectionForPath(dir).kind).toBe('table');
  expect((await read(dir)).rows).toEqual([['1'], ['2']]);
});

test('each file or sub-folder of a folder is a table', async () => {
  const dir = folderOf({
    'Orders.PARQUET': ONE,
    'part.parquet': ONE,
    'v1.2.csv.gz': gzipSync('id\n2\n'),
    'lines/a.parquet': ONE,
    'lines/b.parquet': TWO,
    'README.txt': '',
    'driftscope.yml': '',
    '.git/x': '',
    _SUCCESS: '',
  });
  const driver = await open(dir);
  expect(connectionForPath(dir).kind).toBe('folder');
  expect(await driver.listTables(context)).toEqual(['Orders', 'lines', 'part', 'v1.2']);
  expect((await read(dir, {}, 'analytics.ORDERS')).rows).toEqual([['1']]);
  expect((await read(dir, {}, 'lines')).rows).toEqual([['1'], ['2']]);
  await expect(driver.describe('nope', context)).rejects.toMatchObject(problem('no_such_table', /no table nope/));
});

test.each([
  ['Parquet', 'f.parquet', ONE],
  ['CSV', 'f.csv', 'id\n1\n'],
  ['JSON Lines', 'f.json', '{"id":1}\n'],
])('Hive partitions over %s are columns', async (_, name, content) => {
  const dir = folderOf({
    [`env=prod/t/day=2024-01-31/zip=007/n=1/${name}`]: content,
    [`env=prod/t/day=2024-02-01/zip=a%2Fb+c 100%25/n=2/${name}`]: content,
    [`env=prod/t/day=__HIVE_DEFAULT_PARTITION__/zip=NULL/n=3/${name}`]: content,
  });
  const path = join(dir, 'env=prod/t');
  const { types, rows } = await read(path);
  expect(Object.entries(types).slice(1)).toEqual([
    ['day', 'DATE'],
    ['zip', 'VARCHAR'],
    ['n', 'BIGINT'],
  ]);
  expect(rows).toEqual([
    ['1', '2024-01-31', '007', '1'],
    ['1', '2024-02-01', 'a/b+c 100%', '2'],
    ['1', null, 'NULL', '3'],
  ]);
  const driver = await open(path);
  const { relation, columns } = await driver.describe('t', context);
  expect(
    (
      await select(
        driver,
        relation,
        columns.slice(1).map(({ textSql }) => textSql),
      )
    )[0],
  ).toEqual(['2024-01-31', '007', '1']);
});

test('a column that only some parts have is kept, and order does not count', async () => {
  const dir = folderOf({ 'part-0.parquet': ONE, 'part-1.parquet': await parquetBytes("SELECT 'x' AS late, 2 AS id") });
  expect((await read(dir)).rows).toEqual([
    ['1', null],
    ['2', 'x'],
  ]);
  expect((await read(folderOf({ 'part-0.csv': 'a,b\n1,x\n', 'part-1.csv': 'b;a\ny;2\n' }))).rows).toEqual([
    ['1', 'x'],
    ['2', 'y'],
  ]);
});

test('a new part counts as a change', async () => {
  const dir = folderOf({ 'part-0.parquet': ONE });
  const { changed } = await (await open(dir)).describe('t', context);
  await writeParquet(join(dir, 'part-1.parquet'), 'SELECT 2 AS id');
  expect(await changed()).toBe(true);
});

test.each([
  [
    'types that differ',
    { 'b.parquet': await parquetBytes('SELECT 1.5::DOUBLE AS id') },
    /b\.parquet has id as DOUBLE, but .*a\.parquet has it as INTEGER/,
  ],
  ['a truncated part', { b: TWO.subarray(0, 50) }, /b is a truncated/],
  ['a damaged part', { b: Buffer.from(TWO).fill(0xff, TWO.length - 90, TWO.length - 8) }, /b is a damaged/],
  ['two formats', { 'b.csv': 'id\n2\n' }, /b\.csv is not Parquet/],
  ['uneven partitions', { 'k=1/b.parquet': TWO }, /not partitioned like/],
  ['Delta', { '_delta_log/0.json': '{}' }, /a Delta table/],
  ['Iceberg', { 'metadata/v1.metadata.json': '{}' }, /an Iceberg table/],
])('a folder with %s is refused', async (_, files, message) => {
  const inside = Object.entries({ 'a.parquet': ONE, ...files }).map(([name, content]) => [`t/${name}`, content]);
  await expect(read(folderOf(Object.fromEntries(inside)))).rejects.toMatchObject(problem('input', message));
});

test.each([
  ['parts without a header', { 'part-0.csv': 'x,a\n', 'part-1.csv': 'y,b\n' }, /same header.*--no-header/],
  [
    'a bad row in one part',
    { 'part-0.csv': 'a,b\n1,2\n', 'part-1.csv': 'a,b\n3\n', 'part-2.csv': 'a,b\n1,2\n' },
    /part-1\.csv has .* line 2/,
  ],
  ['two files of one name', { 't.csv': 'id\n1\n', 't.parquet': ONE }, /two tables called t/],
  ['no data', { 't/_SUCCESS': '' }, /no data files/],
])('%s: says so', async (_, files, message) => {
  await expect(read(folderOf(files))).rejects.toMatchObject(problem('input', message));
});

test('a missing path is named', () => {
  expect(() => connectionForPath(join(tempDir(), 'gone.csv'))).toThrow(/gone\.csv does not exist/);
});

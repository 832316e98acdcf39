import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { compareIn, context, folderOf, open, parquetBytes, problem, read } from './helpers.ts';

const [ONE, TWO] = await Promise.all([1, 2].map((v) => parquetBytes(`SELECT 1 AS id, ${v} AS v`)));
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`${folder}/${name}`, bytes]));
const notesOf = async (path) => (await (await open(path)).describe('t', context)).notes;

test.each(['source=gov.md', 'source=app.log', 'source=a.crc', 'source=x.metadata', '_source=a', 'manifest', 'license'])(
  'the rows under %s are part of the table',
  async (folder) => {
    const usual = folder.includes('=') ? `${folder.split('=')[0]}=web` : 'web';
    const dir = folderOf({ [`t/${usual}/a.parquet`]: ONE, [`t/${folder}/a.parquet`]: TWO });
    expect((await read(dir)).rows).toHaveLength(2);
  },
);

test('a table is compared whatever it is called', async () => {
  const side = (v, parquet) => ({
    'orders.parquet': ONE,
    'license.csv': `id,v\n1,${v}\n`,
    'readme.parquet': parquet,
    'shipping-manifest.csv': `id,v\n1,${v}\n`,
    'manifest/a.parquet': parquet,
    'app.log/a.parquet': parquet,
    '_airbyte_raw/a.parquet': parquet,
    bare: parquet,
    'odd.bin': parquet,
    plain: `id,v\n1,${v}\n`,
    zipped: gzipSync(`id,v\n1,${v}\n`),
  });
  const cwd = folderOf({ ...under('old', side(1, ONE)), ...under('new', side(2, TWO)) });
  const { code, tables } = await compareIn(cwd, 'old', 'new', '--key', 'id');
  expect(code).toBe(1);
  expect(tables.map(({ name, status }) => `${name} ${status}`)).toEqual(
    [
      '_airbyte_raw',
      'app.log',
      'bare',
      'license',
      'manifest',
      'odd.bin',
      'orders',
      'plain',
      'readme',
      'shipping-manifest',
      'zipped',
    ].map((name) => `${name} ${name === 'orders' ? 'PASS' : 'FAIL'}`),
  );
});

test('what lies beside the tables is named, and is no alarm', async () => {
  const strays = {
    'README.md': '# a, b\nc, d',
    Makefile: 'all:\n',
    '.old.csv': 'id\n1\n',
    '_logs/run.log': 'x',
    '.DS_Store': '\0',
  };
  const cwd = folderOf({ 'old/t.parquet': ONE, 'new/t.parquet': ONE, ...under('old', strays) });
  const { code, tables } = await compareIn(cwd, 'old', 'new');
  expect(code).toBe(0);
  expect(tables.map(({ notes }) => notes)).toEqual([
    ['old: left out as not tables: .old.csv, Makefile, README.md, _logs.'],
  ]);
});

test("only writers' markers go unmentioned in a table's folder", async () => {
  const query = '0b1c2d3e-0000-4000-8000-123456789abc';
  const markers = {
    _SUCCESS: '',
    _metadata: ONE,
    _committed_1: '{}',
    '.part-0.parquet.crc': 'x',
    '._part-0.parquet': '\0\x05\x16\x07',
    [`${query}-manifest.csv`]: 's3://bucket/a\n',
    [`${query}.metadata`]: '\0',
    manifest: '{\n  "entries": [\n    {"url":"s3://bucket/a"}]}',
  };
  expect(await notesOf(folderOf({ 'part-0.parquet': ONE, ...markers }))).toEqual([]);
  const others = { 'README.md': 'x', '_schema.json': '{}', '_temporary/0/part-1.parquet': TWO, 'part-2': '' };
  expect(await notesOf(folderOf({ 'part-0.parquet': ONE, ...markers, ...others }))).toEqual([
    expect.stringMatching(/not part of the table: README\.md, _schema\.json, _temporary\.$/),
    expect.stringMatching(/empty: part-2\.$/),
  ]);
});

test.each([
  ['_late.parquet', { 'a.parquet': ONE, '_late.parquet': TWO }],
  ['.late', { 'a.parquet': ONE, '.late': TWO }],
  ['late.log', { 'a.parquet': ONE, 'late.log': TWO }],
  ['_late/b.csv', { 'a.csv': 'id\n1\n', '_late/b.csv': 'id\n2\n' }],
])('%s may hold rows of its table, so it is an error', async (name, files) => {
  await expect(read(folderOf(under('t', files)))).rejects.toMatchObject(problem('input', `${name} looks like a part`));
});

test.each(['t', 't/b.parquet'])('a broken link at %s is an error', async (name) => {
  const dir = folderOf(name === 't' ? { 'a.parquet': ONE } : { 't/a.parquet': ONE });
  symlinkSync('gone', join(dir, name));
  await expect(read(dir)).rejects.toMatchObject(problem('input', /is a link to something that does not exist/));
});

test.skipIf(!process.getuid?.())('a partition that cannot be listed is an error', async () => {
  const dir = folderOf({ 't/k=1/a.parquet': ONE, 't/k=2/a.parquet': TWO });
  chmodSync(join(dir, 't/k=2'), 0);
  const reading = read(dir).finally(() => chmodSync(join(dir, 't/k=2'), 0o700));
  await expect(reading).rejects.toMatchObject(problem('input', /k=2 cannot be read/));
});

test('of two names that differ only in case, neither hides the other', async (test) => {
  const dir = folderOf({ 't.parquet': ONE, 'T.parquet': TWO });
  if ((await (await open(dir)).listTables(context)).length < 2) test.skip();
  await expect(read(dir)).rejects.toMatchObject(problem('input', /two tables called t/));
});

describe.each([
  ['a Delta', '_delta_log/0.json'],
  ['an Iceberg', 'metadata/00001-a.metadata.json'],
  ['a Hudi', '.hoodie/hoodie.properties'],
])('inside %s table', (format, log) => {
  const lake = () => folderOf({ [`lake/t/${log}`]: '{}', 'lake/t/data/k=1/a.parquet': ONE, 'plain/t/b.parquet': ONE });
  const refused = problem('input', `${format} table, whose files also hold deleted`);

  test.each(['lake', 'lake/t', 'lake/t/data', 'lake/t/data/k=1', 'lake/t/data/k=1/a.parquet'])(
    '%s is refused',
    async (path) => {
      await expect(read(join(lake(), path))).rejects.toMatchObject(refused);
    },
  );

  test.each([
    ['link', 'link', 'data/k=1'],
    ['link', 'link', 'data/k=1/a.parquet'],
    ['plain', 'plain/t/more', 'data/k=1'],
    ['plain', 'plain/t/a.parquet', 'data/k=1/a.parquet'],
  ])('%s is refused when %s leads to %s', async (path, link, target) => {
    const dir = lake();
    symlinkSync(join(dir, 'lake/t', target), join(dir, link));
    await expect(read(join(dir, path))).rejects.toMatchObject(refused);
  });
});

import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { runSql, tempDir, writeParquet } from '../support/duck.ts';
import { compareIn, context, fileOf, open, problem, read, select } from './helpers.ts';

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

test.each(['t.parquet', 't.encrypted'])('an encrypted footer in %s is named as such', async (name) => {
  const path = fileOf(Buffer.from('PARE\x2d\0\0\0\xe4\x75\xb2\x7b\x41\x04\0\0PARE', 'latin1'), name);
  await expect(read(path)).rejects.toMatchObject(problem('input', `${name} is an encrypted Parquet file`));
});

/** DuckDB writes only what it can read, so its file is edited. Thrift writes a small number n as the byte 2n. */
async function edited(select, options, edit) {
  const path = join(tempDir(), 'odd.parquet');
  await runSql(`COPY (${select}) TO '${path}' (compression uncompressed, ${options})`);
  writeFileSync(path, edit(readFileSync(path, 'latin1')), 'latin1');
  return path;
}

test('a map with no values is valid, and not called damaged', async () => {
  // A list has a map's shape without the values, so only its annotation changes: from 3 to 1.
  const path = await edited('SELECT [1] AS m', 'parquet_version v1', (bytes) =>
    bytes.replace('m\x15\x02\x15\x06', 'm\x15\x02\x15\x02'),
  );
  await expect(read(path)).rejects.toMatchObject(
    problem('input', /odd\.parquet uses .* a map that has keys and no values/),
  );
});

test('an encoding that cannot be read is named with its column, and the others can be compared', async () => {
  // PLAIN (0) becomes BYTE_STREAM_SPLIT (9), in the last page's header and in the footer.
  const path = await edited('SELECT 1 AS id, 1.5::DECIMAL(30,2) AS wide', 'dictionary_size_limit 0', (bytes) => {
    const at = bytes.lastIndexOf('\x2c\x15\x02\x15\0') + 4;
    return `${bytes.slice(0, at)}\x12${bytes.slice(at + 1)}`.replace('\0\x19\x18\x04wide', '\x12\x19\x18\x04wide');
  });
  const { code, stderr } = await compareIn(dirname(path), path, path);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/odd\.parquet uses .* BYTE_STREAM_SPLIT .* in wide\./)]);
  expect((await compareIn(dirname(path), path, path, '--ignore', 'wide')).code).toBe(0);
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

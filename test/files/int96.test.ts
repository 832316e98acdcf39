import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { runSql, tempDir, writeParquet } from '../support/duck.ts';
import { context, fileOf, folderOf, open, read } from './helpers.ts';

const MOMENT = "TIMESTAMP '2023-11-14 22:13:20.123456'";
const FAR = "TIMESTAMP '9999-12-31 22:13:20.123456'";
const TIME_OF_DAY = 80_000_123_456_000n;
const rowsOf = (...values) => values.map((value, id) => `SELECT ${id} AS id, ${value} AS v`).join(' UNION ALL ');

const patched = (path, from, to) =>
  fileOf(
    Buffer.from(
      readFileSync(path, 'latin1').replaceAll(from, () => to),
      'latin1',
    ),
    't.parquet',
  );

/** DuckDB writes no nanoseconds into INT96, so they are added to the bytes of every 22:13:20.123456. */
async function int96(select, nanos = 0n, options = '') {
  const path = join(tempDir(), 't.parquet');
  await runSql(`COPY (${select}) TO '${path}' (write_timestamp_as_int96 true, compression uncompressed${options})`);
  const bytes = (time) => Buffer.from(BigInt64Array.of(time).buffer).toString('latin1');
  return patched(path, bytes(TIME_OF_DAY), bytes(TIME_OF_DAY + nanos));
}

async function statusOf(oldPath, newPath) {
  const drivers = { old: await open(oldPath), new: await open(newPath) };
  const comparison = createComparison(drivers, { name: 't', key: { columns: ['id'], source: 'pinned' } });
  return (await comparison.run(context.signal)).status;
}

test.each([
  ['alone', (value) => value],
  ['in a list', (value) => `[${value}, NULL]`],
  ['in a struct', (value) => `{"a b": 1, b: {c: ${value}}}`],
  ['as the value of a map', (value) => `MAP {'k': ${value}}`],
  ['as the key of a map', (value) => `MAP {${value}: 1}`],
])('INT96 timestamps %s are compared to the nanosecond, in any year', async (_, wrap) => {
  for (const moment of [MOMENT, FAR]) {
    const [none, one, two] = await Promise.all([0n, 1n, 2n].map((nanos) => int96(rowsOf(wrap(moment), 'NULL'), nanos)));
    expect(await statusOf(none, none)).toBe('PASS');
    expect(await statusOf(one, one)).toBe('PASS');
    expect(await statusOf(one, two)).toBe('FAIL');
    expect(await statusOf(none, one)).toBe('FAIL');
  }
});

test('INT96 timestamps agree with the same instants in other types', async () => {
  const plain = (select) => writeParquet(join(tempDir(), 't.parquet'), select);
  for (const other of [
    MOMENT,
    FAR,
    "TIMESTAMP '0001-01-01'",
    "TIMESTAMP '1677-09-22'",
    "TIMESTAMP '2262-04-10 23:59:59'",
  ]) {
    const select = rowsOf("TIMESTAMP '1969-12-31 23:59:59.999999'", other);
    expect(await statusOf(await int96(select), await plain(select)), other).toBe('PASS');
  }
  const nanos = await plain(rowsOf("TIMESTAMP_NS '2023-11-14 22:13:20.123456789'"));
  expect(await statusOf(await int96(rowsOf(MOMENT), 789n), nanos)).toBe('PASS');
});

test("one column's far dates cost no other its nanoseconds, in a partitioned table too", async () => {
  const bytes = readFileSync(await int96(`SELECT ${MOMENT} AS seen, TIMESTAMP '9999-12-31' AS until`, 789n));
  const { rows } = await read(folderOf({ 'k=1/a': bytes, 'k=2/a': bytes }));
  expect(rows).toEqual(['1', '2'].map((k) => ['2023-11-14 22:13:20.123456789', '9999-12-31 00:00:00', k]));
});

test("Spark's INT96 is microseconds", async () => {
  const rewritten = await int96(rowsOf(MOMENT), 0n, ", kv_metadata {'org.apache.spark.version': '3.5.0'}");
  const sparks = patched(rewritten, 'DuckDB ver', 'parquet-mr');
  expect([(await read(sparks)).types.v, (await read(rewritten)).types.v]).toEqual(['TIMESTAMP', 'TIMESTAMP_NS']);
  expect(await statusOf(sparks, rewritten)).toBe('PASS');
});

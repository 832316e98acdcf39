import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { runSql, tempDir, writeParquet } from '../support/duck.ts';
import { context, fileOf, open } from './helpers.ts';

const column = (cells) => fileOf(`id,v\n${cells.map((cell, index) => `${index},${cell}\n`).join('')}`);
const parquet = (select) => writeParquet(join(tempDir(), 't.parquet'), select);

async function compare(oldPath, newPath) {
  const drivers = { old: await open(oldPath), new: await open(newPath) };
  return createComparison(drivers, { name: 't', key: { columns: ['id'], source: 'pinned' } }).run(context.signal);
}

test.each([
  ['7', '7', '7.4'],
  ['7', '7', 'seven'],
  ['7', '7', '007'],
  ['1.50', '1.50', 'n/a'],
  ['7', '1234567890123456789012345', '1234567890123456789012346'],
  ['7', '9007199254740993', '9007199254740992'],
  ['10000000.0', '10000000.0', '10000001.0'],
  ['2024-01-31', '2024-01-31', '2024-01-31 00:00:00.000001'],
  ['2024-01-31 10:00:00', '2024-01-31 10:00:00', '2024-01-31 10:00:00+01'],
  ['', '', '""'],
  ['', '', '0'],
])('among %j, %j against %j is the one difference', async (usual, before, after) => {
  const rest = Array(2500).fill(usual);
  const { status, columns } = await compare(column([...rest, before]), column([...rest, after]));
  expect([status, ...columns.map(({ differing_rows }) => differing_rows)]).toEqual(['FAIL', 0, 1]);
});

test('a Parquet table agrees with its exports', async () => {
  const select = `SELECT range AS id, range / 7 AS x, CASE WHEN range % 3 > 0 THEN repeat(' ', range % 3 - 1) END AS blank,
    (1000 + range)::VARCHAR AS code, NULL::DATE AS never, range % 2 = 0 AS even,
    TIMESTAMPTZ '2024-01-31 10:00:00.123456+02' + to_hours(range) AS moment FROM range(50)`;
  const path = await parquet(select);
  for (const name of ['t.csv', 't.jsonl']) {
    const exported = join(tempDir(), name);
    await runSql(`COPY (${select}) TO '${exported}'`);
    expect((await compare(path, exported)).status, name).toBe('PASS');
  }
});

test('an exported DECIMAL(18,6) is the rounding of an exported DOUBLE', async () => {
  const values = Array.from({ length: 40 }, (_, index) => (index + 1) / 777);
  const { status, columns } = await compare(column(values), column(values.map((value) => value.toFixed(6))));
  expect([status, columns[1].verdict]).toEqual(['PASS', 'rounding']);
});

test('milliseconds in Parquet agree with the microseconds they were cut from', async () => {
  const moment = (type) => parquet(`SELECT 1 AS id, '2024-01-31 10:00:00.123456'::${type} AS v`);
  expect((await compare(await moment('TIMESTAMP_MS'), await moment('TIMESTAMP'))).status).toBe('PASS');
});

test('zoned nanoseconds, as pandas writes them, are compared to the last digit', async () => {
  const moment = (text) => parquet(`SELECT 1 AS id, '${text}'::TIMESTAMPTZ_NS AS v`);
  const path = await moment('2024-01-31 10:00:00.123456789+02');
  expect((await compare(path, await moment('2024-01-31 08:00:00.123456789+00'))).status).toBe('PASS');
  expect((await compare(path, await moment('2024-01-31 08:00:00.123456788+00'))).status).toBe('FAIL');
});

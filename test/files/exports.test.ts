// The same data as different tools write it, and differences that a guessed type could hide.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDriver } from '../../src/adapters/registry.ts';
import { createComparison } from '../../src/comparison/comparison.ts';
import { onBoth } from '../../src/model/sides.ts';
import { pinned } from '../support/compare.ts';
import { runSql, tempDir } from '../support/duck.ts';
import { context, fileOf, open } from './helpers.ts';

/** Forty rows of `id` and `v`, in a file or database of this format. */
async function written(format, value) {
  const path = join(tempDir(), `data.${format}`);
  const select = `SELECT i AS id, ${value} AS v FROM range(40) r(i)`;
  await runSql(
    format === 'duckdb'
      ? `ATTACH '${path}' AS d; CREATE TABLE d.t AS ${select}; DETACH d`
      : `COPY (${select}) TO '${path}'`,
  );
  return path;
}

async function withComparison(old, next, spec, use) {
  const drivers = await onBoth((side) => {
    const path = { old, new: next }[side];
    return openDriver({ type: path.endsWith('.duckdb') ? 'duckdb' : 'files', path });
  });
  try {
    return await use(createComparison(drivers, { name: 't', ...pinned('id'), ...spec }));
  } finally {
    await onBoth((side) => drivers[side].close());
  }
}

const compare = (old, next, spec = {}) => withComparison(old, next, spec, (each) => each.run(context.signal));

const MOMENT = 'make_timestamp(1700000000000000 + i * 1777)';
const millis = (format) => `strftime(${MOMENT}, '${format}')`;

test.each([
  ['csv', millis('%Y-%m-%d %H:%M:%S.%g'), 'parquet', MOMENT, 0],
  ['jsonl', millis('%Y-%m-%dT%H:%M:%S.%gZ'), 'parquet', MOMENT, 0],
  ['csv', millis('%Y-%m-%d %H:%M:%S.%g'), 'parquet', `${MOMENT} + to_milliseconds(2 * (i = 3)::INT)`, 1],
  ['csv', "'2024-01-31 10:00:00.000'", 'csv', "'2024-01-31 10:00:00.000' || if(i = 3, '001', '')", 1],
  ['csv', "if(i % 2 = 0, 't', 'f')", 'parquet', 'i % 2 = 0', 0],
  ['csv', 'i % 2', 'parquet', 'i % 2 = 1 AND i <> 3', 1],
  ['csv', "'10:00:00.' || if(i = 3, '500', '000')", 'parquet', "if(i = 3, '10:00:00.5', '10:00:00')::TIME", 0],
  ['csv', "'1.10'", 'parquet', "if(i = 3, '1.1', '1.10')", 1],
  ['csv', '1700000000000 + i', 'csv', "(1700000000000 + i) || if(i = 3, '.5', '')", 1],
  ['jsonl', '[1234567890 + i]', 'jsonl', '[if(i = 0, 0.5, 1234567891 + i)]', 40],
  ['duckdb', 'NULL', 'parquet', "if(i = 3, DATE '2026-01-01', NULL)", 1],
  ['duckdb', "json_object('a', i)", 'parquet', `'{"a":' || i || '}'`, 0],
  ['duckdb', '1::UNION(n INT, s VARCHAR)', 'duckdb', "if(i = 3, union_value(s := '1')::UNION(n INT, s VARCHAR), 1)", 1],
  ['duckdb', "'infinity'::DATE", 'duckdb', "if(i = 3, '-infinity', 'infinity')::TIMESTAMP", 1],
  ['duckdb', "'-infinity'::TIMESTAMP_MS", 'duckdb', "if(i = 3, 'epoch', '-infinity')::TIMESTAMP", 1],
  ['parquet', "if(i = 3, '9999-12-31', '2026-01-01')::DATE", 'parquet', "TIMESTAMP_NS '2026-01-01'", 1],
])('%s of %s against %s of %s: %d rows differ', async (oldFormat, old, newFormat, next, differing) => {
  const { status, columns } = await compare(await written(oldFormat, old), await written(newFormat, next));
  expect([status, columns[1]?.differing_rows]).toEqual([differing ? 'FAIL' : 'PASS', differing]);
});

const HOUR = "TIMESTAMP '2026-01-31 00:00:00' + to_hours(i)";

test.each([
  [`strftime(${HOUR}, '%Y%m%d')`, { since: '2026-02-01' }, 16],
  [`strftime(${HOUR}, '%Y/%m/%d')`, { until: '2026-02-01' }, 24],
  [`strftime(${HOUR}, '%Y%m%d')::INT`, { since: '2026-01-31T01:00' }, 16],
  [`strftime(${HOUR}, '%Y-%m-%dT%H:%M:%SZ')`, { since: '2026-01-31T06:00', until: '2026-01-31T12:00:00+02:00' }, 4],
  [`strftime(${HOUR}, '%Y-%m-%d %H:%M')`, { since: '2026-01-31T06:00' }, 34],
  [`if(i = 0, -1, strftime(${HOUR}, '%Y%m%d')::INT)`, { since: '2026-01-31' }, 39],
  [`strftime(${HOUR}, '%Y-%m-%d')`, { until: '2026-01-31T06:00' }, 24],
  [HOUR, { since: '2026-01-31T06:00:00.000001' }, 33],
])('a window on %s, %j, keeps %d rows', async (value, window, rows) => {
  const path = await written('parquet', value);
  expect((await compare(path, path, { dateColumn: 'v', ...window })).rows).toEqual({ old: rows, new: rows });
});

test.each([`strftime(${HOUR}, '%d/%m/%Y')`, `epoch(${HOUR})::BIGINT`, '202601'])(
  'a window on %s is refused rather than left empty',
  async (value) => {
    const path = await written('parquet', value);
    const { status, error } = await compare(path, path, { dateColumn: 'v', since: '2026-01-01', until: '2027-01-01' });
    expect([status, error]).toEqual(['ERROR', expect.stringContaining('v is not a date or a timestamp')]);
  },
);

test('the SQL of a dry run on a text file runs in another session', async () => {
  const path = await written('csv', 'i / 7');
  const { old } = await withComparison(path, path, {}, (each) => each.dryRun(context.signal));
  expect(old.length).toBeGreaterThan(1);
  for (const statement of old) await runSql(statement);
});

test('masking covers a cell in a complaint, a number in an engine error and the sum of one value', async () => {
  const ambiguous = fileOf('id,v\n1,03/04/1987\n');
  const single = fileOf('id,v\n1,1987\n2,\n');
  const failing = { columns: { v: { sql: { old: 'v::TINYINT' } } } };
  for (const [path, spec] of [[ambiguous], [single], [single, failing]]) {
    expect(JSON.stringify(await compare(path, path, spec))).toMatch(/\b1987\b/);
    expect(JSON.stringify(await compare(path, path, { ...spec, mask: true }))).not.toMatch(/\b1987\b/);
  }
});

test('a table that is added to a folder is found at once', async () => {
  const folder = tempDir();
  const driver = await open(folder);
  for (const name of ['first', 'second']) {
    await runSql(`COPY (SELECT 1 AS ${name}) TO '${join(folder, name)}.parquet'`);
    expect((await driver.describe(name, context)).columns).toMatchObject([{ name, type: 'INTEGER' }]);
  }
});

test('against a file with only a header, no column is said to be rounded', async () => {
  const { columns } = await compare(fileOf('id,name,amount\n1,a,1.5\n'), fileOf('id,name,amount\n'));
  expect(columns.map(({ verdict }) => verdict)).not.toContain('rounding');
});

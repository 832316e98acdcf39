import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { sameJson } from '../../src/model/json-content.ts';
import { fileOf } from '../files/helpers.ts';
import {
  columnOf,
  compareSelects,
  differingOf,
  exportOf,
  localComparison,
  never,
  openFile,
  pinned,
  values,
  verdictsOf,
} from '../support/compare.ts';
import { tempDir, writeParquet } from '../support/duck.ts';

const TYPED = `SELECT md5(i::VARCHAR)::UUID AS uid, i % 5 AS n, (i % 9 / 4)::DECIMAL(9,2) AS amount, i % 7 / 7 AS ratio,
  (i % 7 / 7)::FLOAT AS single, DATE '2026-01-01' + (i % 10)::INT AS day, i % 2 = 0 AS flag,
  TIMESTAMP '2026-01-01' + to_microseconds(i % 11 * 1010101) AS seen FROM range(3000) r(i)`;
const AS_TEXT = `SELECT COLUMNS(*)::VARCHAR FROM (SELECT * REPLACE (upper(uid::VARCHAR) AS uid) FROM (${TYPED}))`;

test.each(['native', 'portable', 'held'] as const)(
  'clean text is settled by %s checksums, under a guessed key',
  async (hashes) => {
    const nested = "{'a': [n, NULL], 'm': MAP {'k\"': day}}";
    const purposes: string[] = [];
    const result = await compareSelects(
      `SELECT * FROM (${AS_TEXT}) JOIN (SELECT upper(uid::VARCHAR) AS uid, to_json(${nested})::VARCHAR AS doc,
      strftime(seen, '%Y-%m-%d %H:%M:%S.%g') AS millis FROM (${TYPED})) USING (uid)`,
      `SELECT *, ${nested} AS doc, seen AS millis FROM (${TYPED})`,
      { hashes, listener: ({ query }) => query && purposes.push(query.purpose) },
    );
    expect(result).toMatchObject({ status: 'PASS', key: { columns: ['uid'], source: 'guessed', matched: 3000 } });
    expect(verdictsOf(result)).toMatchObject({ amount: 'equal', seen: 'equal', doc: 'equal', millis: 'rounding' });
    expect(purposes.filter((purpose) => /differ|join the two|stream|fetch/.test(purpose))).toEqual([]);
  },
);

test.each([
  [{ slices: [{ column: 'n', value: '3' }] }, 600],
  [{ slices: [{ column: 'amount', value: '0.5' }] }, 334],
  [{ slices: [{ column: 'day', value: '2026-01-03' }] }, 300],
  [{ slices: [{ column: 'flag', value: 'true' }] }, 1500],
  [{ slices: [{ column: 'uid', value: 'CFCD2084-95D5-65EF-66E7-DFF9F98764DA' }] }, 1],
  [{ dateColumn: 'day', since: '2026-01-03', until: '2026-01-05' }, 600],
])('%j keeps the same rows of text and of typed values', async (spec, rows) => {
  const result = await compareSelects(AS_TEXT, TYPED, { ...pinned('uid'), ...spec });
  expect(result).toMatchObject({ status: 'PASS', rows: { old: rows, new: rows } });
});

const DIRTY = [values('k, v', "'1', 'secret'", "'2', '5'"), values('k, v', '1, 4', '2, 5')] as const;

test('a row is looked up by its key, and a cell that does not read is masked', async () => {
  const comparison = await localComparison(...DIRTY, pinned('k'));
  expect(columnOf(await comparison.run(never), 'v').old).toMatchObject({ sum: '5', nulls: 0, non_finite: 1 });
  const { cells } = await comparison.lookUp(['1'], never);
  expect(cells.filter(({ differs }) => differs)).toMatchObject([{ column: 'v', old: ['secret'], new: ['4'] }]);
  const masked = await compareSelects(...DIRTY, { ...pinned('k'), mask: true });
  expect(differingOf(masked)).toEqual({ v: 1 });
  expect(JSON.stringify(masked)).not.toContain('secret');
});

test('a UUID meets its bytes, a fraction a boolean, and JSON a nested value', async () => {
  const result = await compareSelects(
    `SELECT md5(i::VARCHAR)::UUID AS k, i / 2 AS flag, '{"b": 2, "a": [1]}'::JSON AS doc, '[2, 1]'::JSON AS bag,
      '{"b": 2, "a": 1}'::JSON::VARIANT AS any_value, '[]' AS none FROM range(3) r(i)`,
    `SELECT unhex(md5(i::VARCHAR)) AS k, i > 0 AS flag, {'a': [1], 'b': 2} AS doc, '[1,2]'::JSON AS bag,
      '{"a":1,"b":2}' AS any_value, []::INT[] AS none FROM range(3) r(i)`,
    { ...pinned('k'), columns: { bag: { compare: ['unordered'] }, none: { compare: ['empty_is_null'] } } },
  );
  expect(verdictsOf(result)).toEqual({
    k: 'equal',
    flag: 'values',
    doc: 'equal',
    bag: 'equal',
    any_value: 'equal',
    none: 'equal',
  });
  expect(columnOf(result, 'flag').examples).toEqual([
    { key: ['c4ca4238-a0b9-2382-0dcc-509a6f75849b'], old: '0.5', new: 'true' },
  ]);
});

test('under a tolerance of 0, digits beyond those that are read still differ', async () => {
  const result = await compareSelects(
    values('k, v', "1, '1.5000000000000000000001'", "2, '1.500000000000000000000'", "3, '1e-30'"),
    values('k, v', '1, 1.50', '2, 1.50', '3, 0.00'),
    { ...pinned('k'), tolerance: 0 },
  );
  expect(
    columnOf(result, 'v')
      .examples.map(({ key }) => key[0])
      .sort(),
  ).toEqual(['1', '3']);
});

async function compareCsv(csv: string, other: string, spec = {}) {
  const path = other.startsWith('SELECT') ? await writeParquet(join(tempDir(), 't.parquet'), other) : fileOf(other);
  const drivers = { old: await openFile(fileOf(csv)), new: await openFile(path) };
  return createComparison(drivers, { name: 't', ...pinned('k'), ...spec }).run(never);
}

test('one stray cell in a CSV costs the other rows nothing', async () => {
  const csv = 'k,v,day\n1,n/a,soon\n2,0.30000000001,31/01/2026\n';
  expect(differingOf(await compareCsv(csv, 'k,v,day\n1,0.5,30/01/2026\n2,0.3,31/01/2026\n'))).toEqual({ v: 1, day: 1 });
  const result = await compareCsv('k,v\n1,n/a\n2,0.30000000001\n', values('k, v', '1, NULL', '2, 0.3e0'));
  expect(columnOf(result, 'v').examples).toEqual([{ key: ['1'], old: 'n/a', new: null }]);
});

test("Athena's CSV agrees with the table that it came from", async () => {
  const result = await compareCsv(
    `k,m,a,r,flag,uid\n1,"{k=1, j=2}","[a, b c, null]","{x=1.0E7, y=[{d=2026-01-31}]}",1,C4CA4238-A0B9-2382-0DCC-509A6F75849B\n2,{},[],,0,\n`,
    values(
      'k, m, a, r, flag, uid',
      "1, MAP {'j': 2, 'k': 1}, ['a', 'b c', NULL], {'x': 1e7, 'y': [{'d': DATE '2026-01-31'}]}, true, unhex(md5('1'))",
      '2, MAP {}, [], NULL, false, NULL',
    ),
  );
  expect([result.status, result.notes]).toEqual(['PASS', []]);
});

test("where Athena's spelling is ambiguous the row differs, and a note says how to export", async () => {
  const result = await compareCsv('k,a,b\n1,"[a, b]","[a, b]"\n', values('k, a, b', "1, ['a, b'], ['a', 'c']"));
  expect(differingOf(result)).toEqual({ a: 1, b: 1 });
  expect(result.notes).toEqual([expect.stringMatching(/^Column a .* ambiguous .*json_format/)]);
});

test.each([
  ['{1,NULL,-3}', '[1, NULL, -3]', true],
  ['[0:1]={1,2}', '[1, 2]', true],
  ['{{1,2},{3,4}}', '[[1, 2], [3, 4]]', true],
  ['{}', '[]::INT[]', true],
  ['{"NULL",""}', "['NULL', '']", true],
  ['{constructor}', "['constructor']", true],
  ['{1,2}', '[2, 1]', false],
  ['{{1,2}}', '[1, 2]', false],
  ['{1,2}', '[[1, 2]]', false],
  ['{1.5}', '[2]', false],
  ['{true}', '[false]', false],
  ['{NULL}', "['NULL']", false],
  ['{"NULL"}', '[NULL::TEXT]', false],
  ['{"a,b"}', "['a', 'b']", false],
  ['{a, b}', "['a', 'b']", false],
  ['{a,b', "['a', 'b']", false],
  ['{a,b},c}', "['a', 'b']", false],
  ['{"a"b}', "['a']", false],
  ['{a,}', "['a']", false],
  ['{null}', '[NULL::JSON]', false],
])("whether PostgreSQL's %s in a CSV agrees with %s: %s", async (cell, array, agrees) => {
  const result = await compareCsv(`k,v\n1,"${cell.replaceAll('"', '""')}"\n`, `SELECT 1 AS k, ${array} AS v`);
  expect([result.status, differingOf(result)]).toEqual(agrees ? ['PASS', {}] : ['FAIL', { v: 1 }]);
});

test('under empty_is_null, {} is an empty array in a CSV, and not in a column of text', async () => {
  const columns = { v: { compare: ['empty_is_null'] } };
  const typed = values('k, v', '1, []', '2, NULL', '3, [1]');
  const fromCsv = await compareCsv('k,v\n1,{}\n2,{}\n3,{}\n', typed, { columns });
  const fromText = await compareSelects(`SELECT k, '{}' AS v FROM (${typed})`, typed, { ...pinned('k'), columns });
  expect([differingOf(fromCsv), differingOf(fromText)]).toEqual([{ v: 1 }, { v: 3 }]);
});

test.each([
  ['{"a": 1.0, "b": "\\u00e9"}', '{"b":"é","a":1}', true],
  ['[100, -0, 0.5]', '[1e2, 0, 5E-1]', true],
  ['{"a\\"": "x:", "1" : 2}', '{"1":2,"a\\"":"x:"}', true],
  ['12345678901234567890', '12345678901234567891', false],
  ['1e999999999999999999', '1e999999999999999998', false],
  ['1', '"1"', false],
  ['1', '"n1"', false],
  ['{"__proto__": 1}', '{}', false],
  ['{"a": 1, "a": 2}', '{"a": 2}', false],
  ['{"a": null}', '{}', false],
  ['[1, 2]', '[2, 1]', false],
  ['007', '007', false],
  ['', '', false],
])('sameJson(%s, %s) is %s', (a, b, same) => expect(sameJson(a, b)).toBe(same));

test('unordered JSON arrays are multisets at every depth', () => {
  expect(sameJson('{"a": [1, [3, 2]]}', '{"a": [[2, 3], 1.0]}', { unordered: true })).toBe(true);
  expect(sameJson('[1, 1, 2]', '[1, 2, 2]', { unordered: true })).toBe(false);
});

test('cells that do not read can be listed, exported, sliced and explained', async () => {
  const cells = "['abc', '', ' 7', '1E400', '0x1F', '007', 'NaN', '1,5'][1 + i % 8]";
  const rows = (values: string) => `SELECT i AS k, 'g' || i % 3 AS grp, ${values} FROM range(90) r(i)`;
  const comparison = await localComparison(
    rows(['n', 'f', 'd', 't', 'b'].map((name) => `${cells} AS ${name}`).join()),
    rows("i AS n, i / 7 AS f, DATE '2026-01-01' + i::INT AS d, TIMESTAMP '2026-01-01' AS t, i > 4 AS b"),
    pinned('k'),
  );
  expect(differingOf(await comparison.run(never))).toEqual({ n: 90, f: 90, d: 90, t: 90, b: 90 });
  for (const column of ['n', 'f', 'd', 't', 'b']) {
    const { rows: listed } = await comparison.rows({ column }, never);
    expect(listed.find(({ key }) => key[0] === '0')).toMatchObject({ old: 'abc', gap: undefined });
    expect((await comparison.wholeRow(listed[0].handle, never)).cells.filter(({ differs }) => differs)).toHaveLength(5);
    expect((await comparison.breakdown({ column }, never)).totals).toMatchObject({ differing: 90 });
    expect(await exportOf(comparison, { column })).toHaveLength(90);
  }
});

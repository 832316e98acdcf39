import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { rowsAsCsv } from '../../src/reports/csv.ts';

const listOf = (...rows) => ({
  rows: rows.map((row) => ({ handle: '', key: ['1'], copies: { old: 1, new: 1 }, ...row })),
  total: rows.length,
  sampled: false,
});
const read = (text) => parse(text, { bom: true });

test('differing rows come with their key, both values and the gap', () => {
  const list = listOf({ key: ['17', '2'], old: '10.00', new: '9.50', gap: '-0.50' });
  expect(rowsAsCsv(['invoice', 'line'], { column: 'price' }, list)).toBe(
    '\ufeffinvoice,line,"price (old)","price (new)",gap,"rows (old)","rows (new)"\n17,2,10.00,9.50,-0.50,1,1\n',
  );
});

test('one-sided keys come with their counts', () => {
  const list = listOf({ key: [null], copies: { old: 0, new: 2 } });
  expect(read(rowsAsCsv(['id'], { keys: 'only_new' }, list))).toEqual([
    ['id', 'rows (old)', 'rows (new)'],
    ['NULL', '0', '2'],
  ]);
});

test.each([
  ['=1+1', "'=1+1"],
  ['+33 1', "'+33 1"],
  ['-2+3', "'-2+3"],
  ['@SUM(A1)', "'@SUM(A1)"],
  [' =1', "' =1"],
  ['\t1', "'\t1"],
  ['-1\n=2', "'-1\n=2"],
  ["'=1", "''=1"],
  ['-12.5', '-12.5'],
  ['-1.5E-7', '-1.5E-7'],
  [null, 'NULL'],
  ['NULL', "'NULL"],
  ['', ''],
  [' ', ' '],
  ['a,"b"\r\nc', 'a,"b"\r\nc'],
])('%j is written as %j', (value, cell) => {
  const [, row] = read(rowsAsCsv(['id'], { column: 'c' }, listOf({ key: [value], old: value, new: value })));
  expect(row.slice(0, 3)).toEqual([cell, cell, cell]);
});

test('no formula starts in a heading or after a semicolon', () => {
  const text = rowsAsCsv(['=id'], { keys: 'only_old' }, listOf({ key: ['a;=1'] }));
  expect(text).toMatch(/^\ufeff'=id,.*\n"a;=1",/);
});

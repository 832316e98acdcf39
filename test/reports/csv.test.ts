import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { csvLines } from '../../src/reports/csv.ts';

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
  expect(parse(csvLines([['1', value]]))).toEqual([['1', cell]]);
});

test('empty text, NULL and a cell that does not apply are three things', () => {
  expect(csvLines([['', null, undefined, 'x']])).toBe('"",NULL,,x\n');
});

test('no formula starts after a semicolon', () => {
  expect(csvLines([['a;=1']])).toBe('"a;=1"\n');
});

import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { context, fileOf, folderOf, open, problem, read, select, valuesOf } from './helpers.ts';

const CLEAN = 'id,name,amount,day\n1,Zoë,10.5,2024-01-31\n2,"b, ""c""",-1234.25,2024-02-01\n';
const EXPECTED = {
  types: { id: 'BIGINT', name: 'VARCHAR', amount: 'DOUBLE', day: 'DATE' },
  rows: [
    ['1', 'Zoë', '10.5', '2024-01-31'],
    ['2', 'b, "c"', '-1234.25', '2024-02-01'],
  ],
};

describe('a file as people save it reads like the clean one', () => {
  test.each([
    ['clean', CLEAN],
    ['byte-order mark', `\ufeff${CLEAN}`],
    ['byte-order mark before a quote', `\ufeff${CLEAN.replace('id', '"id"')}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['mixed line ends', CLEAN.replace('\n', '\r\n')],
    ['no final line end', CLEAN.trim()],
    ['blank rows', `\n${CLEAN.replaceAll('\n', '\n\n')}`],
    ['blank rows with CRLF', `\n\n${CLEAN.replaceAll('\n', '\n\n')}`.replaceAll('\n', '\r\n')],
    ['rows of delimiters', CLEAN.replaceAll('\n', '\n,,,\n')],
    ['lines of spaces', CLEAN.replaceAll('\n', '\n  \n')],
    ['title', `Sales report\n${CLEAN}`],
    ['title with a comma, and CRLF', `\ufeffSales, March\n\n${CLEAN}`.replaceAll('\n', '\r\n')],
    ['title padded by a spreadsheet', `Sales,,,\nExported:,2024-03-01,,\n,,,\n${CLEAN}`],
    ['sep= line', `sep=,\n${CLEAN}`],
    ['trailing delimiter', CLEAN.replaceAll('\n', ',\n')],
    ['a space after each comma', CLEAN.replace(/,(?![ "])/g, ', ')],
    ['spaces around names', CLEAN.replace('name', ' name ')],
    ['tabs', 'id\tname\tamount\tday\n1\tZoë\t10.5\t2024-01-31\n2\t"b, ""c"""\t-1234.25\t2024-02-01\n'],
    ['semicolons and decimal commas', 'id;name;amount;day\n1;Zoë;10,5;31.01.2024\n2;"b, ""c""";-1.234,25;01.02.2024\n'],
    ['thousands commas', CLEAN.replace('-1234.25', '"-1,234.25"')],
    ['day first', CLEAN.replace('2024-01-31', '31/01/2024').replace('2024-02-01', '01/02/2024')],
    ['month first', CLEAN.replace('2024-01-31', '1/31/2024').replace('2024-02-01', '2/1/2024')],
    ['month names', CLEAN.replace('2024-01-31', '31 Jan 2024').replace('2024-02-01', '1 Feb 2024')],
    ["Spark's backslashes", CLEAN.replace('""c""', '\\"c\\"')],
    ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
    ['gzip', gzipSync(CLEAN)],
  ])('%s', async (_, content) => {
    expect(await read(fileOf(content))).toEqual(EXPECTED);
  });

  test.each([
    'T.CSV',
    "it's [final] (2).csv",
    'a*b?.csv',
    '{a,b} "q".csv',
    '売上.txt',
    'no-extension',
    'year=2024/t.csv',
  ])('named %s', async (name) => {
    const dir = folderOf({ [name]: CLEAN, 'aXbY.csv': 'other\n1\n' });
    expect(await read(`${dir}/${name}`)).toEqual(EXPECTED);
  });

  test('in another encoding, once that is named', async () => {
    const path = fileOf(Buffer.from('id,price\n1,ok\n2,\x80 caf\xe9\n', 'latin1'));
    await expect(read(path)).rejects.toMatchObject(problem('input', /t\.csv is not UTF-8 on line 3.*--encoding/));
    expect((await read(path, { encoding: 'windows-1252' })).rows[1]).toEqual(['2', '€ café']);
    await expect(read(path, { encoding: 'klingon' })).rejects.toMatchObject(problem('input', /not an encoding/));
  });
});

test("NULL, '' and ' ' are three values, in Athena's quoting too", async () => {
  const { types, rows } = await read(fileOf('"id","note","n"\n"1",,"5"\n"2","",\n"3"," ","7"\n'));
  expect(types).toEqual({ id: 'BIGINT', note: 'VARCHAR', n: 'BIGINT' });
  expect(rows).toEqual([
    ['1', null, '5'],
    ['2', '', null],
    ['3', ' ', '7'],
  ]);
});

test('rows that look like comments or titles are data', async () => {
  expect((await read(fileOf('tag,n,m\n#a,,\nb,c,d\n#e,1,2\n'))).rows).toHaveLength(3);
  expect((await read(fileOf(',name\n0,a\n1,b\n'))).types).toEqual({ 'column 1': 'BIGINT', name: 'VARCHAR' });
});

test('in a file of one column an empty line is a NULL', async () => {
  expect((await read(fileOf('n\n1\n\n2\n'))).rows).toEqual([['1'], ['2'], [null]]);
});

test('every column keeps a name of its own', async () => {
  const { types, rows } = await read(fileOf('a,a,A,,"x ""y"".z",c0\n1,2,3,4,5,6\n'));
  expect(Object.keys(types)).toEqual(['a', 'a (2)', 'A', 'column 4', 'x "y".z', 'c0']);
  expect(rows).toEqual([['1', '2', '3', '4', '5', '6']]);
});

test('a header alone is a table with no rows', async () => {
  expect(await read(fileOf('a,b\n'))).toEqual({ types: { a: 'VARCHAR', b: 'VARCHAR' }, rows: [] });
});

test.each([
  ['a short row', 'a,b,c\n1,2,3\n4,5\n', /line 3/],
  ['a long row', 'a,b\n1,2\n4,5,6\n', /line 3/],
  ['a header shorter than the rows', 'a,b\n1,2,3\n4,5,6\n', /line 2/],
  ['a bad row far down', `a,b\n${'1,2\n'.repeat(30_000)}3\n`, /line 30002/],
  ['a long row among mixed line ends', 'a,b\r\n1,2\n4,5,6\r\n', /line 3/],
  ['an open quote', 'a,b\n1,"x\n2,y\n', /quote.*line 2/],
  ['nothing', '', /is empty/],
  ['a cut gzip', gzipSync(CLEAN).subarray(0, 40), /gzip/],
  ['a workbook', 'PK\x03\x04....', /Excel/],
])('%s is refused, not passed over', async (_, content, message) => {
  await expect(read(fileOf(content))).rejects.toMatchObject(problem('input', message));
});

test('--delimiter settles a rare one', async () => {
  expect((await read(fileOf('a^b\n1^2\n'), { delimiter: '^' })).rows).toEqual([['1', '2']]);
});

test('a 10 MB cell arrives whole', async () => {
  const cell = 'é,\nxyzzy '.repeat(1_100_000);
  const { rows } = await read(fileOf(`id,body\n1,"${cell}"\n2,b\n`));
  expect(rows.length).toBe(2);
  expect(rows[0][1] === cell).toBe(true);
});

test('a file is parsed once, and again when it changes', async () => {
  const path = fileOf('id\n1\n');
  const driver = await open(path);
  const [first, second] = await Promise.all([driver.describe('t', context), driver.describe('t', context)]);
  expect(second.relation).toBe(first.relation);
  expect(await first.changed()).toBe(false);

  writeFileSync(path, 'id\n22\n');
  expect(await first.changed()).toBe(true);
  const { relation } = await driver.describe('t', context);
  expect(await select(driver, relation, ['id'])).toEqual([['22']]);
  await expect(select(driver, first.relation, ['id'])).rejects.toMatchObject(problem('changed', /t\.csv changed/));
});

test('the public relation works in another session, and closing frees the private one', async () => {
  const driver = await open(fileOf(`Title\n${CLEAN},,,\n`));
  const other = await open(fileOf(CLEAN));
  await other.describe('t', context);
  const { relation, publicRelation, columns } = await driver.describe('t', context);
  await driver.close();
  expect(await select(other, publicRelation, valuesOf(columns))).toEqual(EXPECTED.rows);
  await expect(select(other, relation, ['id'])).rejects.toThrow(/does not exist/);
});

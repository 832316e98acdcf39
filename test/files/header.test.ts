import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explorer } from '../ui/support.ts';
import { compareIn, fileOf, folderOf, parquetBytes, problem, read } from './helpers.ts';

test.each([
  '1,10,20\n2,30,40\n',
  '1,10,20\n',
  '7\n8\n',
  '2023,2024\n1,2\n',
  '2024-01-31,2024-02-01\n2024-03-01,2024-03-02\n',
  '31/01/2024;1,5\n01/02/2024;2,5\n',
  '1,alice,2024-01-31\n2,bob,2024-02-01\n',
  'alice,10,20\nbob,30,40\n',
  'alice,1984\nbob,1991\n',
  'alice,NULL,20\nbob,30,40\n',
  'alice,true\nbob,false\n',
  'alice,Lyon\nbob,Lyon\ncarol,Lyon\n',
  '"0b1c2d3e-0000-4000-8000-123456789abc","a"\n"1b1c2d3e-0000-4000-8000-123456789abc","b"\n',
])('the first line of %j reads as data', async (text) => {
  await expect(read(fileOf(text))).rejects.toMatchObject(
    problem('input', /t\.csv .*line 1 reads as data.*--no-header/),
  );
  expect((await read(fileOf(text), { header: false })).rows).toHaveLength(text.trim().split('\n').length);
});

test.each([
  'id,2023,2024\n1,10,20\n',
  'id,2023,2024\n',
  'country,2023,2024\nFrance,10,20\n',
  'country,2024,2023\nFrance,10,\n',
  'region,2024-01-31,2024-02-29\nnorth,1.5,2\n',
  'id,0.25,0.5\n1,10,20\n',
  'name,city\nalice,Lyon\n',
  'name,city\nalice,Lyon\nname,city\nbob,Nice\nname,city\n',
  'na,none\n1,2\n',
])('the first line of %j is a header', async (text) => {
  expect(Object.keys((await read(fileOf(text))).types).sort()).toEqual(text.split('\n')[0].split(',').sort());
});

test('a swap in the first row is refused, and found with --no-header', async () => {
  const cwd = folderOf({ 'a.csv': '1,10,20\n2,5,5\n', 'b.csv': '1,20,10\n2,5,5\n' });
  expect(await compareIn(cwd, 'a.csv', 'b.csv')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--no-header'),
  });
  const { code, tables } = await compareIn(cwd, 'a.csv', 'b.csv', '--no-header', '--key', 'column 1');
  expect([code, ...tables[0].columns.map(({ differing_rows }) => differing_rows)]).toEqual([1, 0, 1, 1]);
  expect((await compareIn(cwd, 'a.csv', 'a.csv', '--header')).tables[0]).toMatchObject({
    status: 'PASS',
    rows: { old: 1 },
  });
});

test.each(['named.csv', 'named.parquet'])('parts with no header take the names of %s', async (named) => {
  const cwd = folderOf({
    'named.csv': 'id,note,v\n1,,10\n2,,20\n',
    'named.parquet': await parquetBytes('SELECT i AS id, NULL::VARCHAR AS note, 10 * i AS v FROM range(1, 3) r(i)'),
    'bare/part-0.csv': '1,,10\n',
    'bare/part-1.csv': '2,,20\n',
  });
  const { code, tables } = await compareIn(cwd, named, 'bare', '--no-header', '--key', 'id');
  expect([code, ...tables[0].columns.map(({ name }) => name)]).toEqual([0, 'id', 'note', 'v']);
});

test('--no-header is believed where both first lines look like names', async () => {
  const cwd = folderOf({ 'a.csv': 'x,y\n1,1\n', 'b.csv': 'y,x\n1,1\n' });
  expect((await compareIn(cwd, 'a.csv', 'b.csv', '--no-header')).code).toBe(1);
});

test('a pin saved from the explorer remembers which side has no header', async () => {
  const cwd = folderOf({ 'a.csv': 'id,v\n1,10\n2,10\n', 'b.csv': '1,10\n2,10\n' });
  const terminal = explorer(['a.csv', 'b.csv', '--no-header'], { cwd });
  await terminal.waitFor('PASS');
  terminal.press('K');
  await terminal.waitFor('p pin');
  terminal.press('p');
  await terminal.waitFor('1 unsaved');
  terminal.press('q');
  await terminal.waitFor('enter save and quit');
  terminal.press('enter');
  expect(await terminal.exited).toBe(0);
  expect(readFileSync(join(cwd, 'driftscope.yml'), 'utf8').match(/header: false/g)).toHaveLength(1);
  expect((await compareIn(cwd, '--table', 'a')).tables[0]).toMatchObject({ status: 'PASS', key: { source: 'pinned' } });
});

test('under --mask the way on is still named, and the partition is not', async () => {
  const cwd = folderOf({ 't/office=Lyon/a.csv': '1,10,20\n2,30,40\n' });
  const { stderr, tables } = await compareIn(cwd, 't', 't', '--mask');
  expect(stderr).toContain('--no-header');
  expect(stderr + JSON.stringify(tables)).not.toContain('Lyon');
});

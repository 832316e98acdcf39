import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, scratch } from '../support/cli.ts';
import { runSql, writeParquet } from '../support/duck.ts';
import { csv, gateProject, MAYBE_SLOW, SLOW } from '../support/gate.ts';

function linesOf(cwd: string, name = 'rows.csv') {
  const [header, ...lines] = readFileSync(join(cwd, name), 'utf8').trim().split('\n');
  return [header, ...lines.sort()];
}

async function pair() {
  const cwd = scratch();
  await writeParquet(
    join(cwd, 'a.parquet'),
    "FROM (VALUES (1, 'x', 5), (2, NULL, 5), (3, 'x', 5), (4, 'x', 5)) t(id, note, n)",
  );
  await writeParquet(
    join(cwd, 'b.parquet'),
    "FROM (VALUES (1, '=1', -6), (2, '', 5), (3, 'x', 5), (5, 'x', 5)) t(id, note, n)",
  );
  return cwd;
}
const PAIR = ['compare', 'a.parquet', 'b.parquet', '--key', 'id'];

test('CSV has a line for each differing value and each one-sided key', async () => {
  const cwd = await pair();
  const { code, stdout, stderr } = await runCli([...PAIR, '--exact', '--rows', 'out/rows.csv'], { cwd });
  expect([code, stderr]).toEqual([1, 'Wrote 5 differences to out/rows.csv.\n']);
  expect(stdout).toMatch(/^#.*FAIL/);
  expect(linesOf(cwd, 'out/rows.csv')).toEqual([
    'id,kind,column,old,new,old_rows,new_rows',
    '1,value,n,5,-6,1,1',
    "1,value,note,x,'=1,1,1",
    '2,value,note,NULL,"",1,1',
    '4,only_old,,,,1,0',
    '5,only_new,,,,0,1',
  ]);
});

test('Parquet has the same lines, with the values as they are', async () => {
  const cwd = await pair();
  expect((await runCli([...PAIR, '--rows', 'rows.PARQUET'], { cwd })).code).toBe(1);
  expect(await runSql(`FROM read_parquet('${cwd}/rows.PARQUET') ORDER BY ALL`)).toEqual([
    ['1', 'value', 'n', '5', '-6', '1', '1'],
    ['1', 'value', 'note', 'x', '=1', '1', '1'],
    ['2', 'value', 'note', null, '', '1', '1'],
    ['4', 'only_old', null, null, null, '1', '0'],
    ['5', 'only_new', null, null, null, '0', '1'],
  ]);
});

test('a table that agrees replaces an older file with a header', async () => {
  const cwd = scratch({ 'a.csv': csv(), 'b.csv': csv(), 'rows.csv': 'older' });
  for (const name of ['rows.csv', 'rows.parquet'])
    expect((await runCli(['compare', 'a.csv', 'b.csv', '--rows', name], { cwd })).code).toBe(0);
  expect(linesOf(cwd)).toEqual(['id,kind,column,old,new,old_rows,new_rows']);
  expect(await runSql(`SELECT count(*), max(id), max(kind) FROM '${cwd}/rows.parquet'`)).toEqual([['0', null, null]]);
});

test('several tables share a file, a key keeps its name, and a missing column is named', async () => {
  const cwd = scratch({
    'old/a.csv': 'id,v,gone\n1,1,x\n2,2,x\n',
    'new/a.csv': 'id,v\n1,1\n2,3\n',
    'old/b.csv': 'Kind,v\nx,1\ny,1\n',
    'new/b.csv': 'Kind,v\nx,1\n',
    'old/c.csv': 'ID,v\n7,1\n8,1\n',
    'new/c.csv': 'ID,v\n7,1\n8,2\n',
  });
  const { stderr } = await runCli(['compare', 'old', 'new', '--rows', 'rows.csv'], { cwd });
  expect(linesOf(cwd)).toEqual([
    'table,id,Kind,_kind,column,old,new,old_rows,new_rows',
    'a,2,,value,v,2,3,1,1',
    'b,,y,only_old,,,,1,0',
    'c,8,,value,v,1,2,1,1',
  ]);
  expect(stderr).toContain('not compared: a.gone.');
});

test('a comparison that does not finish writes no file, and says so', async () => {
  const { cwd, read, write } = gateProject({ slow: [`timeout: 0.5, ${MAYBE_SLOW}`], wrong: ['', csv(1)] });
  write('rows.csv', 'older');
  const args = ['compare', '--table', 'slow,wrong', '--rows', 'rows.csv'];
  const { code, stdout, stderr } = await runCli(args, { cwd, env: SLOW });
  expect([code, read('rows.csv')]).toEqual([2, 'older']);
  expect(stdout).toContain('FAIL');
  expect(stderr).toContain('rows.csv was not written. The comparison of slow did not finish.');
});

test.each([
  [['--rows', 'rows.txt'], 'must end in .csv or .parquet'],
  [['--rows', 'old/slow.csv'], 'inside a folder that is being compared'],
  [['--rows', 'link/more/rows.csv'], 'inside a folder that is being compared'],
  [['--rows', 'config.csv'], 'would overwrite one of the inputs'],
  [['--rows', 'rows.csv', '--output', './rows.csv'], 'is also --output'],
  [['--rows', 'driftscope.yml/rows.csv'], 'Could not write'],
  [['--rows', 'rows.csv', '--mask'], 'keeps hidden'],
  [['--rows', 'rows.csv', '--dry-run'], 'cannot be used with'],
])('%j is refused before the comparison starts', async (args, message) => {
  const { cwd } = gateProject({ slow: [MAYBE_SLOW] });
  symlinkSync('new', join(cwd, 'link'));
  symlinkSync('driftscope.yml', join(cwd, 'config.csv'));
  const before = readdirSync(cwd, { recursive: true });
  const result = await runCli(['compare', '--table', 'slow', ...args], { cwd, env: SLOW });
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(readdirSync(cwd, { recursive: true })).toEqual(before);
});

test('an input file is not overwritten', async () => {
  const { code, stderr } = await runCli([...PAIR, '--rows', 'b.parquet'], { cwd: await pair() });
  expect([code, stderr]).toEqual([2, expect.stringContaining('would overwrite one of the inputs')]);
});

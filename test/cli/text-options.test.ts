import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { compare } from '../../src/index.ts';
import { openPaths } from '../../src/project/open.ts';
import { compareIn, folderOf, parquetBytes } from '../files/helpers.ts';
import { runCli } from '../support/cli.ts';

const ROWS = "FROM (VALUES (1, 'a,\\b', 5), (2, NULL, NULL), (3, '', 7)) t(id, name, n)";
const SPARK = 'id,name,n\n1,"a,\\\\b",5\n2,\\N,\\N\n3,"",7\n';
const pair = async (files = { 'a.csv': SPARK }) => folderOf({ ...files, 'b.parquet': await parquetBytes(ROWS) });

test('the report names --null and --escape, and with them the tables agree', async () => {
  const cwd = await pair();
  const { code, stdout } = await runCli(['compare', 'a.csv', 'b.parquet'], { cwd });
  expect([code, stdout.includes('--null'), stdout.includes('--escape backslash')]).toEqual([1, true, true]);
  expect(await compareIn(cwd, 'a.csv', 'b.parquet', '--null', '\\N', '--escape', 'backslash')).toMatchObject({
    code: 0,
    tables: [{ notes: [] }],
  });
});

test.each([
  ['', 0],
  ['\\N', 1],
])("Athena's unloaded parts take the other side's names: %j for the empty string gives %d", async (cell, code) => {
  const cwd = await pair({
    'unload/20270103_010203_00001_abcde_0a.gz': gzipSync('1\x01a,\\b\x015\n2\x01\\N\x01\\N\n'),
    'unload/20270103_010203_00001_abcde_1b': `3\x01${cell}\x017\n`,
  });
  expect(await compareIn(cwd, 'unload', 'b.parquet', '--no-header', '--key', 'id')).toMatchObject({
    code,
    tables: [{ rows: { old: 3 }, columns: [{ name: 'id' }, { name: 'name', differing_rows: code }, { name: 'n' }] }],
  });
});

test('the config, init and the library take the settings', async () => {
  const old = "{ type: files, path: a.csv, null: '\\N', escape: backslash }";
  const config = `version: 1\nenvironments:\n  local:\n    old: ${old}\n    new: { type: files, path: b.parquet }\n`;
  expect((await compareIn(await pair({ 'a.csv': SPARK, 'driftscope.yml': config }), '--table', 'a')).code).toBe(0);

  const cwd = await pair();
  await runCli(['init', 'a.csv', 'b.parquet', '--old-null', '\\N', '--old-escape', 'backslash'], { cwd });
  expect((await compareIn(cwd, '--table', 'a')).code).toBe(0);

  const side = { type: 'files', path: join(cwd, 'a.csv'), null: '\\N', escape: 'backslash' };
  expect((await compare({ old: side, new: join(cwd, 'b.parquet') })).status).toBe('PASS');
});

test('a config saved from two paths keeps them', async () => {
  const cwd = await pair({
    'a.csv': SPARK,
    'driftscope.yml':
      'version: 1\nenvironments:\n  x:\n    old: { type: files, path: x }\n    new: { type: files, path: y }\n',
  });
  const config = join(cwd, 'driftscope.yml');
  const text = { null: '\\N', escape: 'backslash' };
  const project = await openPaths(join(cwd, 'a.csv'), join(cwd, 'b.parquet'), { config, text });
  await project.save([{ kind: 'pin', table: 'a', key: ['id'] }]).finally(() => project.close());
  expect(readFileSync(config, 'utf8')).toContain('escape: backslash');
  expect((await compareIn(cwd, '--env', 'a', '--table', 'a')).code).toBe(0);
});

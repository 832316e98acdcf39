import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { openPaths, openProject } from '../../src/project/open.ts';
import type { Project } from '../../src/project/project.ts';
import { scratch } from '../support/cli.ts';
import { runSql } from '../support/duck.ts';

const CONFIG = `version: 1
environments:
  other: { old: { type: files, path: x }, new: { type: files, path: y } }
  local: { old: { type: files, path: old }, new: { type: files, path: new } }
tables:
  fees: { tier: 2 }
  Orders:
    tier: 1
`;
const context = { signal: new AbortController().signal };
const PIN = { kind: 'pin', table: 'orders', key: ['id'] } as const;

afterEach(() => vi.restoreAllMocks());

/** A working folder with two sides, and a config if one is given. */
function folder(config?: string) {
  const sides = { 'old/orders.csv': 'id;v\n1;a\n', 'new/orders.csv': 'id;v\n1;a\n' };
  const cwd = scratch({ ...sides, ...(config && { 'driftscope.yml': config }) });
  vi.spyOn(process, 'cwd').mockReturnValue(cwd);
  const path = join(cwd, 'driftscope.yml');
  return { cwd, path, write: (text: string | Buffer) => writeFileSync(path, text) };
}

async function kept(opening: Promise<Project>) {
  const project = await opening;
  onTestFinished(() => project.close());
  return project;
}

const options = { overrides: { tolerance: 0.5 }, text: { delimiter: ';' } };
const WAYS = [
  ['an environment', () => kept(openProject({ env: 'local', ...options }))],
  ['two paths', () => kept(openPaths('old', 'new', options))],
] as const;

test.each(WAYS)('%s: only a changed config gives a new project, with the same options', async (_, open) => {
  const { path, write } = folder(`\uFEFF${CONFIG}`);
  const project = await open();
  expect(await project.reread()).toBe(project);
  void project.save([PIN]);
  expect(await project.reread()).toBe(project);

  write(readFileSync(path, 'utf8').replace('tier: 1', 'tier: 3'));
  const next = await kept(project.reread());
  expect(next.table('orders')).toMatchObject({ tier: 3, spec: { tolerance: 0.5, key: { columns: ['id'] } } });
  expect(next).toMatchObject({ environment: 'local', connections: { old: { delimiter: ';' } } });
  expect([project.table('orders').tier, (await next.reread()) === next]).toEqual([1, true]);
});

test.each(WAYS)('%s: a config that no longer serves is refused, and the project goes on', async (_, open) => {
  const { path, write } = folder(CONFIG);
  const project = await open();
  write(CONFIG.replace('tier: 1', 'teir: 1'));
  await expect(project.reread()).rejects.toThrow(/line 8/);
  write(CONFIG.replace('local:', 'renamed:'));
  await expect(project.reread()).rejects.toThrow('has no environment "local". It has: other, renamed.');
  rmSync(path);
  await expect(project.reread()).rejects.toThrow('does not exist');
  expect(await project.drivers.old.listTables(context)).toEqual(['orders']);
  write(CONFIG);
  expect(await project.reread()).toBe(project);
});

test('two paths take up a config once it is there and describes them', async () => {
  const { write } = folder();
  const bare = await kept(openPaths('old', 'new'));
  expect([(await bare.reread()) === bare, await bare.lineOf('orders')]).toEqual([true, undefined]);
  const elsewhere = CONFIG.replace('path: old', 'path: older');
  write(elsewhere);
  const apart = await kept(bare.reread());
  expect([apart.table('orders').configured, (await apart.reread()) === apart]).toEqual([false, true]);
  write(CONFIG);
  const described = await kept(apart.reread());
  expect([described.environment, described.table('orders').tier]).toEqual(['local', 1]);
  write(elsewhere);
  await expect(described.reread()).rejects.toThrow('no longer these two paths');
});

test('two paths know the config that they created', async () => {
  const { path, write } = folder();
  const project = await kept(openPaths('old', 'new'));
  await project.save([PIN]);
  expect(await project.reread()).toBe(project);
  write(readFileSync(path, 'utf8').replace('[id]', '[v]'));
  expect((await kept(project.reread())).table('orders').spec.key?.columns).toEqual(['v']);
});

test.each(['# edited', 'defaults: { memory_limit: 1GB }'])(
  'a database can be open in both projects: %s',
  async (added) => {
    const side = '{ type: duckdb, path: a.duckdb }';
    const config = `version: 1\nenvironments:\n  local: { old: ${side}, new: ${side} }\n`;
    const { cwd, write } = folder(config);
    await runSql('CREATE TABLE t AS SELECT 1 AS id', join(cwd, 'a.duckdb'));
    const project = await openProject();
    const read = async ({ drivers }: Project) => (await drivers.old.query('SELECT id::VARCHAR FROM t', context)).rows;
    await read(project);
    write(config + added);
    const next = await kept(project.reread());
    expect(await read(next)).toEqual(await read(project));
    await project.close();
    expect(await read(next)).toEqual([['1']]);
  },
);

test.each([
  ['its entry', CONFIG, 7],
  ['its entry after an edit', `\uFEFF# note\r\n${CONFIG.replace('tier: 2', 'teir: 2')}`, 8],
  ['the tables', CONFIG.replace('Orders', 'sales'), 5],
  ['empty tables', '# note\ntables:\n', 2],
  ['the top', '# note\nversion: 1\n', 1],
  ['an empty file', '', 1],
  ['a mistake in the YAML', CONFIG.replace('fees:', 'fees: a:'), 6],
  ['a file that cannot be read', Buffer.from([0xff, 0xfe, 0x41]), 1],
])('the line of a table is that of %s', async (_, text, line) => {
  const { write } = folder(CONFIG);
  const project = await kept(openProject({ env: 'local' }));
  write(text);
  expect(await project.lineOf('ORDERS')).toBe(line);
});

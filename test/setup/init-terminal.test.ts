import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { scratch } from '../support/cli.ts';
import { TerminalSession } from '../support/terminal.ts';

const ORDERS = { 'old/orders.csv': 'id\n1\n', 'new/orders.csv': 'id\n1\n' };

function start(args, files = {}) {
  const cwd = scratch(files);
  const terminal = new TerminalSession(['init', ...args], { cwd, home: scratch(), rows: 60, columns: 120 });
  onTestFinished(() => terminal.close());
  return {
    terminal,
    path: join(cwd, 'driftscope.yml'),
    /** Waits for a question to be the open one. */
    async answer(question, ...keys) {
      await terminal.waitFor(`◆  ${question}`);
      terminal.press(...keys, 'enter');
    },
  };
}

const configAt = (path) => parse(readFileSync(path, 'utf8'));

test('asks about Athena and Databricks, and never for a secret', async () => {
  const { terminal, answer, path } = start(['--no-check']);
  await answer('Where are the old tables?');
  await answer('Athena database');
  await terminal.waitFor('This one needs an answer.');
  terminal.press('analytics', 'enter');
  await answer('AWS region', 'eu-west-1');
  for (const question of ['Workgroup', 'AWS profile', 'S3 folder', 'Where are the new tables?']) await answer(question);
  await answer('Workspace host', 'dbc.example.com');
  await answer("The SQL warehouse's HTTP path", '/sql/1.0/warehouses/abc');
  await answer('Catalog', 'main');
  await answer('Schema', 'gold');
  await answer('How do you sign in?', 'down');
  expect(await terminal.exited).toBe(0);
  expect(configAt(path).environments.prod).toEqual({
    old: { type: 'athena', database: 'analytics', region: 'eu-west-1' },
    new: {
      type: 'databricks',
      host: 'dbc.example.com',
      http_path: '/sql/1.0/warehouses/abc',
      catalog: 'main',
      schema: 'gold',
      auth: 'oauth-m2m',
    },
  });
});

test('a side that fails can be put right without starting again', async () => {
  const { terminal, answer, path } = start(['old', 'ne'], ORDERS);
  await answer('What now?');
  await answer('Where are the new tables?');
  await answer('Folder', 'w');
  await terminal.waitFor('1 table on both sides: orders');
  expect(await terminal.exited).toBe(0);
  expect(configAt(path).environments.local.new).toEqual({ type: 'files', path: 'new' });
});

test('asks which dbt target is which', async () => {
  const { terminal, answer, path } = start(['--dbt', '.', '--no-check'], {
    'target/manifest.json': '{ "metadata": {}, "nodes": {} }',
    'profiles.yml': 'shop: { outputs: { a: { type: duckdb, path: a.db }, b: { type: duckdb, path: b.db } } }',
  });
  await answer('Which dbt target is the old side?', 'down');
  await answer('Which dbt target is the new side?');
  expect(await terminal.exited).toBe(0);
  expect(configAt(path).environments.local).toMatchObject({ old: { path: 'b.db' }, new: { path: 'a.db' } });
});

test.each([
  ['Ctrl+C', (terminal) => terminal.press('ctrl+c')],
  ['SIGTERM', (terminal) => terminal.signal('SIGTERM')],
])('%s writes nothing and brings the cursor back', async (_, interrupt) => {
  const { terminal, path } = start([]);
  await terminal.waitFor('Where are the old tables?');
  interrupt(terminal);
  expect(await terminal.exited).toBe(130);
  expect(existsSync(path)).toBe(false);
  expect(terminal.output.lastIndexOf('\x1b[?25h')).toBeGreaterThan(terminal.output.lastIndexOf('\x1b[?25l'));
});

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { openDriver } from '../../src/adapters/registry.ts';
import { duckdb } from '../../src/queries/dialects/duckdb/dialect.ts';
import { runCli } from '../support/cli.ts';
import { tempDir, writeParquet } from '../support/duck.ts';

export const context = { signal: new AbortController().signal };

/** A new folder that holds these files. */
export function folderOf(files) {
  const dir = tempDir();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

export const fileOf = (content, name = 't.csv') => join(folderOf({ [name]: content }), name);

export async function open(path, options = {}) {
  const driver = await openDriver({ type: 'files', path, ...options });
  onTestFinished(() => driver.close());
  return driver;
}

export async function select(driver, relation, expressions) {
  const { rows } = await driver.query(
    `SELECT ${expressions.map(duckdb.text)} FROM ${relation} t ORDER BY ALL`,
    context,
  );
  return rows;
}

export const valuesOf = (columns) => columns.map(({ name, sql }) => sql ?? duckdb.identifier(name));

/** A table's types by column name, and its rows as text, sorted. */
export async function read(path, options = {}, table = 't') {
  const driver = await open(path, options);
  const { relation, columns } = await driver.describe(table, context);
  return {
    types: Object.fromEntries(columns.map(({ name, type }) => [name, type])),
    rows: await select(driver, relation, valuesOf(columns)),
  };
}

export const problem = (kind, message) => ({ kind, message: expect.stringMatching(message) });

/** `driftscope compare` in a folder: its exit status, its messages and its JSON report's tables. */
export async function compareIn(cwd, ...args) {
  const { code, stdout, stderr } = await runCli(['compare', ...args, '--format', 'json'], { cwd });
  return { code, stderr, tables: stdout ? JSON.parse(stdout).tables : [] };
}

export const parquetBytes = async (sql) => readFileSync(await writeParquet(join(tempDir(), 't.parquet'), sql));

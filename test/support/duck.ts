import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll } from 'vitest';
import { duckdb } from '../../src/queries/dialects/duckdb/dialect.ts';

const made: string[] = [];
afterAll(() => {
  for (const dir of made.splice(0)) rmSync(dir, { recursive: true, force: true });
});

/** An empty folder, removed when the test file ends. */
export function tempDir() {
  const dir = mkdtempSync(join(tmpdir(), 'driftscope-test-'));
  made.push(dir);
  return dir;
}

/** Runs statements in a scratch DuckDB (or in the database file given) and returns the last one's rows as JSON values. */
export async function runSql(sql: string, database = ':memory:') {
  const instance = await DuckDBInstance.create(database, { autoinstall_known_extensions: 'false' });
  const connection = await instance.connect();
  try {
    await connection.run("SET TimeZone = 'UTC'");
    return await (await connection.run(sql)).getRowsJson();
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

/** Writes a SELECT to a Parquet file, making its folder if need be, and returns the path. */
export async function writeParquet(path: string, select: string) {
  mkdirSync(dirname(path), { recursive: true });
  await runSql(`COPY (${select}) TO ${duckdb.string(path)} (FORMAT parquet)`);
  return path;
}

import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { DuckdbSession } from '../adapters/local/session.ts';
import { isProblem, messageOf, Problem } from '../model/errors.ts';
import { both, SIDES } from '../model/sides.ts';
import { duckdb } from '../queries/dialects/duckdb/dialect.ts';
import { configText } from './config.ts';
import { DIMENSIONS } from './dimensions.ts';
import { FACTS } from './facts.ts';
import { INVOICE_TABLE } from './invoice.ts';
import { MESSY_CONFIG, MESSY_TABLES, type MessyTable } from './messy.ts';
import { DBT_SECTION, withPipelineTables, writePipeline } from './pipeline/pipeline.ts';
import { SNAPSHOTS } from './snapshots.ts';
import type { DemoTable } from './table.ts';

export const DEMO_TABLES: readonly DemoTable[] = [INVOICE_TABLE, ...SNAPSHOTS, ...FACTS, ...DIMENSIONS];

/** Marks a folder as the demo's own. It holds a digest of the config as written, which shows later edits. */
const MARKER = '.driftscope-demo';

const digest = (text: string) => createHash('sha256').update(text).digest('hex');

async function claim(dir: string): Promise<void> {
  await mkdir(dir, { recursive: true });
  const names = await readdir(dir);
  if (names.length > 0 && !names.includes(MARKER)) {
    throw new Problem('input', `${dir} already holds other files. Give the demo an empty or new folder.`);
  }
  await writeFile(join(dir, MARKER), '', { flag: 'a' });
}

async function writeConfig(dir: string, text: string): Promise<string> {
  const path = join(dir, 'driftscope.yml');
  const marker = join(dir, MARKER);
  const edited = existsSync(path) && digest(await readFile(path, 'utf8')) !== (await readFile(marker, 'utf8'));
  if (!edited) {
    await writeFile(path, text);
    await writeFile(marker, digest(text));
  }
  return path;
}

type Run = (sql: string) => Promise<unknown>;

async function writeTables(dir: string, tables: readonly MessyTable[], run: Run): Promise<void> {
  await claim(dir);
  const files = SIDES.flatMap((side) =>
    tables.flatMap(({ names, select }) => (names[side] ? { side, name: names[side], select } : [])),
  );
  for (const side of SIDES) await mkdir(join(dir, side), { recursive: true });
  await Promise.all(
    files.map(({ side, name, select }) => {
      const file = duckdb.string(join(dir, side, `${name}.parquet`));
      return run(`COPY (${select(side)}) TO ${file} (FORMAT parquet, PRESERVE_ORDER true)`);
    }),
  );
}

async function writeSales(dir: string, run: Run): Promise<string> {
  await writeTables(
    dir,
    DEMO_TABLES.map(({ name, select }) => ({ names: both(() => name), select })),
    run,
  );
  await writePipeline(dir);
  return writeConfig(dir, configText(withPipelineTables(DEMO_TABLES), [DBT_SECTION]));
}

/** It has a config of its own, so it goes in a folder inside the demo's. */
async function writeMessy(dir: string, run: Run): Promise<string> {
  await claim(dir);
  await writeTables(join(dir, 'messy'), MESSY_TABLES, run);
  return writeConfig(join(dir, 'messy'), MESSY_CONFIG);
}

/** Writes the demo into a new or empty folder, or refreshes an earlier demo there, keeping a config that was edited. */
export async function writeDemo(folder: string, { messy = false } = {}): Promise<{ configPath: string }> {
  const dir = resolve(folder);
  const session = new DuckdbSession();
  const { signal } = new AbortController();
  try {
    return { configPath: await (messy ? writeMessy : writeSales)(dir, (sql) => session.rows(sql, signal)) };
  } catch (error) {
    if (isProblem(error, 'input')) throw error;
    throw new Problem('input', `Could not write the demo to ${dir}: ${messageOf(error)}`, { cause: error });
  } finally {
    await session.close();
  }
}

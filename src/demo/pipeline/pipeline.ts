import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DuckdbSession } from '../../adapters/local/session.ts';
import { type Both, SIDES, type Side } from '../../model/sides.ts';
import { duckdb } from '../../queries/dialects/duckdb/dialect.ts';
import { type ConfigEntry, functionsFile } from '../config.ts';
import { manifestText, modelFile, SNAPSHOT_KEYS } from './manifest.ts';
import { compiled, MODELS } from './models.ts';
import { SOURCES } from './sources.ts';

const PROJECTS: Both<string> = { old: 'dbt_athena', new: 'dbt' };
const manifestFile = (side: Side) => `${PROJECTS[side]}/target/manifest.json`;

export const DBT_SECTION = `# Lineage for \`driftscope trace\`, and the keys of the models and snapshots.
dbt: { manifest: ${manifestFile('new')}, old_manifest: ${manifestFile('old')} }
`;

/** The two functions that the models use and DuckDB lacks, defined as Trino and Spark define them. */
const BORROWED_FUNCTIONS: Both<string> = {
  old: `-- Trino's date_add, for queries on the old side's files.
CREATE TEMP MACRO date_add(unit, n, ts) AS ts + n * CAST('1 ' || unit AS INTERVAL);
`,
  new: `-- Spark's date_sub, for queries on the new side's files.
CREATE TEMP MACRO date_sub(ts, days) AS CAST(ts AS DATE) - days;
`,
};

/** Adds the pipeline's tables to the config's, and leaves to dbt every key that it knows. */
export function withPipelineTables(tables: readonly ConfigEntry[]): ConfigEntry[] {
  const unpinned = (table: ConfigEntry) => ({ ...table, key: undefined });
  return [
    ...tables.map((table) => (table.name in SNAPSHOT_KEYS ? unpinned(table) : table)),
    ...[...MODELS.filter(({ sql }) => sql.old), ...SOURCES].map(unpinned),
  ];
}

async function buildSide(dir: string, side: Side): Promise<void> {
  const session = new DuckdbSession();
  const { signal } = new AbortController();
  const fileOf = (table: string) => duckdb.string(join(dir, side, `${table}.parquet`));
  const save = (table: string, select: string) =>
    session.rows(`${BORROWED_FUNCTIONS[side]}COPY (${select}\n) TO ${fileOf(table)}`, signal);
  try {
    for (const { name, select } of SOURCES) await save(name, select(side));
    for (const { name, key, sql } of MODELS) {
      const select = sql[side] && compiled(sql[side], (table) => `read_parquet(${fileOf(table)})`);
      if (select) await save(name, `FROM (${select}) ORDER BY ${key.join(', ')}`);
    }
  } finally {
    await session.close();
  }
}

async function writeText(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
}

/** Runs each side's models into `old/` and `new/`, and writes their SQL and manifests. */
export async function writePipeline(dir: string): Promise<void> {
  for (const side of SIDES) {
    for (const { name, sql } of MODELS) {
      if (sql[side]) await writeText(join(dir, PROJECTS[side], modelFile(name)), `${sql[side]}\n`);
    }
    await writeText(join(dir, functionsFile(side)), BORROWED_FUNCTIONS[side]);
    await writeText(join(dir, manifestFile(side)), manifestText(side));
  }
  await Promise.all(SIDES.map((side) => buildSide(dir, side)));
}

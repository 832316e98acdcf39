// `suggest`, `trace`, `try`, the row export and the library, each beside `compare` of the same table.
import assert from 'node:assert';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { SIDES, type Side } from '../src/model/sides.ts';
import { FOLDER } from './data.ts';
import { CLI, heading, inTurns, ratio, row, seconds, timed } from './measure.ts';

const LIBRARY = new URL('../dist/index.js', import.meta.url);

const orders = (rows: number) => `
  SELECT i AS id, 'region ' || hash(i) % 9 AS region, DATE '2026-01-01' + (hash(i, 1) % 365)::INT AS sold_on,
    (1 + hash(i, 2) % 20)::INT AS quantity, (hash(i, 3) % 50000 / 100)::DECIMAL(12,2) AS price FROM range(${rows}) r(i)`;

/** The new side taxes one region wrongly, in the second of four steps, and sorts its tags. */
const revenue = (side: Side) => `with gross as (
  select *, quantity * price as gross from main.orders
), taxed as (
  select *, gross * case when region = 'region 4' then ${side === 'old' ? '0.20' : '0.21'} else 0.19 end as tax from gross
), netted as (
  select *, gross - tax as net from taxed
)
select id, region, sold_on, gross, tax, net, ${side === 'old' ? '[9, quantity % 5]' : '[quantity % 5, 9]'} as tags from netted`;

const nodeOf = (name: string, sql: string) => ({
  unique_id: `model.shop.${name}`,
  resource_type: 'model',
  name,
  schema: 'main',
  original_file_path: `models/${name}.sql`,
  raw_code: sql,
  compiled_code: sql,
  depends_on: { nodes: name === 'revenue' ? ['model.shop.orders'] : [] },
  config: { materialized: 'table', unique_key: 'id' },
});

/** Two DuckDB databases and their dbt manifests. Written once and kept. */
async function projectOf(rows: number): Promise<string> {
  const folder = join(FOLDER, `dbt-${rows}`);
  function write(name: string, text: string) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  if (existsSync(join(folder, 'driftscope.yml'))) return folder;
  for (const side of SIDES) {
    const models = Object.entries({ orders: orders(rows), revenue: revenue(side) });
    const nodes = Object.fromEntries(models.map(([name, sql]) => [`model.shop.${name}`, nodeOf(name, sql)]));
    const metadata = { dbt_schema_version: 'https://schemas.getdbt.com/dbt/manifest/v12.json', adapter_type: 'duckdb' };
    write(`${side}/manifest.json`, JSON.stringify({ metadata, nodes, sources: {} }));
    const instance = await DuckDBInstance.create(join(folder, `${side}.duckdb`));
    const connection = await instance.connect();
    await connection.run(
      `${models.map(([name, sql]) => `CREATE OR REPLACE TABLE ${name} AS ${sql};`).join('')} CHECKPOINT`,
    );
    connection.closeSync();
    instance.closeSync();
  }
  const local = Object.fromEntries(SIDES.map((side) => [side, { type: 'duckdb', path: `${side}.duckdb` }]));
  const dbt = { manifest: 'new/manifest.json', old_manifest: 'old/manifest.json' };
  write('driftscope.yml', JSON.stringify({ version: 1, environments: { local }, dbt }));
  return folder;
}

export async function benchCommands(): Promise<void> {
  heading('Rows', 'What', 'Time', 'Memory', '÷ `compare`');
  for (const rows of [2000, 2_000_000]) {
    const cwd = await projectOf(rows);
    const command =
      (...args: string[]) =>
      () =>
        timed([CLI, ...args], { cwd });
    const call = `import('${LIBRARY}').then(async ({ compare }) => console.log((await compare({ table: 'revenue' })).status))`;
    const times = await inTurns(rows > 10_000 ? 1 : 3, {
      '`compare`': command('compare', '--table', 'revenue'),
      'The library': () => timed(['-e', call], { cwd }),
      '`compare --rows`': command('compare', '--table', 'revenue', '--rows', join(cwd, 'rows.parquet')),
      '`suggest`': command('suggest', '--table', 'revenue'),
      '`trace`': command('trace', 'revenue', '--column', 'net'),
      '`try`': command('try', 'revenue'),
    });
    const expected = { '`suggest`': /unordered/, '`trace`': /taxed/ };
    for (const [what, time] of Object.entries(times)) {
      assert.match(time.stdout, expected[what] ?? /FAIL/, what);
      row(
        rows.toLocaleString('en'),
        what,
        seconds(time),
        `${time.gigabytes.toFixed(2)} GB`,
        ratio(time, times['`compare`']),
      );
    }
  }
}

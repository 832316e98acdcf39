// A dbt project on each side, compiled and built as dbt would, on two DuckDB databases.
import { join } from 'node:path';
import { SIDES } from '../../src/model/sides.ts';
import { allTables } from '../../src/project/dbt-tables.ts';
import { runGate } from '../../src/project/gate.ts';
import { openProject } from '../../src/project/open.ts';
import { traceTable } from '../../src/project/trace/trace.ts';
import { runCli, scratch } from '../support/cli.ts';
import { runSql } from '../support/duck.ts';
import { manifestJson, model } from './manifests.ts';

const REF = /\{\{ ref\('(\w+)'\) \}\}/g;
const CONFIG = /\{\{ config\([^}]*\}\}/g;
const isEphemeral = (sql: string) => sql.includes("materialized='ephemeral'");

export const ref = (name: string) => `{{ ref('${name}') }}`;
export const EPHEMERAL = "{{ config(materialized='ephemeral') }}";

function compile(name: string, models, macros) {
  const pasted = new Map();
  function render(sql: string) {
    const expanded = Object.entries(macros).reduce((text, [call, body]) => text.replaceAll(call, body), sql);
    return expanded.replace(CONFIG, '').replace(REF, (_, parent) => {
      if (!isEphemeral(models[parent])) return `main.${parent}`;
      const body = render(models[parent]);
      pasted.set(parent, `__dbt__cte__${parent} as (\n${body}\n)`);
      return `__dbt__cte__${parent}`;
    });
  }
  const own = render(models[name]);
  if (pasted.size === 0) return own;
  const ctes = `with ${[...pasted.values()].join(', ')}`;
  return /^\s*with\b/.test(own) ? own.replace('with', `${ctes},`) : `${ctes} ${own}`;
}

/**
 * `models` maps each name, parents first, to its SQL or to `{ old, new }`. A model's key is `id` unless `keys` says
 * otherwise. `built` replaces the SQL that the new side's tables were made from.
 */
export async function migrated(models, { keys = {}, macros = {}, built = {}, dbt = {}, ...config } = {}) {
  const sqlOn = (side: string, all = models) =>
    Object.fromEntries(
      Object.entries(all).flatMap(([name, sql]) =>
        typeof sql === 'string' || sql[side] ? [[name, sql[side] ?? sql]] : [],
      ),
    );
  const files = SIDES.flatMap((side) => {
    const own = sqlOn(side);
    const nodes = Object.entries(own).map(([name, sql]) =>
      model(
        name,
        [...sql.matchAll(REF)].map(([, parent]) => parent),
        {
          schema: 'main',
          raw_code: sql.trim(),
          compiled_code: compile(name, own, macros),
          config: { materialized: isEphemeral(sql) ? 'ephemeral' : 'table', unique_key: keys[name] ?? 'id' },
        },
      ),
    );
    const sources = Object.entries(own).map(([name, sql]) => [`${side}/models/${name}.sql`, sql]);
    return [[`${side}/target/manifest.json`, manifestJson(nodes, { adapter: 'duckdb' })], ...sources];
  });
  const cwd = scratch({
    ...Object.fromEntries(files),
    'driftscope.yml': JSON.stringify({
      version: 1,
      environments: { e: Object.fromEntries(SIDES.map((side) => [side, { type: 'duckdb', path: `${side}.duckdb` }])) },
      dbt: { manifest: 'new/target/manifest.json', old_manifest: 'old/target/manifest.json', ...dbt },
      ...config,
    }),
  });
  for (const side of SIDES) {
    const own = sqlOn(side, side === 'new' ? { ...models, ...built } : models);
    const stored = Object.keys(own).filter((name) => !isEphemeral(own[name]));
    const statements = stored.map((name) => `CREATE TABLE ${name} AS ${compile(name, own, macros)}\n;`);
    await runSql(statements.join(''), join(cwd, `${side}.duckdb`));
  }

  async function onProject(work) {
    const project = await openProject({ config: join(cwd, 'driftscope.yml') });
    return work(project, new AbortController().signal).finally(() => project.close());
  }
  return {
    cwd,
    onProject,
    trace: (table: string, column?: string) =>
      onProject((project, signal) => traceTable(project, table, { signal, column })),
    /** What `run` and the board both call. */
    gate: () =>
      onProject((project, signal) =>
        runGate(
          project,
          allTables(project).filter(({ spec }) => sqlOn('old')[spec.name]),
          { signal },
        ),
      ),
    cli: (...args: string[]) => runCli(args, { cwd }),
  };
}

/** The line of `sql` that has `text`, counted from 1. */
export const lineOf = (sql: string, text: string) => sql.split('\n').findIndex((line) => line.includes(text)) + 1;

/** A model whose new SQL has `to` in place of `from`. */
export function ported(sql: string, from: string, to: string) {
  if (!sql.includes(from)) throw new Error(`The SQL has no ${from}`);
  return { old: sql, new: sql.replace(from, to) };
}

// `dbt parse` compiles nothing, but many models have no Jinja beyond what names a table.
import type { DbtNode } from '../manifest.ts';

const SAYS_NOTHING = /\{#[\s\S]*?#\}|\{\{-?\s*config\([\s\S]*?\)\s*-?\}\}/g;
const NAMES_A_TABLE = /\{\{-?\s*(?:ref|source)\(\s*(?:['"]\w+['"]\s*,\s*)?['"](\w+)['"]\s*\)\s*-?\}\}/g;

/** A model's SQL with its parents' names in place, fit to be read but not run. None if it needs dbt to render it. */
export function withoutJinja({ raw }: DbtNode, parents: readonly DbtNode[]): string | undefined {
  const sql = (raw.raw_code ?? raw.raw_sql)?.replace(SAYS_NOTHING, '').replace(NAMES_A_TABLE, (block, name: string) => {
    const [parent, twin] = parents.filter((each) => each.name === name);
    return parent && !twin ? parent.alias : block;
  });
  return sql && !/\{[{%]/.test(sql) ? sql : undefined;
}

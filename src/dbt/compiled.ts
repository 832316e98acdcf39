import type { DbtNode } from './manifest.ts';

/** A model's SQL as `dbt compile` left it, with its ephemeral parents pasted in. `dbt parse` writes none. */
export function compiledSql({ raw }: DbtNode): string | undefined {
  if (raw.language === 'python') return undefined;
  return (raw.compiled_code ?? raw.compiled_sql)?.replace(/\r\n?/g, '\n');
}

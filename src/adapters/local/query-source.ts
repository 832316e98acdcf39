// A query as a relation on the embedded DuckDB.
import type { SendStatement, SourceColumn } from '../../engine/driver.ts';
import { isProblem, Problem } from '../../model/errors.ts';
import { columnsOf } from './session.ts';
import { identifier } from './sql.ts';

/**
 * `tables` gives a SELECT for each name that the query uses. As CTEs round it, they hold inside these brackets alone,
 * so a join of the two sides cannot mix them up, and the query's own CTEs come first.
 */
export function queryRelation(query: string, tables: ReadonlyMap<string, string>): string {
  if (tables.size === 0) return `(${query})`;
  const ctes = [...tables].map(([name, select]) => `${identifier(name)} AS NOT MATERIALIZED (${select})`);
  return `(WITH ${ctes.join(',\n')}\nSELECT * FROM (${query}))`;
}

/** `label` names the side in the error for a table that it lacks. */
export async function queryColumns(relation: string, label: string, send: SendStatement): Promise<SourceColumn[]> {
  try {
    return await columnsOf(relation, async (sql) => [...(await send(sql)).rows]);
  } catch (error) {
    const missing = isProblem(error, 'query') && /Table with name "?(.+?)"? does not exist/.exec(error.message)?.[1];
    throw missing ? new Problem('no_such_table', `${label} has no table ${missing}, which the query reads.`) : error;
  }
}

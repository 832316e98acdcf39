// Gives a query the folder's tables, under the names that it calls them by.
import type { TableSource } from '../../engine/driver.ts';
import { duckdb } from '../../queries/dialects/duckdb/dialect.ts';
import { tablesRead } from '../../queries/written/tables-read.ts';
import { type Replacement, replaced } from '../../queries/written/tokens.ts';
import { queryRelation } from '../local/query-source.ts';
import { identifier } from '../local/sql.ts';

export type QueryOverFiles = Omit<TableSource, 'columns'>;

function selectFrom(relation: string, { columns }: TableSource): string {
  const values = columns.map(({ name, type, sql = identifier(name) }) => {
    // DuckDB reads Parquet's milliseconds as microseconds, and the query's result would claim that precision.
    const value = type === 'TIMESTAMP(3)' ? `CAST(${sql} AS ${type})` : sql;
    return value === identifier(name) ? value : `${value} AS ${identifier(name)}`;
  });
  return `SELECT ${values.join(', ')} FROM ${relation}`;
}

/** `open` gives nothing for a name that is not one of the folder's. `withCalls` puts in the side's own functions. */
export async function queryOverFiles(
  query: string,
  open: (name: string) => Promise<TableSource> | undefined,
  withCalls: (sql: string) => string,
): Promise<QueryOverFiles> {
  const tables = new Map<string, TableSource>();
  const renamed: Replacement[] = [];
  for (const { path, from, to, lacksAlias } of tablesRead(query, duckdb.syntax)) {
    const [whole, last = ''] = [path.join('.'), path.at(-1)];
    const source = tables.get(whole) ?? (await (open(whole) ?? open(last)));
    if (source) tables.set(whole, source);
    // Files have no schemas. As one name, a qualified one stays apart from a CTE that is called like its last part.
    if (source && path.length > 1)
      renamed.push({ from, to, text: identifier(whole) + (lacksAlias ? ` AS ${identifier(last)}` : '') });
  }
  const sql = replaced(query, renamed);
  const selects = (relationOf: (source: TableSource) => string) =>
    new Map([...tables].map(([name, source]) => [name, selectFrom(relationOf(source), source)]));
  const sources = [...tables.values()];
  return {
    relation: queryRelation(
      withCalls(sql),
      selects(({ relation }) => relation),
    ),
    publicRelation: queryRelation(
      sql,
      selects(({ relation, publicRelation = relation }) => publicRelation),
    ),
    notes: [...new Set(sources.flatMap(({ notes = [] }) => notes))],
    changed: async () => (await Promise.all(sources.map(({ changed }) => changed?.()))).includes(true),
  };
}

import type { QueryContext, SendStatement, SourceColumn, TableSource } from '../../engine/driver.ts';
import { isProblem, Problem } from '../../model/errors.ts';
import { sameName } from '../../model/names.ts';
import { trino } from '../../queries/dialects/trino/dialect.ts';
import { readSpelling } from '../../queries/dialects/type-grammar.ts';
import { resolveTable } from '../remote/table-name.ts';
import { outlast } from '../remote/waiting.ts';
import type { AthenaApi } from './api.ts';
import { runQuery } from './query.ts';

const home = ({ connection }: AthenaApi) => ({
  catalog: connection.catalog ?? 'AwsDataCatalog',
  schema: connection.database,
});

export async function listTables(api: AthenaApi, context: QueryContext): Promise<string[]> {
  const { catalog, schema } = home(api);
  const names: string[] = [];
  let token: string | undefined;
  do {
    const request = {
      CatalogName: catalog,
      DatabaseName: schema,
      WorkGroup: api.connection.workgroup,
      NextToken: token,
    };
    const { TableMetadataList = [], NextToken } = await outlast(context, () =>
      api.call(context.signal, (client) => client.listTableMetadata(request)),
    );
    names.push(...TableMetadataList.flatMap(({ Name }) => Name ?? []));
    token = NextToken;
  } while (token);
  return names;
}

/** One statement that reads no data, and gives the types of `expected` and the names that a query really sees. */
async function probe(relation: string, expected: readonly string[], send: SendStatement) {
  const select = [...expected.map((name) => `typeof(t.${trino.identifier(name)})`), 't.*'].join(', ');
  const sql = `SELECT ${select} FROM (VALUES 1) AS one LEFT JOIN (SELECT * FROM ${relation} LIMIT 0) AS t ON true`;
  const { rows, names = [] } = await send(sql);
  const types = new Map(expected.map((name, at) => [name.toLowerCase(), rows[0]?.[at]]));
  return names.slice(expected.length).map((name) => ({ name, type: types.get(name.toLowerCase()) ?? '' }));
}

/** Where a first attempt is refused or leaves a type unknown, asks for the names and then for their types. */
async function completed(attempt: Promise<SourceColumn[]>, relation: string, send: SendStatement) {
  const columns = await attempt.catch((error: unknown) => {
    if (!isProblem(error, 'query')) throw error;
    return probe(relation, [], send);
  });
  if (columns.every(({ type }) => type !== '')) return columns;
  const names = columns.map(({ name }) => name);
  const unnamed = names.findIndex((name) => /^_col\d+$/.test(name));
  return probe(relation, names, send).catch((error: unknown) => {
    if (unnamed < 0 || !isProblem(error, 'query')) throw error;
    const message = `Column ${unnamed + 1} of the query has no name. Give it one with AS.`;
    throw new Problem('input', message, { withoutValues: message });
  });
}

/**
 * Glue's types hide a timestamp's precision and zone, and its list of columns can be out of date for views,
 * Iceberg and Delta tables. So Glue only suggests the names, and the engine has the last word.
 */
export async function describeTable(api: AthenaApi, name: string, context: QueryContext): Promise<TableSource> {
  const { catalog, schema, table } = resolveTable(name, home(api));
  const request = { CatalogName: catalog, DatabaseName: schema, TableName: table, WorkGroup: api.connection.workgroup };
  const { TableMetadata } = await outlast(context, () =>
    api.call(context.signal, (client) => client.getTableMetadata(request)),
  );
  const listed = [...(TableMetadata?.Columns ?? []), ...(TableMetadata?.PartitionKeys ?? [])];
  const relation = [catalog, schema, table].map((part) => trino.identifier(part.toLowerCase())).join('.');
  const send = (sql: string) => runQuery(api, sql, context);
  const names = listed.flatMap(({ Name }) => Name ?? []);
  return { relation, columns: await completed(probe(relation, names, send), relation, send) };
}

/**
 * With no list of names to go by: a subquery of several columns is a row, whose type holds all of theirs. That type
 * does not quote its names, so an odd one leaves the types unknown.
 */
async function probeAsRow(relation: string, send: SendStatement): Promise<SourceColumn[]> {
  const select = 'SELECT typeof((SELECT 1 AS one, * FROM t)), t.* FROM (VALUES 1) AS one LEFT JOIN t ON true';
  const { rows, names = [] } = await send(`WITH t AS (SELECT * FROM ${relation} LIMIT 0)\n${select}`);
  const fields = readSpelling(rows[0]?.[0] ?? '').args;
  const columns = names.map((name, at) => {
    const field = fields.length === names.length ? (fields[at] ?? '') : '';
    return { name, type: sameName(field.slice(0, name.length + 1), `${name} `) ? field.slice(name.length + 1) : '' };
  });
  return columns.slice(1);
}

export async function describeQuery(query: string, send: SendStatement): Promise<TableSource> {
  const relation = `(${query})`;
  return { relation, columns: await completed(probeAsRow(relation, send), relation, send) };
}

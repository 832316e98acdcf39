import type { QueryContext, TableSource } from '../../engine/driver.ts';
import { isProblem } from '../../model/errors.ts';
import { trino } from '../../queries/dialects/trino/dialect.ts';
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
async function probe(api: AthenaApi, relation: string, expected: readonly string[], context: QueryContext) {
  const select = [...expected.map((name) => `typeof(t.${trino.identifier(name)})`), 't.*'].join(', ');
  const sql = `SELECT ${select} FROM (VALUES 1) AS one LEFT JOIN (SELECT * FROM ${relation} LIMIT 0) AS t ON true`;
  const { rows, names = [] } = await runQuery(api, sql, context);
  const types = new Map(expected.map((name, at) => [name.toLowerCase(), rows[0]?.[at]]));
  return names.slice(expected.length).map((name) => ({ name, type: types.get(name.toLowerCase()) ?? '' }));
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
  const typesOf = (names: string[]) => probe(api, relation, names, context);

  const columns = await typesOf(listed.flatMap(({ Name }) => Name ?? [])).catch((error: unknown) => {
    if (!isProblem(error, 'query')) throw error;
    return typesOf([]);
  });
  const complete = columns.every(({ type }) => type !== '');
  return { relation, columns: complete ? columns : await typesOf(columns.map((column) => column.name)) };
}

import type { TableMetadata } from '@aws-sdk/client-athena';
import type { QueryContext, TableSource } from '../../engine/driver.ts';
import { isProblem } from '../../model/errors.ts';
import { MissingOrDenied } from '../remote/missing-or-denied.ts';
import { resolveTable } from '../remote/table-name.ts';
import { outlast } from '../remote/waiting.ts';
import { describeTable, type TableHints, tablesIn } from '../trino-engine/tables.ts';
import type { AthenaApi } from './api.ts';
import { runQuery } from './query.ts';
import { ATHENA, noPermission } from './query-errors.ts';
import { DEFAULT_CATALOG } from './settings.ts';

const home = ({ connection }: AthenaApi) => ({
  catalog: connection.catalog ?? DEFAULT_CATALOG,
  schema: connection.database,
});

/**
 * dbt needs none of Athena's metadata actions, so many roles lack them, and the engine is asked instead. A refusal
 * by Glue or Lake Formation stands: the engine might report it as a missing table.
 */
function unlessActionDenied(error: unknown): undefined {
  if (isProblem(error, 'connection') && /not authorized to perform:? athena:/i.test(error.message)) return undefined;
  throw error;
}

async function listFromGlue(api: AthenaApi, context: QueryContext): Promise<string[]> {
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

export async function listTables(api: AthenaApi, context: QueryContext): Promise<string[]> {
  const listed = await listFromGlue(api, context).catch(unlessActionDenied);
  return listed ?? tablesIn(home(api), (sql) => runQuery(api, sql, context), ATHENA);
}

/** Glue's types hide a timestamp's precision and zone, and its list of columns can be out of date. */
function hintsFrom({ Columns = [], PartitionKeys = [], Parameters = {} }: TableMetadata, catalog: string): TableHints {
  return {
    names: [...Columns, ...PartitionKeys].flatMap(({ Name }) => Name ?? []),
    iceberg: /^iceberg$/i.test(Parameters.table_type ?? '') || /^s3tablescatalog\//i.test(catalog),
  };
}

export async function describe(api: AthenaApi, name: string, context: QueryContext): Promise<TableSource> {
  const path = resolveTable(name, home(api));
  const { catalog, schema, table } = path;
  const request = { CatalogName: catalog, DatabaseName: schema, TableName: table, WorkGroup: api.connection.workgroup };
  const found = await outlast(context, () =>
    api.call(context.signal, (client) => client.getTableMetadata(request)),
  ).catch(unlessActionDenied);
  const hints = found?.TableMetadata && hintsFrom(found.TableMetadata, catalog);
  return describeTable(path, (sql) => runQuery(api, sql, context), hints).catch((error: unknown) => {
    // Glue has just shown that the table is there.
    throw found && error instanceof MissingOrDenied ? noPermission(error.reason) : error;
  });
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { QueryContext, QueryResult, Row } from '../../engine/driver.ts';
import { aboutQuery } from '../../model/errors.ts';
import { outlast, untilAborted } from '../remote/waiting.ts';
import type { AthenaApi } from './api.ts';
import { Execution } from './execution.ts';
import { explainFailure, isWorthRerunning, tooWide } from './query-errors.ts';

const MAX_QUERY_BYTES = 262_144;
const PAGE_ROWS = 1000;
const MAX_RUNS = 3;

async function readResult(api: AthenaApi, id: string | undefined, hasHeader: boolean, context: QueryContext) {
  const rows: Row[] = [];
  let names: string[] | undefined;
  let pages = 0;
  let token: string | undefined;
  do {
    const request = { QueryExecutionId: id, MaxResults: PAGE_ROWS, NextToken: token };
    const { ResultSet, NextToken } = await outlast(context, () =>
      api.call(context.signal, (client) => client.getQueryResults(request)),
    );
    names ??= ResultSet?.ResultSetMetadata?.ColumnInfo?.map(({ Name = '' }) => Name);
    for (const { Data = [] } of ResultSet?.Rows ?? []) rows.push(Data.map((cell) => cell.VarCharValue ?? null));
    pages++;
    token = NextToken;
  } while (token);
  return { rows: hasHeader ? rows.slice(1) : rows, names: names ?? [], pages, id };
}

export async function runQuery(api: AthenaApi, sql: string, context: QueryContext): Promise<QueryResult> {
  if (Buffer.byteLength(sql) > MAX_QUERY_BYTES) throw tooWide('its text is over 262,144 bytes');
  const { database, catalog, workgroup, output_location } = api.connection;
  const request = {
    QueryString: sql,
    QueryExecutionContext: { Database: database, Catalog: catalog },
    WorkGroup: workgroup,
    // A workgroup with managed results refuses any ResultConfiguration.
    ResultConfiguration: output_location ? { OutputLocation: output_location } : undefined,
    // A reused result does not notice that the table has changed.
    ResultReuseConfiguration: { ResultReuseByAgeConfiguration: { Enabled: false } },
  };
  let scannedBefore = 0;
  const onScanned = (bytes: number) => context.onScanned?.(scannedBefore + bytes);
  for (let run = 1; ; run++) {
    const ended = await new Execution(api, request, { ...context, onScanned }).run();
    const { QueryExecutionId, Status = {}, Statistics, StatementType = 'DML', SubstatementType } = ended;
    if (Status.State === 'SUCCEEDED') {
      return readResult(api, QueryExecutionId, StatementType === 'DML' && SubstatementType !== 'EXPLAIN', context);
    }
    if (run === MAX_RUNS || !isWorthRerunning(Status))
      throw aboutQuery(explainFailure(Status), { code: Status.AthenaError?.ErrorType, query: QueryExecutionId });
    scannedBefore += Statistics?.DataScannedInBytes ?? 0;
    await untilAborted(sleep(run * run * 1000), context.signal);
  }
}

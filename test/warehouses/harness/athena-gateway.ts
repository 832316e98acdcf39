import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { trino } from '../../../src/queries/dialects/trino/dialect.ts';
import { Access } from './athena-access.ts';
import {
  AthenaError,
  checkStart,
  columnInfo,
  failureOf,
  glueType,
  invalid,
  withDoubleLiterals,
} from './athena-rules.ts';
import { deliver, Faults } from './faults.ts';
import { listen, shutDown } from './loopback.ts';
import { cellText, runOnTrino, trinoAnswers } from './trino-client.ts';

const PAGE_ROWS = 1000;
const PAGE_TABLES = 50;
const ACTIVE_QUERY_QUOTA = 20;

const ROW_BYTES = 32_000_000;

const largestRow = (rows: (string | null)[][]) =>
  rows.reduce((most, row) => Math.max(most, Buffer.byteLength(row.join(''))), 0);

const isActive = ({ state }) => state === 'QUEUED' || state === 'RUNNING';

const isExplain = (sql: string) => sql.startsWith('EXPLAIN');

function page<T>(items: T[], { NextToken = '0', MaxResults }, limit: number) {
  if (MaxResults > limit) throw invalid(`MaxResults is more than maximum allowed length ${limit}`);
  const end = Number(NextToken) + (MaxResults ?? limit);
  return { items: items.slice(Number(NextToken), end), NextToken: end < items.length ? String(end) : undefined };
}

/** Athena's JSON protocol over Trino. Trino itself enforces the limits of 127 arguments and 254 array items. */
export async function startAthenaGateway(trinoPort: number) {
  const source = `gateway-${randomUUID()}`;
  const faults = new Faults();
  const access = new Access();
  const executions = new Map();
  const calls: { action: string; input: object; authorization?: string }[] = [];

  async function run(execution, fault) {
    const end = (state: string, fields = {}) => isActive(execution) && Object.assign(execution, { state, ...fields });
    if (fault.cancel) return end('CANCELLED', { reason: fault.cancel });
    if (fault.fail) {
      const error = { ErrorCategory: 2, ErrorType: fault.errorType ?? 1000, ErrorMessage: fault.fail };
      return end('FAILED', { error: { ...error, Retryable: fault.retryable ?? false } });
    }
    const { Catalog = 'awsdatacatalog', Database } = execution.input.QueryExecutionContext ?? {};
    const sql = fault.endless ? 'SELECT max(n) FROM blackhole.default.endless' : withDoubleLiterals(execution.sql);
    const options = { catalog: Catalog.toLowerCase(), schema: Database, source };
    for await (const { columns, data = [], stats, error } of trinoAnswers(trinoPort, sql, options)) {
      execution.bytesScanned = Math.max(execution.bytesScanned, stats.physicalInputBytes);
      if (!isActive(execution)) return;
      const refusal = access.refusalOf(sql, error);
      if (refusal) return end('FAILED', { error: refusal });
      if (error) return end('FAILED', { error: { Retryable: false, ...failureOf(error) }, code: error.errorName });
      if (columns) Object.assign(execution, { state: 'RUNNING', columns: columns.map(columnInfo) }).planned();
      for (const row of data) execution.rows.push(row.map(cellText));
    }
    if (largestRow(execution.rows) <= ROW_BYTES) return end('SUCCEEDED');
    end('FAILED', { error: { ErrorCategory: 2, ErrorType: 1000, ErrorMessage: 'A row of the result is over 32 MB' } });
  }

  function find({ QueryExecutionId }) {
    if (!executions.has(QueryExecutionId)) throw invalid(`QueryExecution ${QueryExecutionId} was not found`);
    return executions.get(QueryExecutionId);
  }

  async function informationSchema({ CatalogName, DatabaseName }, select: string, rest: string) {
    if (!CatalogName || !DatabaseName) throw invalid('CatalogName and DatabaseName are required');
    const catalog = CatalogName.toLowerCase();
    const catalogs = await runOnTrino(trinoPort, 'SHOW CATALOGS');
    if (!catalogs.flat().includes(catalog)) throw invalid(`Catalog ${CatalogName} was not found`);
    const schemas = await runOnTrino(trinoPort, 'SHOW SCHEMAS', { catalog });
    if (!schemas.flat().includes(DatabaseName.toLowerCase())) {
      throw new AthenaError('MetadataException', `Database ${DatabaseName} not found. (EntityNotFoundException)`);
    }
    const schema = trino.string(DatabaseName.toLowerCase());
    return runOnTrino(trinoPort, `${select} WHERE table_schema = ${schema} ${rest}`, { catalog });
  }

  async function tables(input, condition = '') {
    const select = 'SELECT table_name, table_type FROM information_schema.tables';
    const rows = await informationSchema(input, select, `${condition} ORDER BY 1`);
    return rows
      .filter(([name]) => access.shows(input.DatabaseName, name))
      .map(([Name, type]) => ({ Name, TableType: type === 'VIEW' ? 'VIRTUAL_VIEW' : 'EXTERNAL_TABLE' }));
  }

  const actions = {
    async StartQueryExecution(input, fault) {
      checkStart(input);
      const all = [...executions.values()];
      const earlier = all.find((other) => other.input.ClientRequestToken === input.ClientRequestToken);
      if (earlier && JSON.stringify(earlier.input) !== JSON.stringify(input)) {
        throw invalid('Idempotent parameters do not match', 'IDEMPOTENT_PARAMETER_MISMATCH');
      }
      if (earlier) return { QueryExecutionId: earlier.id };
      if (all.filter(isActive).length >= ACTIVE_QUERY_QUOTA) {
        const fields = { Reason: 'CONCURRENT_QUERY_LIMIT_EXCEEDED' };
        throw new AthenaError(
          'TooManyRequestsException',
          'You have exceeded the limit for the number of queries',
          fields,
        );
      }
      const execution = { id: randomUUID(), input, sql: input.QueryString, state: 'QUEUED', rows: [], bytesScanned: 0 };
      executions.set(execution.id, Object.assign(execution, { pages: 0, reported: fault.execution }));
      // Athena parses a statement before it answers, so a syntax error is thrown here and not reported later.
      await new Promise((planned) => {
        execution.planned = planned;
        execution.ended = run(execution, fault)
          .catch(({ message }) => Object.assign(execution, { state: 'FAILED', error: { ErrorMessage: message } }))
          .finally(planned);
        setTimeout(planned, 200);
      });
      if (execution.code === 'SYNTAX_ERROR') {
        executions.delete(execution.id);
        throw invalid(execution.error.ErrorMessage.replace('SYNTAX_ERROR: ', ''), 'MALFORMED_QUERY');
      }
      return { QueryExecutionId: execution.id };
    },

    GetQueryExecution(input) {
      const { id, sql, state, reason, error, bytesScanned, reported } = find(input);
      return {
        QueryExecution: {
          QueryExecutionId: id,
          Query: sql,
          StatementType: 'DML',
          SubstatementType: isExplain(sql) ? 'EXPLAIN' : 'SELECT',
          EngineVersion: { SelectedEngineVersion: 'AUTO', EffectiveEngineVersion: 'Athena engine version 3' },
          Status: { State: state, StateChangeReason: reason ?? error?.ErrorMessage, AthenaError: error },
          Statistics: { DataScannedInBytes: bytesScanned, ResultReuseInformation: { ReusedPreviousResult: false } },
          ...reported,
        },
      };
    },

    GetQueryResults(input) {
      const execution = find(input);
      const { sql, state, columns, rows } = execution;
      if (state !== 'SUCCEEDED') throw invalid(`Query has not yet finished. Current state: ${state}`);
      // A plan comes a line to a row, with no header.
      const all = isExplain(sql)
        ? rows[0][0].split('\n').map((line) => [line])
        : [columns.map(({ Name }) => Name), ...rows];
      const { items, NextToken } = page(all, input, PAGE_ROWS);
      const Rows = items.map((row) => ({ Data: row.map((cell) => (cell === null ? {} : { VarCharValue: cell })) }));
      execution.pages++;
      return { ResultSet: { Rows, ResultSetMetadata: { ColumnInfo: columns } }, NextToken };
    },

    StopQueryExecution(input) {
      const execution = find(input);
      if (isActive(execution)) Object.assign(execution, { state: 'CANCELLED', reason: 'Query cancelled by user' });
      return {};
    },

    async ListTableMetadata(input) {
      const { items, NextToken } = page(await tables(input), input, PAGE_TABLES);
      return { TableMetadataList: items, NextToken };
    },

    async GetTableMetadata(input) {
      const name = input.TableName.toLowerCase();
      const [table] = await tables(input, `AND table_name = ${trino.string(name)}`);
      if (!table) throw access.noTable(name);
      const describe = (named: string) =>
        runOnTrino(
          trinoPort,
          `DESCRIBE ${[input.CatalogName, input.DatabaseName, named].map(trino.identifier).join('.')}`,
        );
      const [described, isIceberg] = await Promise.all([
        describe(name),
        describe(`${name}$snapshots`).catch(() => false),
      ]);
      const Parameters = isIceberg ? { table_type: 'ICEBERG' } : { EXTERNAL: 'TRUE' };
      const columns = (partition: boolean) =>
        described
          .filter(([, , extra]) => (extra === 'partition key') === partition)
          .map(([Name, type]) => ({ Name, Type: glueType(type) }));
      return { TableMetadata: { ...table, Parameters, Columns: columns(false), PartitionKeys: columns(true) } };
    },
  };

  const server = createServer(async (request, response) => {
    response.setHeader('Content-Type', 'application/x-amz-json-1.1');
    try {
      const action = String(request.headers['x-amz-target']).replace('AmazonAthena.', '');
      const { authorization } = request.headers;
      const input = await json(request);
      calls.push({ action, input, authorization });
      if (!authorization) throw new AthenaError('MissingAuthenticationTokenException', 'Missing Authentication Token');
      if (!Object.hasOwn(actions, action)) throw new AthenaError('UnknownOperationException', action);
      access.checkAction(action);
      const sql = input.QueryString ?? executions.get(input.QueryExecutionId)?.sql;
      const fault = faults.take(action, action === 'StartQueryExecution', sql);
      if (fault.status) throw new AthenaError(fault.type, fault.message ?? 'Injected fault', {}, fault.status);
      await deliver(fault, response, async () => JSON.stringify(fault.answer ?? (await actions[action](input, fault))));
    } catch ({ type = 'InternalServerException', message, fields, status = 500 }) {
      response.writeHead(status).end(JSON.stringify({ __type: type, Message: message, ...fields }));
    }
  });

  return {
    endpoint: `http://127.0.0.1:${await listen(server)}`,
    faults,
    access,
    calls,
    statements: () =>
      [...executions.values()].map(({ sql, state, bytesScanned, pages, rows }) => ({
        sql,
        state,
        bytesScanned,
        pages,
        rows: rows.length,
        largestRow: largestRow(rows),
      })),
    /** The statements that Trino itself is still running for this gateway. */
    async running() {
      const all = [...executions.values()];
      const active = all.filter(isActive);
      await Promise.all(all.filter((each) => !active.includes(each)).map(({ ended }) => ended));
      if (active.length > 0) return active.map(({ sql }) => sql);
      const unfinished = `source = '${source}' AND state NOT IN ('FINISHING', 'FINISHED', 'FAILED')`;
      return (await runOnTrino(trinoPort, `SELECT query FROM system.runtime.queries WHERE ${unfinished}`)).flat();
    },
    /** Forgets faults, calls and statements, and stops any that still run. */
    async reset() {
      faults.clear();
      access.reset();
      calls.length = 0;
      const all = [...executions.values()];
      for (const { id } of all) actions.StopQueryExecution({ QueryExecutionId: id });
      executions.clear();
      await Promise.all(all.map(({ ended }) => ended));
    },
    async close() {
      await this.reset();
      await shutDown(server);
    },
  };
}

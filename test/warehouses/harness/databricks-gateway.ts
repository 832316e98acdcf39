import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import { buffer } from 'node:stream/consumers';
import thrift from 'thrift';
import type { EnginesState } from './engines.ts';
import { deliver, Faults } from './faults.ts';
import { listen, shutDown } from './loopback.ts';
import { createOAuthServer } from './oauth-server.ts';
import { connectToSpark, HIVE_PROTOCOL, sparkSettings, types } from './spark-client.ts';

export const HTTP_PATH = '/sql/1.0/warehouses/local';
export const TOKEN = 'dapi-local-not-a-secret';

const ENDLESS = "SELECT reflect('java.lang.Thread', 'sleep', 86400000L)";
const READS = /^[\s(]*(SELECT|WITH|VALUES|DESCRIBE|SHOW|SET TIME ZONE)\b/i;

/** The parameters that a SQL warehouse accepts, and what open-source Spark calls them. */
const PARAMETERS = {
  ANSI_MODE: 'spark.sql.ansi.enabled',
  TIMEZONE: 'spark.sql.session.timeZone',
  STATEMENT_TIMEOUT: 'spark.sql.thriftServer.queryTimeout',
  USE_CACHED_RESULT: 'databricks.useCachedResult',
};

const { TOperationState: State } = types;
const ACTIVE = [State.INITIALIZED_STATE, State.PENDING_STATE, State.RUNNING_STATE];

const refusal = (errorMessage: string) => ({
  status: { statusCode: types.TStatusCode.ERROR_STATUS, errorMessage },
  serverProtocolVersion: HIVE_PROTOCOL,
});

/** A warehouse gives the reason for an HTTP failure in one of three headers, or as JSON. */
function fail(response: ServerResponse, status: number, message?: string, place = 'x-thriftserver-error-message') {
  if (place === 'body') response.writeHead(status).end(JSON.stringify({ error_code: status, message }));
  else response.writeHead(status, message ? { [place]: message } : {}).end();
}

const idOf = (handle) => (handle?.sessionId ?? handle?.operationId)?.guid.toString('hex');

/** Every call is a struct whose one field is the request; every reply likewise. */
function decode(body: Buffer) {
  const protocol = new thrift.TBinaryProtocol(new thrift.TFramedTransport(body));
  const { fname: method, rseqid: sequence } = protocol.readMessageBegin();
  protocol.readFieldBegin();
  const request = new types[`T${method}Req`]();
  request.read(protocol);
  return { method, sequence, request };
}

function encode(method: string, sequence: number, reply: object) {
  return new Promise<Buffer>((resolve) => {
    const protocol = new thrift.TBinaryProtocol(new thrift.TBufferedTransport(undefined, resolve));
    protocol.writeMessageBegin(method, thrift.Thrift.MessageType.REPLY, sequence);
    protocol.writeFieldBegin('success', thrift.Thrift.Type.STRUCT, 0);
    new types[`T${method}Resp`](reply).write(protocol);
    protocol.writeFieldStop();
    protocol.flush();
  });
}

/** A Databricks SQL warehouse's HTTPS endpoint over Spark's Thrift server. */
export async function startDatabricksGateway({ sparkPort, certificate, key }: Partial<EnginesState>) {
  const faults = new Faults();
  const oauth = createOAuthServer();
  /** Requests for anything but the warehouse and sign-in, such as telemetry. */
  const strays: string[] = [];
  const sessions = new Map();
  const operations = new Map();
  const calls: { action: string; input: object; authorization?: string }[] = [];

  async function openSession({ configuration, initialNamespace }) {
    const settings = {};
    for (const [name, value] of Object.entries(configuration ?? {})) {
      if (!PARAMETERS[name.toUpperCase()])
        return refusal(`[CONFIG_NOT_AVAILABLE] Configuration ${name} is not available.`);
      settings[PARAMETERS[name.toUpperCase()]] = value;
    }
    const spark = await connectToSpark(sparkPort);
    const schema = { 'use:database': initialNamespace?.schemaName ?? 'default' };
    const request = { client_protocol: HIVE_PROTOCOL, configuration: { ...sparkSettings(settings), ...schema } };
    const reply = await spark.call('OpenSession', new types.TOpenSessionReq(request));
    if (reply.sessionHandle) sessions.set(idOf(reply.sessionHandle), spark);
    else spark.close();
    return reply;
  }

  async function execute(spark, request, fault) {
    const sql = request.statement;
    // Stricter than the service: the product must only ever read.
    if (!READS.test(sql.replace(/--.*|\/\*[\s\S]*?\*\//g, '')))
      return refusal('The gateway runs only statements that read');
    if (Buffer.byteLength(sql) > 16 * 2 ** 20) return refusal('Query text size exceeds limit');
    if (fault.endless || fault.cancel) request.statement = ENDLESS;
    if (fault.instead) request.statement = fault.instead;
    if (fault.fail) request.statement = 'SELECT 1';
    const reply = await spark.call('ExecuteStatement', request);
    const { operationHandle } = reply;
    operations.set(idOf(operationHandle), { spark, sql, operationHandle, fail: fault.fail, rows: 0 });
    if (fault.cancel) await spark.call('CancelOperation', new types.TCancelOperationReq({ operationHandle }));
    return reply;
  }

  /** The open session that a request belongs to. */
  function sessionOf({ operationHandle, sessionHandle }) {
    const spark = operations.get(idOf(operationHandle))?.spark ?? sessions.get(idOf(sessionHandle));
    return [...sessions.values()].find((open) => open === spark);
  }

  async function forward(method: string, request, fault) {
    if (method === 'OpenSession') return openSession(request);
    const operation = operations.get(idOf(request.operationHandle));
    const spark = sessionOf(request);
    if (method === 'ExecuteStatement') return execute(spark, request, fault);
    const reply = await spark.call(method, request);
    if (method === 'GetOperationStatus' && operation.fail) {
      Object.assign(reply, { operationState: State.ERROR_STATE, errorMessage: operation.fail });
    }
    if (method === 'GetResultSetMetadata') {
      // Databricks names the result format, and counts columns from 1.
      reply.resultFormat = types.TSparkRowSetType.COLUMN_BASED_SET;
      for (const column of reply.schema?.columns ?? []) column.position++;
    }
    if (method === 'FetchResults') operation.rows += reply.results?.columns[0]?.stringVal?.values.length ?? 0;
    if (method === 'CloseOperation') operation.closed = true;
    if (method === 'CloseSession') {
      sessions.delete(idOf(request.sessionHandle));
      spark.close();
    }
    return reply;
  }

  const server = createServer({ cert: readFileSync(certificate), key: readFileSync(key) }, async (http, response) => {
    try {
      const body = await buffer(http);
      const { authorization } = http.headers;
      if (http.url.startsWith('/oidc/')) {
        if (!oauth.blocked) return oauth.answer(http, body, response);
        return fail(response, 403, oauth.blocked, 'x-databricks-reason-phrase');
      }
      if (http.url === '/aad/auth' && oauth.tenant) {
        const location = `https://login.invalid/${oauth.tenant}/oauth2/authorize?response_type=code`;
        return void response.writeHead(302, { location }).end();
      }
      if (http.url.split('?')[0] !== HTTP_PATH) {
        strays.push(http.url);
        return void response.writeHead(404).end();
      }
      const { method, sequence, request } = decode(body);
      calls.push({ action: method, input: request, authorization });
      if (authorization !== `Bearer ${TOKEN}` && !oauth.accepts(authorization))
        return fail(
          response,
          401,
          'Credential was not sent or was of an unsupported type for this API.',
          'x-databricks-reason-phrase',
        );
      const sql = request.statement ?? operations.get(idOf(request.operationHandle))?.sql;
      const fault = faults.take(method, method === 'ExecuteStatement', sql);
      if (fault.status === 200) return void response.end(await encode(method, sequence, refusal(fault.message)));
      if (fault.status) return fail(response, fault.status, fault.message, fault.in);
      if (method !== 'OpenSession' && !sessionOf(request))
        return fail(response, 400, 'INVALID_STATE: Invalid SessionHandle: SessionHandle [01f0-local].');
      await deliver(fault, response, async () => encode(method, sequence, await forward(method, request, fault)));
    } catch (error) {
      response.writeHead(500).end(String(error));
    }
  });

  /** As when a warehouse restarts: every session, and all that it ran, is gone. */
  function endSessions() {
    for (const spark of sessions.values()) spark.close();
    sessions.clear();
  }

  return {
    host: `127.0.0.1:${await listen(server)}`,
    faults,
    oauth,
    strays,
    calls,
    endSessions,
    openSessions: () => sessions.size,
    statements: () => [...operations.values()].map(({ sql, rows }) => ({ sql, rows })),
    /** The statements that Spark itself is still running for this gateway. */
    async running() {
      const running: string[] = [];
      for (const { spark, sql, operationHandle, closed } of operations.values()) {
        if (closed || ![...sessions.values()].includes(spark)) continue;
        const status = await spark.call('GetOperationStatus', new types.TGetOperationStatusReq({ operationHandle }));
        if (ACTIVE.includes(status.operationState)) running.push(sql);
      }
      return running;
    },
    /** Forgets faults, calls and statements, and stops any that still run. */
    async reset() {
      faults.clear();
      oauth.reset();
      calls.length = 0;
      endSessions();
      operations.clear();
    },
    async close() {
      await this.reset();
      await shutDown(server);
    },
  };
}

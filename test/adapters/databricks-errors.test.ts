// All that goes wrong before a statement reaches Spark, so the gateway needs no Java behind it.
import { createServer } from 'node:http';
import { inspect } from 'node:util';
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import { explainRefusal } from '../../src/adapters/databricks/errors.ts';
import { openDriver } from '../../src/adapters/registry.ts';
import { tempDir } from '../support/duck.ts';
import { HTTP_PATH, startDatabricksGateway, TOKEN } from '../warehouses/harness/databricks-gateway.ts';
import { makeCertificate } from '../warehouses/harness/engines.ts';
import { listen, shutDown } from '../warehouses/harness/loopback.ts';

const tls = await makeCertificate(tempDir());
const gateway = await startDatabricksGateway(tls);
afterAll(() => gateway.close());

const closed = createServer();
const closedPort = await listen(closed);
await shutDown(closed);

beforeEach(() => {
  for (const name of Object.keys(process.env).filter((key) => key.startsWith('DATABRICKS_')))
    vi.stubEnv(name, undefined);
});
afterEach(async () => {
  vi.unstubAllEnvs();
  await gateway.reset();
});

async function failure(settings = {}) {
  const connection = { host: gateway.host, http_path: HTTP_PATH, token: TOKEN, ca_file: tls.certificate, ...settings };
  const driver = await openDriver({ type: 'databricks', schema: 'sales', ...connection });
  const error = await driver.listTables({ signal: new AbortController().signal }).catch((thrown) => thrown);
  await driver.close();
  expect(driver.label + inspect(error, { depth: 9 })).not.toMatch(/SECRET-VALUE|not-a-secret/);
  return error;
}

const principal = { token: undefined, client_id: 'nightly', client_secret: 'SECRET-VALUE' };

test.each([
  ['no host', { host: undefined }, 'input', /`host`.*DATABRICKS_HOST/],
  ['no path', { http_path: undefined }, 'input', /`http_path`.*DATABRICKS_HTTP_PATH/],
  ['a host without TLS', { host: `http://${gateway.host}` }, 'input', /https:/],
  ['a password in the host', { host: `me:SECRET-VALUE@${gateway.host}` }, 'input', /no user name/],
  ['no credentials', { token: undefined }, 'connection', /DATABRICKS_TOKEN.*`auth: browser`/],
  ['a principal with no secret', { ...principal, client_secret: undefined }, 'input', /DATABRICKS_CLIENT_SECRET/],
  ['a token with a line break', { token: 'SECRET-VALUE\nmore' }, 'input', /stray character/],
  ['a wrong token', { token: 'SECRET-VALUE' }, 'connection', /refused the token.*make a new one/],
  ['a wrong secret', principal, 'connection', /invalid_client.*`client_secret`/],
  ['a wrong path', { http_path: '/sql/1.0/warehouses/other' }, 'connection', /no such warehouse.*`http_path`/],
  ['an unknown authority', { ca_file: undefined }, 'connection', /not trusted.*`ca_file`/],
  ['an unknown authority at sign-in', { ...principal, ca_file: undefined }, 'connection', /not trusted.*`ca_file`/],
  ['a missing ca_file', { ca_file: `${tls.certificate}.gone` }, 'input', /Cannot read `ca_file`/],
  ['a key as ca_file', { ca_file: tls.key }, 'input', /PEM/],
  ['an unreachable host', { host: `127.0.0.1:${closedPort}` }, 'connection', /Cannot reach.*refused.*`host`/],
  ['an unreachable host at sign-in', { ...principal, host: `127.0.0.1:${closedPort}` }, 'connection', /Cannot reach/],
])('%s', async (_, settings, kind, advice) => {
  expect(await failure(settings)).toMatchObject({ kind, message: expect.stringMatching(advice) });
});

test('no right to use the warehouse', async () => {
  gateway.faults.inject({ status: 403 });
  expect((await failure()).message).toContain('CAN USE');
});

test('a refused session is not blamed on a column', async () => {
  gateway.faults.inject({ status: 200, message: 'Configuration TIMEZONE is not available.' });
  expect(await failure()).toMatchObject({ kind: 'connection', message: expect.stringContaining('TIMEZONE') });
});

test.each([
  ['Code of method "processNext()V" grows beyond 64 KB', 'too_wide'],
  ['[FAILED_TO_PARSE_TOO_COMPLEX] The statement was too complex to parse.', 'too_wide'],
  ['[FAILED_READ_FILE.DBR_FILE_NOT_EXIST] Error while reading file', 'changed'],
  ["[NO_SUCH_CATALOG_EXCEPTION] Catalog 'mian' was not found. Please verify", 'no_such_table'],
  ["PERMISSION_DENIED: User does not have USE SCHEMA on Schema 'main.sales'.", 'connection'],
  ["[CAST_INVALID_INPUT] The value 'out of memory' cannot be cast", 'query'],
])('%s is %s', (message, kind) => {
  expect(explainRefusal(message)).toMatchObject({ kind });
});

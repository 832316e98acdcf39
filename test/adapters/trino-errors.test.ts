// What a load balancer or a troubled cluster does, from a stand-in that needs no Java.
import { createServer, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { openDriver } from '../../src/adapters/registry.ts';
import { explainRequest } from '../../src/adapters/trino/request-errors.ts';
import { readDbtProject, readTargets } from '../../src/dbt/profiles.ts';
import { scratch } from '../support/cli.ts';
import { listen, shutDown } from '../warehouses/harness/loopback.ts';

type Reply = (response: ServerResponse) => void;
const status =
  (code: number, body = '', headers = {}): Reply =>
  (response) =>
    response.writeHead(code, headers).end(body);
const answer = (fields: object) => status(200, JSON.stringify({ id: 'q1', stats: {}, ...fields }));
// As behind a load balancer, the server names an address of its own that is not the one to use.
const more = (step: number, data?: string[][]) =>
  answer({ nextUri: `http://127.0.0.1:${otherPort}/step/${step}`, data });
const failed = (errorName: string, message = 'Because') => answer({ error: { errorName, message } });

let replies: Reply[];
let requests: string[];
const server = createServer((request, response) => {
  requests.push(`${request.method} ${request.url}`);
  request.resume().on('end', () => (replies.shift() ?? status(204))(response));
});
const other = createServer((_, response) => response.writeHead(418).end());
const [port, otherPort] = await Promise.all([listen(server), listen(other)]);
afterAll(() => Promise.all([shutDown(server), shutDown(other)]));
beforeEach(() => {
  [replies, requests] = [[], []];
});

async function query(settings = {}, { signal } = new AbortController()) {
  const place = {
    host: '127.0.0.1',
    port,
    http_scheme: 'http',
    user: 'ann',
    catalog: 'hive',
    schema: 'sales',
  } as const;
  const driver = await openDriver({ type: 'trino', ...place, ...settings });
  const waiting: (string | undefined)[] = [];
  const outcome = await driver
    .query('SELECT 1', { signal, onWaiting: (reason) => waiting.push(reason) })
    .catch((error) => error);
  await driver.close();
  return Object.assign(outcome, { waiting });
}
const problem = (kind: string, message: RegExp) => ({ kind, message: expect.stringMatching(message) });

test.each([
  ['429', status(429), 'throttled'],
  ['502', status(502), 'unavailable'],
  ['503', status(503), 'unavailable'],
  ['504', status(504), 'unavailable'],
  ['a dropped line', (response) => response.destroy(), 'reconnecting'],
])('%s is waited out at any step, and no row is lost or repeated', async (_, setback, shown) => {
  replies = [setback, more(1), more(2, [['a']]), setback, answer({ data: [['b']] })];
  expect(await query()).toMatchObject({ rows: [['a'], ['b']], waiting: [shown, undefined, shown, undefined] });
  expect(requests).toEqual(['POST /v1/statement', 'POST /v1/statement', 'GET /step/1', 'GET /step/2', 'GET /step/2']);
});

test('a page that breaks off is asked for again', async () => {
  const half: Reply = (response) =>
    response.writeHead(200, { 'Content-Length': 99 }).write('{"id"', () => response.destroy());
  replies = [more(1), half, answer({ data: [['a']] })];
  expect((await query()).rows).toEqual([['a']]);
});

test('Retry-After sets the pause', () => {
  const [signIn, peer] = [
    { origin: '', described: '', secrets: [] },
    { name: '', settings: '', trust: '', answered: true },
  ];
  const pauseOf = (after?: string) =>
    explainRequest({ response: { status: 429, headers: { 'retry-after': after } } }, signIn, peer).pauseMs;
  expect([undefined, 'soon', '3', '86400', 'Fri, 01 Jan 2999 00:00:00 GMT'].map(pauseOf)).toEqual([
    0, 0, 3000, 60_000, 60_000,
  ]);
});

test('a secret that a refusal repeats is left out', () => {
  const signIn = { origin: 'https://trino', described: 'the token', secrets: ['SECRET'] };
  const response = { status: 401, headers: {}, data: '<h1>Bad header</h1>\n<p>Bearer SECRET</p>' };
  const { message } = explainRequest({ response }, signIn, { name: 'Trino', settings: '', trust: '', answered: false });
  expect(message).toContain('HTTP 401: Bad header Bearer');
  expect(message).not.toContain('SECRET');
});

test.each([
  ['QUERY_QUEUE_FULL', 'throttled'],
  ['SERVER_STARTING_UP', 'starting'],
])('a query that fails with %s is run again', async (name, shown) => {
  replies = [failed(name), answer({ data: [['a']] })];
  expect(await query()).toMatchObject({ rows: [['a']], waiting: [shown, undefined] });
});

test.each([
  [
    'connection',
    /No permission on Trino: .*Cannot select/,
    failed('PERMISSION_DENIED', 'Access Denied: Cannot select'),
  ],
  ['limit', /time limit .*Because/, failed('EXCEEDED_TIME_LIMIT')],
  ['limit', /EXCEEDED_SCAN_LIMIT: Because/, failed('EXCEEDED_SCAN_LIMIT')],
  ['too_wide', /CLUSTER_OUT_OF_MEMORY/, failed('CLUSTER_OUT_OF_MEMORY')],
  ['connection', /REMOTE_HOST_GONE: Because/, failed('REMOTE_HOST_GONE')],
  ['connection', /no longer knows the query .*Query not found/, status(404, 'Query not found')],
  ['connection', /does not answer as Trino/, status(200, '<html>Sign in</html>')],
  ['connection', /302.*redirect is not followed/, status(302, '', { Location: `http://127.0.0.1:${otherPort}/` })],
])('rows and then a failure are no result: %s, %s', async (kind, message, reply) => {
  replies = [more(1, [['a']]), reply];
  expect(await query()).toMatchObject(problem(kind, message));
});

test.each([
  ['is sent again', [status(503), status(204)], /^Left\.$/, 2],
  ['that is refused names the query', [status(401)], /Query q1 could not be stopped/, 1],
])('a cancellation %s', async (_, afterAbort, message, cancellations) => {
  const controller = new AbortController();
  replies = [more(1), () => controller.abort(new Error('Left.')), ...afterAbort];
  expect((await query({}, controller)).message).toMatch(message);
  expect(requests.slice(2)).toEqual(Array(cancellations).fill('DELETE /step/1'));
});

test.each([
  [{ password: 'x' }, /never sent over plain HTTP/],
  [{ token: 'x' }, /never sent over plain HTTP/],
  [{ http_scheme: undefined, host: 'http://127.0.0.1', password: 'x' }, /starts with http:/],
  [{ http_scheme: undefined, password: 'x', token: 'y' }, /not both/],
  [{ http_scheme: undefined, ca_file: 'package.json' }, /`ca_file` must be a certificate/],
  [{ user: undefined }, /needs a `user`/],
  [{ host: '127.0.0.1/ui' }, /`host` must be a name/],
  [{ port: 'eighty' }, /`port` must be/],
])('nothing is sent with %j', async (settings, message) => {
  expect([await query(settings), requests]).toMatchObject([problem('input', message), []]);
});

test.each([
  ['', { http_scheme: 'http' }, []],
  ['method: none, http_scheme: https, cert: true', {}, []],
  [`method: ldap, password: "{{ env_var('PW') }}", cert: ca.pem`, { password: `\${PW}`, ca_file: 'ca.pem' }, []],
  [
    'method: ldap, password: SECRET, http_scheme: http, cert: false',
    { dbt_target: 'shop.t', dbt_profiles: expect.stringMatching(/profiles.yml$/) },
    [/TRINO_PASSWORD/, /always verified/],
  ],
  ['method: kerberos, password: SECRET, roles: { hive: admin }', {}, [/roles/, /method/]],
])("dbt's target with { %s }", async (fields, expected, notes) => {
  const target = `type: trino, host: h, port: 8443, user: ann, database: hive, schema: sales, ${fields}`;
  const folder = scratch({ 'profiles.yml': `shop:\n  outputs:\n    t: { ${target} }` });
  expect((await readTargets(await readDbtProject(folder), folder))[0].translate()).toEqual({
    connection: {
      ...{ type: 'trino', host: 'h', port: '8443', user: 'ann', catalog: 'hive', schema: 'sales', ...expected },
      ca_file: expected.ca_file && join(folder, expected.ca_file),
    },
    notes: notes.map((note) => expect.stringMatching(note)),
  });
});

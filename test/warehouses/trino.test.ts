// `type: trino` against the server itself, with its own TLS and sign-in.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { manifestJson, model } from '../dbt/manifests.ts';
import { runCli, scratch } from '../support/cli.ts';
import { differingOf, never, pinned } from '../support/compare.ts';
import { PROXY_VARIABLES, startProxy } from '../support/proxy-server.ts';
import { eventually, useWarehouses, watch } from './harness/fixture.ts';
import { TRINO_PASSWORD, TRINO_USER, trinoToken } from './harness/trino-sign-in.ts';

const warehouses = await useWarehouses();
const { state, schema } = warehouses;
const execute = (sql: string) => warehouses.execute('trino', sql);
const open = (settings = {}) => warehouses.open('trinoServer', settings);
afterEach(() => vi.unstubAllEnvs());

beforeAll(async () => {
  const orders = (amount: string) => `SELECT range AS id, (${amount})::DECIMAL(12,2) AS amount FROM range(3000)`;
  await warehouses.load(['trino'], 'orders', orders('range / 4'), { iceberg: true });
  await warehouses.load(['trino'], 'moved', orders('range / 4 + (range = 7)::INT'));
  await execute('CREATE VIEW doubled AS SELECT id * 2 AS twice, localtimestamp(6) AS seen FROM moved');
});

/** Who Trino takes the caller for, or the failure. */
async function whoAmI(settings = {}) {
  const answer = (await open(settings)).query('SELECT current_user', watch());
  const outcome = await answer.then(
    ({ rows }) => rows[0][0],
    (error) => error,
  );
  expect(inspect(outcome, { depth: 9 })).not.toMatch(/not-a-secret|WRONG|eyJ/);
  return outcome;
}

describe('signing in', () => {
  const byToken = (claims = {}) => ({ user: undefined, password: undefined, token: trinoToken(state, claims) });
  const plain = { http_scheme: 'http', port: state.trinoPort, password: undefined };

  test('takes a password or a token, from the config or the environment', async () => {
    expect([await whoAmI(), await whoAmI(byToken({ sub: 'robot' }))]).toEqual([TRINO_USER, 'robot']);
    vi.stubEnv('TRINO_PASSWORD', TRINO_PASSWORD);
    expect(await whoAmI({ password: undefined })).toBe(TRINO_USER);
    vi.stubEnv('TRINO_TOKEN', `${trinoToken(state, { sub: 'robot' })}\n`);
    expect(await whoAmI({ user: undefined, password: undefined })).toBe('robot');
  });

  test('over plain HTTP takes a name alone', async () => {
    // Trino refuses a password on this port, so one that was sent would show.
    vi.stubEnv('TRINO_PASSWORD', TRINO_PASSWORD);
    expect(await whoAmI({ ...plain, user: 'anyone' })).toBe('anyone');
  });

  test.each([
    ['a wrong password', { password: 'WRONG' }, /not accept the password of auditor .*401.*Invalid credentials/],
    ['no password', { password: undefined }, /no password or token .*401.*TRINO_PASSWORD/],
    ['an expired token', byToken({ exp: 1 }), /not accept the token .*JWT expired/],
    ["another user's token", { ...byToken({ sub: 'robot' }), user: 'root' }, /No permission.*cannot impersonate/],
    ['an unknown authority', { ca_file: undefined }, /not trusted.*`ca_file`/],
    ["another host's certificate", { host: 'localhost' }, /not trusted.*ALTNAME/],
    ['TLS on the plain port', { port: state.trinoPort }, /does not speak TLS/],
  ])('fails with %s', async (_, settings, message) => {
    expect(await whoAmI(settings)).toMatchObject({ kind: 'connection', message: expect.stringMatching(message) });
  });

  test('goes through the proxy', async () => {
    const proxy = await startProxy({ login: 'me:not-a-secret' });
    onTestFinished(() => proxy.close());
    for (const name of PROXY_VARIABLES) vi.stubEnv(name, /^http/i.test(name) ? proxy.url : undefined);
    expect([await whoAmI(), await whoAmI(plain)]).toEqual([TRINO_USER, TRINO_USER]);
    expect(new Set(proxy.seen)).toEqual(
      new Set([state.trinoTlsPort, state.trinoPort].map((port) => `127.0.0.1:${port}`)),
    );
    vi.stubEnv('https_proxy', `http://me:WRONG@${proxy.address}`);
    expect((await whoAmI()).message).toMatch(/proxy 127\S+ refused .*407.*HTTPS_PROXY/);
  });
});

test('results are whole, exact and in UTC', async () => {
  const driver = await open();
  const cells = "SELECT current_timezone(), CAST(9007199254740993 AS VARCHAR), CAST(NULL AS VARCHAR), '', ' 日本😀'";
  expect((await driver.query(cells, watch())).rows).toEqual([['UTC', '9007199254740993', null, '', ' 日本😀']]);
  const context = watch();
  const { rows, pages } = await driver.query(
    "SELECT rpad(CAST(id AS VARCHAR), 9000, ' ') FROM moved ORDER BY id",
    context,
  );
  expect(rows.map(([cell]) => Number(cell))).toEqual(Array.from({ length: 3000 }, (_, id) => id));
  expect(pages).toBeGreaterThan(1);
  expect(context.scanned.at(-1)).toBeGreaterThan(1000);
});

test('tables and views are listed and described', async () => {
  const driver = await open({ schema: schema.toUpperCase() });
  expect((await driver.listTables(watch())).toSorted()).toEqual(['doubled', 'moved', 'orders']);
  expect(await driver.describe(`AwsDataCatalog."${schema}".Doubled`, watch())).toEqual({
    relation: `"awsdatacatalog"."${schema}"."doubled"`,
    columns: [
      { name: 'twice', type: 'bigint' },
      { name: 'seen', type: 'timestamp(6)' },
    ],
  });
  const missing = { kind: 'no_such_table', message: expect.stringContaining('Check the name') };
  for (const name of ['nope', 'nowhere.moved', 'nothing.nowhere.moved']) {
    await expect(driver.describe(name, watch())).rejects.toMatchObject(missing);
  }
  await expect((await open({ schema: 'nowhere' })).listTables(watch())).rejects.toMatchObject(missing);
});

test.each([
  ['query', "SELECT CAST('Access Denied' || CAST(id AS VARCHAR) AS INT) FROM moved", /INVALID_CAST_ARGUMENT/],
  ['query', 'SELECT 1 1', /mismatched input/],
  ['too_wide', `SELECT concat(${Array(128).fill("'a'")})`, /too large for Trino.*TOO_MANY_ARGUMENTS/],
])("a failure of kind %s quotes Trino's reason, case %#", async (kind, sql, message) => {
  await expect((await open()).query(sql, watch())).rejects.toMatchObject({
    kind,
    message: expect.stringMatching(message),
  });
});

describe('a running query', () => {
  const ours = `FROM system.runtime.queries WHERE source = 'driftscope' AND query LIKE '%endless%${schema}%'`;
  const running = async () => (await execute(`SELECT query_id ${ours} AND state NOT IN ('FINISHED', 'FAILED')`)).flat();
  async function endless() {
    const [driver, context] = [await open(), watch()];
    const outcome = driver
      .query(`SELECT max(n) FROM blackhole.default.endless -- ${schema}`, context)
      .catch((error) => error);
    await eventually(running).toHaveLength(1);
    return { driver, context, outcome };
  }
  // Well before Trino would give up on it by itself.
  const expectStopped = () => expect.poll(running, { timeout: 20_000 }).toEqual([]);

  test('is cancelled on abort', async () => {
    const { context, outcome } = await endless();
    const reason = new Error('Left the screen.');
    context.abort(reason);
    expect(await outcome).toBe(reason);
    await expectStopped();
  });

  test('is cancelled on close', async () => {
    const { driver, outcome } = await endless();
    await driver.close();
    expect(await outcome).toMatchObject({ message: 'The connection was closed.' });
    await expectStopped();
  });

  test("that someone else kills is not a column's fault", async () => {
    const { outcome } = await endless();
    await execute(`CALL system.runtime.kill_query('${(await running())[0]}', 'Too costly')`);
    expect(await outcome).toMatchObject({
      kind: 'connection',
      message: expect.stringMatching(/not by driftscope.*Too costly/),
    });
  });
});

test('a comparison with Athena finds the one wrong row, and only reads', async () => {
  const drivers = {
    old: await warehouses.open('trino'),
    new: await open({ user: undefined, password: undefined, token: trinoToken(state, { sub: schema }) }),
  };
  const result = await createComparison(drivers, { name: 'orders', names: { old: 'moved' }, ...pinned('id') }).run(
    never,
  );
  expect(differingOf(result)).toEqual({ amount: 1 });
  const sent = (await execute(`SELECT query FROM system.runtime.queries WHERE "user" = '${schema}'`)).flat();
  expect(sent.filter((sql) => sql.includes('FOR VERSION AS OF')).length).toBeGreaterThan(1);
  expect(sent.filter((sql) => !/^(SELECT|WITH|EXPLAIN SELECT)\b/.test(sql))).toEqual([]);
});

test('init takes one side from dbt and one from flags, and doctor and run use them', async () => {
  const { password, ...connection } = warehouses.connections.trinoServer;
  const { host, port, user, catalog } = connection;
  const target = { type: 'trino', method: 'jwt', host, port, user, database: catalog, schema, cert: 'ca.pem' };
  const cwd = scratch({
    'dbt/ca.pem': readFileSync(state.certificate),
    'dbt/target/manifest.json': manifestJson([model('orders', [], { config: { unique_key: 'id' } })], {
      adapter: 'trino',
    }),
    'dbt/profiles.yml': JSON.stringify({
      shop: { outputs: { new: { ...target, jwt_token: "{{ env_var('JWT') }}" } } },
    }),
  });
  const env = { TRINO_PASSWORD: password, JWT: trinoToken(state) };
  const run = (...args: string[]) => runCli(args, { cwd, env });
  const flags = Object.entries(connection).flatMap(([name, value]) => [
    `--old-${name.replace('_', '-')}`,
    String(value),
  ]);

  expect(await run('init', '--dbt', 'dbt', ...flags)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('on both sides: orders'),
  });
  const written = readFileSync(join(cwd, 'driftscope.yml'), 'utf8');
  expect(written).toContain(`\${JWT}`);
  expect(written).not.toMatch(/not-a-secret|eyJ/);
  expect(await run('doctor')).toMatchObject({ code: 0, stdout: expect.stringContaining('orders: readable on both') });
  const { code, stdout } = await run('run', '--format', 'json');
  expect([code, JSON.parse(stdout).tables]).toMatchObject([0, [{ status: 'PASS', rows: { old: 3000, new: 3000 } }]]);
});

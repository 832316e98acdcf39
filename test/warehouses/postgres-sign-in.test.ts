// Finding the server, signing in and TLS, through the command line.
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { runCli, scratch } from '../support/cli.ts';
import { makeCertificate } from './harness/engines.ts';
import { usePostgres } from './harness/fixture.ts';
import { PASSWORD, startPostgres } from './harness/postgres.ts';

const postgres = await usePostgres();
const plain = await startPostgres({ ssl: false });
afterAll(() => plain.stop());

await postgres.execute(`CREATE SCHEMA before; CREATE SCHEMA after; CREATE ROLE guest LOGIN PASSWORD '${PASSWORD}'; CREATE ROLE nobody; GRANT nobody TO reader;
  CREATE TABLE before.orders AS SELECT i AS id, i * 1.5 AS amount FROM generate_series(1, 50) r(i);
  CREATE TABLE after.orders AS SELECT id, amount + (id = 7)::int AS amount FROM before.orders`);

const { password, ...connection } = postgres.connection;
const UNSET = Object.fromEntries(
  Object.keys(process.env).flatMap((name) => (name.startsWith('PG') ? [[name, '']] : [])),
);

async function doctor(settings = {}, env: object = { PGPASSWORD: PASSWORD }, files = {}) {
  const environments = {
    pair: { old: { ...connection, schema: 'before', ...settings }, new: { type: 'files', path: '.' } },
  };
  const cwd = scratch({ 'driftscope.yml': JSON.stringify({ version: 1, environments }), ...files });
  if ('.pgpass' in files) chmodSync(join(cwd, '.pgpass'), env.MODE ?? 0o600);
  const { stdout, stderr } = await runCli(['doctor'], { cwd, env: { ...UNSET, HOME: cwd, ...env } });
  expect(stdout + stderr).not.toMatch(/cret-of|wrong-one|\n +at /);
  return stdout.replace(/\s+/g, ' ');
}

const CONNECTED = /ok old \(postgres .*?\): connected/;
const PGPASS = {
  '.pgpass': `other:*:*:*:wrong-one\n127.0.0.1:${connection.port}:*:reader:${PASSWORD.replace(':', '\\:')}\n`,
};

test('the PG variables stand in for every setting', async () => {
  const { host, port, user, database, ca_file } = connection;
  const none = { host: undefined, port: undefined, user: undefined, database: undefined, ca_file: undefined };
  const env = { PGHOST: host, PGPORT: ` ${port} `, PGUSER: user, PGDATABASE: database, PGSSLROOTCERT: ca_file };
  expect(await doctor(none, { ...env, PGPASSWORD: PASSWORD })).toMatch(CONNECTED);
  expect(await doctor(none, { PGSERVICE: 'prod' })).toContain('service files are not read');
});

test('the password comes from the variable that is named, or from ~/.pgpass if only its owner can read it', async () => {
  expect(await doctor({ password: `\${MINE}` }, { MINE: PASSWORD, PGPASSWORD: 'wrong-one' })).toMatch(CONNECTED);
  expect(await doctor({}, {}, PGPASS)).toMatch(CONNECTED);
  expect(await doctor({}, { MODE: '644' }, PGPASS)).toContain('has group or world access');
  expect(await doctor({}, {})).toContain('asks for the password of reader. Set PGPASSWORD');
  expect(await doctor({}, { PGPASSWORD: 'wrong-one' })).toContain('password authentication failed for user "reader"');
});

test('the certificate is verified, whatever PGSSLMODE asks short of no TLS', async () => {
  const { certificate: stranger } = await makeCertificate(scratch());
  for (const PGSSLMODE of ['', 'require', 'no-verify'])
    expect(await doctor({ ca_file: undefined }, { PGPASSWORD: PASSWORD, PGSSLMODE })).toMatch(/not trusted.*`ca_file`/);
  expect(await doctor({ ca_file: stranger })).toContain('not trusted');
  expect(await doctor({ host: 'localhost' })).toContain('is for another name');
  expect(await doctor({ host: 'localhost', sslmode: 'verify-ca' })).toMatch(CONNECTED);
  expect(await doctor({ ca_file: undefined, sslmode: 'disable' })).toMatch(CONNECTED);
  const driver = await postgres.open();
  const { rows } = await driver.query('SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()', {
    signal: AbortSignal.any([]),
  });
  expect(rows).toEqual([['t']]);
});

test('a server with no TLS will do on this machine, unless TLS was asked for', async () => {
  const settings = { port: plain.connection.port, ca_file: undefined };
  expect(await doctor(settings)).toContain('Connected, but no table is listed');
  expect(await doctor({ ...settings, sslmode: 'verify-full' })).toContain('does not offer TLS');
  expect(await doctor({ ...settings, ca_file: connection.ca_file })).toContain('does not offer TLS');
});

test("a refusal quotes the server's reason", async () => {
  expect(await doctor({ database: 'nope' })).toContain('database "nope" does not exist. Check `database`');
  expect(await doctor({ role: 'admin' })).toContain('permission denied to set role "admin"');
  expect(await doctor({ port: 'x' })).toContain('must be a number');
  for (const settings of [{ user: 'guest' }, { role: 'nobody' }]) {
    const denied = (await postgres.open(settings)).describe('before.orders', { signal: AbortSignal.any([]) });
    await expect(denied).rejects.toThrow(/permission denied for schema before. Ask for USAGE/);
  }
});

test("init takes dbt's targets without their password, and the commands run on them", async () => {
  const target = (schema: string, secret: string) =>
    `{ type: postgres, host: 127.0.0.1, port: ${connection.port}, user: reader, ${secret}, dbname: postgres, schema: ${schema}, sslmode: verify-full, sslrootcert: ca.pem }`;
  const orders = {
    resource_type: 'model',
    name: 'orders',
    alias: 'orders',
    database: 'postgres',
    schema: 'after',
    config: { materialized: 'table' },
  };
  const cwd = scratch({
    'dbt_project.yml': 'name: shop\nprofile: shop\n',
    'profiles.yml': `shop:\n  outputs:\n    was: ${target('before', `password: "${PASSWORD}"`)}\n    is: ${target('after', `pass: "{{ env_var('MINE') }}"`)}\n`,
    'ca.pem': readFileSync(connection.ca_file, 'utf8'),
    'target/manifest.json': JSON.stringify({
      metadata: { dbt_schema_version: 'https://schemas.getdbt.com/dbt/manifest/v12.json', adapter_type: 'postgres' },
      nodes: { 'model.shop.orders': { unique_id: 'model.shop.orders', ...orders } },
      sources: {},
    }),
  });
  const run = (...args: string[]) => runCli(args, { cwd, env: { ...UNSET, HOME: cwd, MINE: PASSWORD } });
  const init = await run('init', '--dbt', '.', '--old-target', 'was', '--new-target', 'is');
  expect(init).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('The password in profiles.yml was not copied'),
  });
  const written = readFileSync(join(cwd, 'driftscope.yml'), 'utf8');
  expect(written).toContain('{MINE}');
  expect(written).not.toContain('cret-of');

  const compared = await run('compare', '--table', 'orders', '--format', 'json', '--rows', 'rows.csv');
  expect(JSON.parse(compared.stdout).tables[0].columns[1]).toMatchObject({ differing_rows: 1, notes: [] });
  expect(readFileSync(join(cwd, 'rows.csv'), 'utf8')).toMatch(/7,.*10\.5,11\.5/);
  expect(await run('run', '--pin')).toMatchObject({ code: 1 });
  expect(await run('suggest')).toMatchObject({ stdout: expect.stringContaining('orders') });
  expect(await run('doctor', '--engines')).toMatchObject({ code: 0 });
  expect(await postgres.busy()).toEqual([]);
});

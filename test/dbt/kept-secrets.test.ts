// A secret that is written out in profiles.yml is used from there, and reaches no file or message.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { withKeptSecrets } from '../../src/dbt/kept-secrets.ts';
import { signInsOf } from '../../src/project/sign-ins.ts';
import { setVariables, useGateway } from '../adapters/databricks-support.ts';
import { runCli, scratch } from '../support/cli.ts';
import { HTTP_PATH, TOKEN } from '../warehouses/harness/databricks-gateway.ts';
import { manifestJson, model } from './manifests.ts';

const { gateway, tls } = await useGateway();
const profilesWith = (output: string) => `shop:\n  outputs:\n    new: { schema: sales, ${output} }`;

test.each([
  [TOKEN, 'DATABRICKS_TOKEN'],
  [`"{{ env_var('MINE', '${TOKEN}') }}"`, 'MINE'],
])('after `init --dbt` on %s nothing needs setting, and %s comes first or stands in', async (token, variable) => {
  const target = `type: databricks, host: "${gateway.host}", http_path: ${HTTP_PATH}, token: ${token}`;
  const home = scratch({ '.dbt/profiles.yml': profilesWith(target) });
  const cwd = scratch({ 'target/manifest.json': manifestJson([model('orders')]), 'exports/orders.csv': 'id\n1\n' });
  async function sentBy(args: string[], env = {}) {
    await gateway.reset();
    gateway.faults.inject({ status: 200, message: 'no Spark here', times: 99 });
    const { stdout, stderr } = await runCli(args, { cwd, home, env });
    expect(stdout + stderr + readFileSync(join(cwd, 'driftscope.yml'), 'utf8')).not.toContain(TOKEN);
    return [...new Set(gateway.calls.map(({ authorization }) => authorization))];
  }

  const init = ['init', '--dbt', '.', '--old-path', 'exports', '--new-ca-file', tls.certificate];
  expect(await sentBy(init)).toEqual([`Bearer ${TOKEN}`]);
  const written = parse(readFileSync(join(cwd, 'driftscope.yml'), 'utf8')).environments.prod.new;
  expect([written.dbt_target, written.dbt_profiles]).toEqual(['shop.new', undefined]);
  expect(await sentBy(['doctor'])).toEqual([`Bearer ${TOKEN}`]);
  expect(await sentBy(['compare', '--table', 'orders', '--format', 'json'])).toEqual([`Bearer ${TOKEN}`]);
  expect(await sentBy(['doctor'], { [variable]: 'mine' })).toEqual(['Bearer mine']);
  rmSync(join(home, '.dbt'), { recursive: true });
  expect(await sentBy(['doctor'], { [variable]: 'ci' })).toEqual(['Bearer ci']);
});

test('doctor says whose secret was refused, or why none was taken', async () => {
  const place = { type: 'databricks', host: gateway.host, http_path: HTTP_PATH, schema: 's', ca_file: tls.certificate };
  const sides = { old: { ...place, dbt_target: 'shop.new' }, new: { ...place, dbt_target: 'shop.nwe' } };
  const cwd = scratch({
    'profiles.yml': profilesWith(`type: databricks, host: "${gateway.host}", token: stale`),
    'driftscope.yml': JSON.stringify({ version: 1, environments: { sides } }),
  });
  expect((await runCli(['doctor'], { cwd })).stdout).toMatch(
    /refused the token.*\n +The secret is that of dbt's target shop.new in .*profiles.yml.\n.*\n +No secret.*has: shop.new/,
  );
});

/** What is added to a connection that names the target, with profiles.yml beside the config. */
async function added(output: string, settings: object, variables = {}) {
  setVariables({ KEY: 'from-variable', AWS_ACCESS_KEY_ID: undefined, TRINO_TOKEN: undefined });
  setVariables({
    DBT_PROFILES_DIR: undefined,
    PGPASSWORD: undefined,
    PGHOST: undefined,
    PGUSER: undefined,
    ...variables,
  });
  const given = { dbt_target: 'shop.new', ...settings };
  const { connection, note } = await withKeptSecrets(given, scratch({ 'profiles.yml': profilesWith(output) }));
  return { secrets: Object.fromEntries(Object.entries(connection).filter(([name]) => !(name in given))), note };
}

const ATHENA_KEYS = `type: athena, aws_access_key_id: id, aws_secret_access_key: "{{ env_var('KEY') }}", aws_session_token: "{{ env_var('NONE', '') }}"`;
const POSTGRES = { type: 'postgres', host: 'db', port: 5432, user: 'ann' };
const ON_DB = 'type: postgres, host: db, port: 5432, user: ann';

test.each([
  [ATHENA_KEYS, { type: 'athena' }, { access_key_id: 'id', secret_access_key: 'from-variable' }],
  [
    'type: databricks, azure_client_id: a, azure_client_secret: s',
    { type: 'databricks' },
    { azure_client_secret: 's' },
  ],
  ['type: databricks, client_id: a, client_secret: s', { type: 'databricks' }, { client_secret: 's' }],
  ['type: trino, host: h, method: jwt, jwt_token: t', { type: 'trino', host: 'h' }, { token: 't' }],
  [`${ON_DB.replace('5432', `"{{ env_var('NONE', 5432) | int }}"`)}, pass: p`, POSTGRES, { password: 'p' }],
  [
    `type: databricks, token: t, session_properties: { databricks.catalog: "{{ var('c') }}" }`,
    { type: 'databricks' },
    { token: 't' },
  ],
  [`${ON_DB}, pass: 0012`, POSTGRES, { password: '0012' }],
  [`${ON_DB}, password: "a{{\${B}"`, POSTGRES, { password: `a{{\${B}` }],
  [`${ON_DB}, password: "{{ env_var('KEY') }}", dbname: "{{ var('x') }}"`, POSTGRES, { password: 'from-variable' }],
  [`${ON_DB}, pass: p`, { ...POSTGRES, dbt_target: 'new' }, { password: 'p' }],
  ['type: databricks, host: "https://Acme/", token: t', { type: 'databricks', host: 'acme' }, { token: 't' }],
])('%s gives its secrets', async (output, connection, secrets) => {
  expect((await added(output, connection)).secrets).toEqual(secrets);
});

test.each([
  ['host: h, token: t', { host: 'h' }, 'DATABRICKS_TOKEN', 'DATABRICKS_HOST', 'https://h'],
  ['host: h, token: t', { host: 'h' }, 'DATABRICKS_TOKEN', 'DATABRICKS_SERVER_HOSTNAME', 'h'],
  ['client_id: a, client_secret: s', {}, 'DATABRICKS_CLIENT_SECRET', 'DATABRICKS_CLIENT_ID', 'a'],
  ['azure_client_id: a, azure_client_secret: s', {}, 'ARM_CLIENT_SECRET', 'ARM_CLIENT_ID', 'a'],
])("%s gives way to a variable, unless that is another's", async (output, settings, variable, owner, same) => {
  const count = async (value: string) => {
    const variables = { DATABRICKS_HOST: undefined, [variable]: 'x', [owner]: value };
    const { secrets } = await added(`type: databricks, ${output}`, { type: 'databricks', ...settings }, variables);
    return Object.keys(secrets).length;
  };
  expect([await count(same), await count('other')]).toEqual([0, 1]);
});

const WITH_PASSWORD = `${ON_DB}, password: p`;

test.each([
  ['another host', WITH_PASSWORD, { host: 'other' }, {}],
  ['another port', WITH_PASSWORD, { port: 5433 }, {}],
  ['another user', WITH_PASSWORD, { user: 'bob' }, {}],
  ['another type', WITH_PASSWORD, { type: 'trino' }, {}],
  ['no single target', WITH_PASSWORD, { dbt_target: 'shop.gone' }, {}],
  ['no profiles.yml', WITH_PASSWORD, {}, { DBT_PROFILES_DIR: scratch() }],
  ['it is not a file', WITH_PASSWORD, { dbt_profiles: scratch() }, {}],
  ['Not valid YAML', `${WITH_PASSWORD}, a: "`, {}, {}],
  ['has none', `${ON_DB}, password: "{{ var('p') }}"`, {}, {}],
  ['a variable comes first', WITH_PASSWORD, {}, { PGPASSWORD: 'x' }],
])('no secret is taken, and the note says "%s"', async (reason, output, settings, variables) => {
  const expected = { secrets: {}, note: expect.stringContaining(reason) };
  expect(await added(output, { ...POSTGRES, ...settings }, variables)).toEqual(expected);
});

test('AWS keys give way to those in variables all at once, and any secret to one that the connection names', async () => {
  expect((await added(ATHENA_KEYS, { type: 'athena' }, { AWS_ACCESS_KEY_ID: 'x' })).secrets).toEqual({});
  const trino = { type: 'trino', password: 'own' };
  expect(await added('type: trino, method: jwt, jwt_token: t', trino)).toEqual({ secrets: {} });
});

test('two accounts that only their keys tell apart are never compared as one', async () => {
  const output = (key: string) => `{ type: athena, aws_access_key_id: ${key}, aws_secret_access_key: s }`;
  const folder = scratch({
    'profiles.yml': `shop: { outputs: { a: ${output('A')}, b: ${output('B')}, c: ${output('A')} } }`,
  });
  const open = (type: string, old: string, next: string) =>
    signInsOf({ old: { type, dbt_target: old }, new: { type, dbt_target: next } }, join(folder, 'driftscope.yml'));

  await expect(open('athena', 'a', 'b')).rejects.toThrow(/compared with itself.*a variable comes first/);
  const [old, next] = ['a', 'b'].map((name) => ({
    type: 'athena',
    database: 'sales',
    dbt_target: name,
    workgroup: name,
  }));
  for (const spelling of [{}, { catalog: 'AwsDataCatalog' }, { database: 'Sales' }]) {
    await expect(signInsOf({ old, new: { ...next, ...spelling } }, folder)).rejects.toThrow(/compared with itself/);
  }
  expect(await signInsOf({ old, new: { ...next, database: 'other' } }, folder)).toMatchObject({ isOnePlace: false });
  expect([await open('athena', 'a', 'a'), await open('postgres', 'a', 'b')]).toMatchObject(
    Array(2).fill({ isOnePlace: true }),
  );
  setVariables({ AWS_ACCESS_KEY_ID: undefined });
  expect([await open('athena', 'a', 'b'), await open('athena', 'a', 'c')]).toMatchObject([
    { isOnePlace: false },
    { isOnePlace: true },
  ]);
});

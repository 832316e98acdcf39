import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readDbtProject, readTargets } from '../../src/dbt/profiles.ts';
import { runCli, scratch } from '../support/cli.ts';
import { runSql } from '../support/duck.ts';

const model = (name, schema = 'main', config = {}) => [
  `model.shop.${name}`,
  { resource_type: 'model', name, alias: name, schema, config: { materialized: 'table', ...config } },
];
const MANIFEST = JSON.stringify({
  metadata: { project_name: 'shop', dbt_schema_version: 'https://schemas.getdbt.com/dbt/manifest/v12.json' },
  nodes: Object.fromEntries([
    model('orders', 'main', { unique_key: 'id' }),
    model('step', 'main', { materialized: 'ephemeral' }),
    model('fresh'),
    model('revenue', 'main_marts', { schema: 'marts' }),
  ]),
});

const WAREHOUSES = `
other:
  outputs:
    prod: { type: athena, schema: unrelated }
shop:
  target: "{{ var('x') }}"
  outputs:
    pg: { type: postgres, password: "SECRET{{" }
    legacy:
      type: athena
      region_name: "{{ env_var('REGION', 'eu-west-1') }}"
      database: awsdatacatalog
      schema: analytics_{{ env_var("STAGE") | as_text }}
      work_group: etl
      s3_staging_dir: s3://bucket/results/
      aws_access_key_id: SECRET-id
      aws_secret_access_key: SECRET-key
    lake:
      type: databricks
      host: dbc.example.com
      http_path: /sql/1.0/warehouses/abc
      schema: 007
      token: SECRET-token
`;

const project = (profiles, more = {}) =>
  scratch({
    'dbt/dbt_project.yml': 'profile: shop',
    'dbt/target/manifest.json': MANIFEST,
    'dbt/profiles.yml': profiles,
    ...more,
  });
const init = (cwd, ...flags) => runCli(['init', '--dbt', 'dbt', ...flags], { cwd });
const configIn = (cwd) => readFileSync(join(cwd, 'driftscope.yml'), 'utf8');

async function translate(output) {
  const folder = scratch({ 'profiles.yml': `shop:\n  outputs:\n    t: ${output}` });
  const [target] = await readTargets(await readDbtProject(folder), folder);
  return target.translate().connection;
}

test.each([
  ['a clean file', WAREHOUSES],
  ['a byte-order mark and CRLF', `\ufeff${WAREHOUSES.replaceAll('\n', '\r\n')}`],
])('Athena becomes the old side and Databricks the new, with no secret, from %s', async (_, profiles) => {
  const cwd = project(profiles);
  const { code, stderr } = await init(cwd, '--no-check');
  expect(code).toBe(0);
  expect(stderr).toContain(
    'The token in profiles.yml was not copied. It is read from there, unless DATABRICKS_TOKEN is set.',
  );
  expect(configIn(cwd) + stderr).not.toContain('SECRET-');
  const { environments, dbt, tables } = parse(configIn(cwd));
  expect(environments.prod).toEqual({
    old: {
      type: 'athena',
      region: `\${REGION:-eu-west-1}`,
      catalog: 'awsdatacatalog',
      database: `analytics_\${STAGE}`,
      workgroup: 'etl',
      output_location: 's3://bucket/results/',
      dbt_target: 'shop.legacy',
      dbt_profiles: 'dbt/profiles.yml',
    },
    new: {
      type: 'databricks',
      host: 'dbc.example.com',
      http_path: '/sql/1.0/warehouses/abc',
      catalog: 'hive_metastore',
      schema: '007',
      auth: 'token',
      dbt_target: 'shop.lake',
      dbt_profiles: 'dbt/profiles.yml',
    },
  });
  expect(dbt).toEqual({ manifest: 'dbt/target/manifest.json' });
  expect(Object.keys(tables).sort()).toEqual(['fresh', 'orders', 'revenue']);
});

test('a variable that is not set yet does not stop the config from being written', async () => {
  const cwd = project(WAREHOUSES);
  expect(await init(cwd)).toMatchObject({ code: 0, stderr: expect.stringMatching(/STAGE.*run driftscope doctor/s) });
  expect(parse(configIn(cwd)).tables).toHaveProperty('orders');
});

test('targets are chosen by flag, and only the models on both sides are listed', async () => {
  const profiles = 'shop:\n  outputs:\n    a: &a { type: duckdb, path: a.duckdb }\n    b: { <<: *a, path: b.duckdb }';
  const cwd = project('', { 'home/profiles.yml': profiles });
  const tables = 'CREATE TABLE orders (id INT); CREATE SCHEMA main_marts; CREATE TABLE main_marts.revenue (id INT)';
  await runSql(tables, join(cwd, 'dbt/a.duckdb'));
  await runSql(`${tables}; CREATE TABLE fresh (id INT)`, join(cwd, 'dbt/b.duckdb'));

  const unsure = await init(cwd, '--profiles-dir', 'home');
  expect(unsure).toMatchObject({ code: 2, stderr: expect.stringMatching(/--old-target.*shop\.a \(duckdb\), shop\.b/) });
  expect((await init(cwd, '--profiles-dir', 'home', '--old-target', 'a', '--new-target', 'shop.b')).code).toBe(0);
  const config = parse(configIn(cwd));
  expect(config.environments.local.new).toEqual({ type: 'duckdb', path: 'dbt/b.duckdb' });
  expect(Object.keys(config.tables).sort()).toEqual(['orders', 'revenue']);
  expect((await runCli(['doctor'], { cwd })).stdout).toContain('orders: readable on both sides, key id');

  await runSql('CREATE TABLE fresh (id INT)', join(cwd, 'dbt/a.duckdb'));
  expect((await runCli(['doctor'], { cwd })).stdout).toContain('fresh: It blocks but has no key');
});

test('flags describe a side that profiles.yml lacks, and change one that it has', async () => {
  const cwd = project(WAREHOUSES);
  await init(cwd, '--old-path', 'exports', '--new-schema', 'gold', '--no-check');
  expect(parse(configIn(cwd)).environments.prod).toMatchObject({
    old: { type: 'files', path: 'exports' },
    new: { host: 'dbc.example.com', schema: 'gold' },
  });
});

test.each([
  [`token: "{{ env_var('T', 'SECRET') }}"`, { auth: 'token', token: `\${T}` }],
  [`token: "SECRET{{ env_var('T') }}"`, { auth: 'token', token: undefined }],
  [`token: "\${SECRET}"`, { token: undefined }],
  ['auth_type: oauth, client_id: app, client_secret: SECRET', { auth: 'oauth-m2m', client_id: 'app' }],
  [`client_secret: "{{env_var('S')}}"`, { client_secret: `\${S}` }],
  [
    `auth_type: oauth, azure_client_id: app, azure_client_secret: "{{ env_var('S') }}"`,
    { auth: 'azure-client-secret', azure_client_id: 'app', azure_client_secret: `\${S}` },
  ],
  [`token: "{{ env_var('UNSET', '') }}", client_id: app, client_secret: SECRET`, { auth: 'oauth-m2m' }],
  [`token: "{{ env_var('UNSET', '') }}"`, { auth: 'token', token: `\${UNSET}` }],
  ['session_properties: { databricks.catalog: gold }', { catalog: 'gold' }],
  [`session_properties: { databricks.catalog: "{{ env_var('C') }}" }`, { catalog: `\${C}` }],
  ['session_properties: { ansi_mode: true }', { catalog: 'hive_metastore' }],
  ['auth_type: oauth, token: null', { auth: 'browser' }],
  [`host: "{{ env_var('DBT_ENV_SECRET_HOST', 'SECRET-host') }}"`, { host: `\${DBT_ENV_SECRET_HOST}` }],
])('Databricks with %s', async (settings, expected) => {
  const connection = await translate(`{ type: databricks, schema: s, ${settings} }`);
  expect(connection).toMatchObject(expected);
  expect(JSON.stringify(connection)).not.toMatch(/SECRET(?!_)/);
});

test.each([
  ['{ type: snowflake }', /its type is snowflake/],
  ['{ type: athena }', /schema is missing/],
  [`{ type: athena, schema: "{{ var('SECRET') }}" }`, /schema uses Jinja other than env_var/],
  ['{ type: duckdb, path: "md:db?motherduck_token=SECRET" }', /path must name a database file/],
  ['{ type: duckdb }', /path must name a database file/],
  ['{ token: "SECRET }', /line 3: Not valid YAML/],
  ['{ token: *SECRET }', /Not valid YAML/],
])('%s is refused without being quoted', async (output, message) => {
  const error = await translate(output).catch((problem) => problem);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain('SECRET');
});

test.each([
  [{}, /does not exist/],
  [{ 'dbt/dbt_project.yml': '' }, /`dbt parse` writes one/],
  [{ 'dbt/target/manifest.json': MANIFEST }, /no profiles.yml in .*--profiles-dir/],
])('a project with a part missing says which', async (files, message) => {
  const cwd = scratch(files);
  expect(await init(cwd)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(existsSync(join(cwd, 'driftscope.yml'))).toBe(false);
});

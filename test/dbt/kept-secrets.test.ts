// A secret that is written out in profiles.yml is used from there, and reaches no file or message.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { withKeptSecrets } from '../../src/dbt/kept-secrets.ts';
import { useGateway } from '../adapters/databricks-support.ts';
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

/** What is added to a connection that names the target. */
async function added(output: string, settings: object) {
  const dbt_profiles = join(scratch({ 'profiles.yml': profilesWith(output) }), 'profiles.yml');
  const connection = { dbt_target: 'shop.new', dbt_profiles, ...settings };
  const entries = Object.entries(await withKeptSecrets(connection));
  return Object.fromEntries(entries.filter(([name, value]) => value !== connection[name]));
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
  [`${ON_DB}, pass: 0012`, POSTGRES, { password: '0012' }],
  [`${ON_DB}, password: "a{{\${B}"`, POSTGRES, { password: `a{{\${B}` }],
  [`${ON_DB}, password: "{{ env_var('KEY') }}", dbname: "{{ var('x') }}"`, POSTGRES, { password: 'from-variable' }],
])('%s gives its secrets', async (output, connection, secrets) => {
  vi.stubEnv('KEY', 'from-variable');
  for (const name of ['AWS_ACCESS_KEY_ID', 'PGPASSWORD', 'TRINO_TOKEN']) vi.stubEnv(name, undefined);
  expect(await added(output, connection)).toEqual(secrets);
});

test.each([
  ['another host', `${ON_DB}, password: p`, { ...POSTGRES, host: 'other' }],
  ['another port', `${ON_DB}, password: p`, { ...POSTGRES, port: 5433 }],
  ['another user', `${ON_DB}, password: p`, { ...POSTGRES, user: 'bob' }],
  ['another engine', `${ON_DB}, password: p`, { ...POSTGRES, type: 'trino' }],
  ['a target that is not there', `${ON_DB}, password: p`, { ...POSTGRES, dbt_target: 'shop.gone' }],
  ['a connection with a secret of its own', `${ON_DB}, password: p`, { ...POSTGRES, password: 'own' }],
  ['Jinja that only dbt can work out', `${ON_DB}, password: "{{ var('p') }}"`, POSTGRES],
  ['AWS keys in variables', ATHENA_KEYS, { type: 'athena' }],
])('no secret is taken for %s', async (_, output, connection) => {
  vi.stubEnv('PGPASSWORD', undefined);
  expect(await added(output, connection)).toEqual({});
});

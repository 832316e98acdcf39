import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openDriver } from '../../src/adapters/registry.ts';
import { runCli, scratch } from '../support/cli.ts';
import { installCli, printing } from '../support/stand-in-cli.ts';
import { TOKEN } from '../warehouses/harness/databricks-gateway.ts';
import { SERVICE_PRINCIPAL } from '../warehouses/harness/oauth-server.ts';
import { setVariables, useGateway } from './databricks-support.ts';

const { gateway, outcome: withSettings } = await useGateway();
const HOST = `host = https://${gateway.host}/`;
const HERE = `${HOST}\ntoken = ${TOKEN}`;
const OTHER_HOST = '127.0.0.1:1';
const ELSEWHERE = `host = https://${OTHER_HOST}\ntoken = other-SECRET-VALUE`;
const { client_id, client_secret } = SERVICE_PRINCIPAL;

function outcome(file: string, settings = {}, variables = {}) {
  setVariables({ HOME: scratch({ '.databrickscfg': file }), ...variables });
  return withSettings({ host: undefined, token: undefined, ...settings });
}

test.each([
  ['DEFAULT', `; a comment\n[DEFAULT]\n${HERE}\n[b]\n${ELSEWHERE}`, {}, {}],
  [
    'the default that the CLI set',
    `[DEFAULT]\n${ELSEWHERE}\n[__settings__]\ndefault_profile = b\n[b]\n${HERE}`,
    {},
    {},
  ],
  ['DATABRICKS_CONFIG_PROFILE', `[DEFAULT]\n${ELSEWHERE}\n[b]\n${HERE}`, {}, { DATABRICKS_CONFIG_PROFILE: 'b' }],
  [
    '`profile`, ahead of every variable',
    `[a]\n${ELSEWHERE}\n[b]\n${HERE}`,
    { profile: 'b' },
    { DATABRICKS_CONFIG_PROFILE: 'a', DATABRICKS_HOST: OTHER_HOST, DATABRICKS_TOKEN: 'other-SECRET-VALUE' },
  ],
  ['a name with dots, in a file from Windows', `\ufeff[a]\r\n[a.b@c.d]\r\n${HERE}`, { profile: 'a.b@c.d' }, {}],
  ['the host', `[DEFAULT]\n${ELSEWHERE}\n[b]\n${HERE}`, { host: gateway.host }, {}],
  [
    'the host, where the named one is for another',
    `[a]\n${ELSEWHERE}\n[b]\n${HERE}`,
    { host: gateway.host },
    { DATABRICKS_CONFIG_PROFILE: 'a' },
  ],
  [
    "the host, where the variables are another workspace's",
    `[b]\n${HERE}`,
    { host: gateway.host },
    { DATABRICKS_HOST: OTHER_HOST, DATABRICKS_TOKEN: 'other-SECRET-VALUE' },
  ],
  ['DEFAULT among several for the host', `[a]\n${HOST}\ntoken = old\n[DEFAULT]\n${HERE}`, { host: gateway.host }, {}],
  ['a service principal', `[DEFAULT]\n${HOST}\nclient_id = ${client_id}\nclient_secret = ${client_secret}`, {}, {}],
  ['a warehouse_id', `[DEFAULT]\n${HERE}\nwarehouse_id = local`, { http_path: undefined }, {}],
  [
    '`auth: profile`, past a token in the environment',
    `[b]\n${HERE}`,
    { host: gateway.host, auth: 'profile' },
    { DATABRICKS_TOKEN: 'old' },
  ],
])('a profile signs in: %s', async (_, file, settings, variables) => {
  expect(await outcome(file, settings, variables)).toBe('signed in');
});

test('DATABRICKS_CONFIG_FILE names another file', async () => {
  const DATABRICKS_CONFIG_FILE = join(scratch({ cfg: `[DEFAULT]\n${HERE}` }), 'cfg');
  expect(await outcome(`[DEFAULT]\n${ELSEWHERE}`, {}, { DATABRICKS_CONFIG_FILE })).toBe('signed in');
});

test('variables that are enough come first, whatever the file holds', async () => {
  const variables = { DATABRICKS_TOKEN: TOKEN, DATABRICKS_CONFIG_PROFILE: 'gone' };
  expect(await outcome(`[DEFAULT]\n${HOST}\ntoken = old`, { host: gateway.host }, variables)).toBe('signed in');
});

test.each([
  [
    "another workspace's DEFAULT",
    `[DEFAULT]\n${ELSEWHERE}`,
    { host: gateway.host },
    {},
    /No Databricks credentials.*databricks auth login/,
  ],
  [
    "another workspace's profile",
    `[a]\n${ELSEWHERE}`,
    { host: gateway.host, profile: 'a' },
    {},
    /"a".* is for 127.0.0.1:1, but `host` is/,
  ],
  [
    "another workspace's variables",
    '',
    { host: gateway.host },
    { DATABRICKS_HOST: OTHER_HOST, DATABRICKS_TOKEN: 'other-SECRET-VALUE' },
    /DATABRICKS_TOKEN is for 127.0.0.1:1/,
  ],
  ['a token with no host of its own', `[DEFAULT]\n${HERE}`, { token: 'SECRET-VALUE' }, {}, /needs `host`/],
  ['a name that is not there', `[prod]\n${HERE}`, { profile: 'prd' }, {}, /no profile "prd".*It has: prod\./],
  ['a file that is not there', '', { profile: 'a' }, { DATABRICKS_CONFIG_FILE: '~/gone' }, /Cannot read .*gone/],
  ['two for one host', `[a]\n${HERE}\n[b]\n${HERE}`, { host: gateway.host }, {}, /a, b.*Set `profile`/],
  ['another way to sign in', `[DEFAULT]\n${HOST}\nauth_type = basic`, {}, {}, /basic, which driftscope cannot/],
])('nothing is sent with %s', async (_, file, settings, variables, message) => {
  expect(await outcome(file, settings, variables)).toMatch(message);
  expect(gateway.calls).toEqual([]);
});

test('two profiles are not taken for one warehouse', async () => {
  const [a, b] = await Promise.all(
    ['a', 'b'].map((profile) => openDriver({ type: 'databricks', schema: 's', profile })),
  );
  expect(a.server).not.toBe(b.server);
});

describe('a profile that `databricks auth login` wrote', () => {
  const PROFILE = `[dev]\n${HOST}\nauth_type = databricks-cli`;
  const token = (access_token: string, seconds = 3600) =>
    printing({ access_token, token_type: 'Bearer', expiry: new Date(Date.now() + seconds * 1000) });

  test("gets its token from the CLI once, which is not shown another workspace's variables", async () => {
    const calls = installCli('databricks', `[ -z "$DATABRICKS_HOST" ] && ${token(TOKEN)}`);
    expect(await outcome(PROFILE, { profile: 'dev' }, { DATABRICKS_HOST: OTHER_HOST })).toBe('signed in');
    expect(calls()).toEqual(['auth token --profile=dev']);
  });

  test.each([
    ['has expired', token('stale', -1)],
    ['is refused', token('revoked')],
  ])('asks again when the token %s', async (_, first) => {
    const calls = installCli('databricks', `if [ -e asked ]; then ${token(TOKEN)}; else : > asked; ${first}; fi`);
    expect(await outcome(PROFILE, { host: gateway.host })).toBe('signed in');
    expect(calls()).toHaveLength(2);
  });

  test.each([
    [
      "echo 'Error: refresh token is invalid' >&2; exit 1",
      /refresh token is invalid.*databricks auth login --profile dev/,
    ],
    ['echo SECRET-VALUE', /gave no token/],
  ])('says what to do when the CLI fails: %s', async (script, message) => {
    installCli('databricks', script);
    expect(await outcome(PROFILE, { profile: 'dev' })).toMatch(message);
  });

  test('says so when the CLI is not installed', async () => {
    expect(await outcome(PROFILE, { profile: 'dev' }, { PATH: scratch() })).toMatch(/not on the PATH/);
  });
});

test.each([
  [`[DEFAULT]\n${HERE}`, '--new-http-path /sql/x', 0, /^(?!.*host:)/s],
  [`[dev]\n${HERE}\nwarehouse_id = local`, '--new-profile dev', 0, /profile: dev/],
  [`[dev]\n${HERE}`, '--new-http-path /sql/x', 2, /init needs --new-host\./],
  [`[dev]\n${HERE}`, '--new-profile prod', 2, /no profile "prod"/],
])('init does not demand what a profile supplies, case %#', async (file, flags, code, expected) => {
  const [cwd, home] = [scratch(), scratch({ '.databrickscfg': file })];
  const args = `init --old-path . --old-type files --new-type databricks --new-schema s --no-check ${flags}`;
  const result = await runCli(args.split(' '), { cwd, home });
  expect(result.code, result.stderr).toBe(code);
  const text = code === 0 ? readFileSync(join(cwd, 'driftscope.yml'), 'utf8') : result.stderr;
  expect(text).toMatch(expected);
  expect(text).not.toContain(TOKEN);
});

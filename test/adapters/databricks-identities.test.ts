// Sign-ins that another provider vouches for, against stand-ins for Entra ID and GitHub on loopback.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { scratch } from '../support/cli.ts';
import { startProxy } from '../support/proxy-server.ts';
import { installCli, printing } from '../support/stand-in-cli.ts';
import { TOKEN } from '../warehouses/harness/databricks-gateway.ts';
import { listen, shutDown } from '../warehouses/harness/loopback.ts';
import { IDENTITY_TOKEN, SERVICE_PRINCIPAL } from '../warehouses/harness/oauth-server.ts';
import { setVariables, useGateway } from './databricks-support.ts';

const { gateway, tls, outcome: withSettings } = await useGateway();
const { client_id } = SERVICE_PRINCIPAL;
const AZURE_DATABRICKS = '2ff814a6-3304-4ab8-85cb-cd0e6f879c1d';

/** The provider's coming answers, and what it was asked. */
let answers: [number, object][];
let asked: object[];
const provider = createServer(
  { key: readFileSync(tls.key), cert: readFileSync(tls.certificate) },
  async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'https://provider');
    const fields = Object.fromEntries([...searchParams, ...new URLSearchParams(await text(request))]);
    asked.push({ pathname, ...fields, authorization: request.headers.authorization });
    const [status, body] = answers.shift() ?? [404, {}];
    response.writeHead(status).end(JSON.stringify(body));
  },
);
const address = `127.0.0.1:${await listen(provider)}`;
afterAll(() => shutDown(provider));
beforeEach(() => {
  [answers, asked] = [[], []];
  setVariables({ AZURE_AUTHORITY_HOST: `https://${address}/` });
});

function outcome(profile: object, variables = {}) {
  const lines = Object.entries({ host: gateway.host, ...profile }).map((pair) => pair.join(' = '));
  setVariables({ HOME: scratch({ '.databrickscfg': `[DEFAULT]\n${lines.join('\n')}` }), ...variables });
  return withSettings({ host: undefined, token: undefined });
}

test('`az login` is enough, and az is asked once', async () => {
  const calls = installCli('az', printing({ accessToken: TOKEN, expiresOn: '2999-01-01 10:00:00.000000' }));
  expect(await outcome({ auth_type: 'azure-cli', azure_tenant_id: 'acme' })).toBe('signed in');
  expect(calls()).toEqual([`account get-access-token --resource=${AZURE_DATABRICKS} --output=json --tenant=acme`]);
});

describe('an Entra ID principal', () => {
  const PRINCIPAL = { azure_tenant_id: 'acme', azure_client_id: 'robot', azure_client_secret: 'SECRET-VALUE' };
  const VARIABLES = { ARM_TENANT_ID: 'acme', ARM_CLIENT_ID: 'robot', ARM_CLIENT_SECRET: 'SECRET-VALUE' };
  const GRANTED: [number, object] = [200, { access_token: TOKEN, expires_in: 3599 }];

  test.each([
    [PRINCIPAL, {}],
    [{}, { ...VARIABLES, DATABRICKS_HOST: gateway.host, DATABRICKS_AUTH_TYPE: 'azure-client-secret' }],
  ])('signs in, from a profile or variables: case %#', async (profile, variables) => {
    answers = [GRANTED];
    expect(await outcome(profile, variables)).toBe('signed in');
    const form = { client_id: 'robot', client_secret: 'SECRET-VALUE', scope: `${AZURE_DATABRICKS}/.default` };
    expect(asked).toEqual([{ pathname: '/acme/oauth2/v2.0/token', grant_type: 'client_credentials', ...form }]);
  });

  test('goes through the proxy, and waits out a failure', async ({ onTestFinished }) => {
    const proxy = await startProxy();
    onTestFinished(() => proxy.close());
    answers = [[503, {}], GRANTED];
    expect(await outcome(PRINCIPAL, { HTTPS_PROXY: proxy.url })).toBe('signed in');
    expect(proxy.seen).toContain(address);
  });

  test('asks again when the line drops in the middle of the answer', async () => {
    provider.prependOnceListener('request', (request, response) => {
      response.end = () => response.write('{"access', () => setTimeout(() => request.socket.destroy(), 50));
    });
    answers = [GRANTED, GRANTED];
    expect([await outcome(PRINCIPAL), answers]).toEqual(['signed in', []]);
  });

  test('that is refused is told why, without its secret', async () => {
    answers = [[401, { error: 'invalid_client', error_description: 'AADSTS7000222: SECRET-VALUE is expired.' }]];
    expect(await outcome(PRINCIPAL)).toMatch(/HTTP 401: invalid_client: AADSTS7000222: … is expired/);
  });

  test("is not taken from another tool's variables", async () => {
    expect(await outcome({ host: '127.0.0.1:1' }, { ...VARIABLES, DATABRICKS_HOST: gateway.host })).toMatch(
      /No Databricks credentials/,
    );
    expect(asked).toEqual([]);
  });

  test('names the setting that it lacks', async () => {
    expect(await outcome({ azure_client_id: 'robot', azure_client_secret: 'x' })).toMatch(
      /`azure_tenant_id`.*ARM_TENANT_ID/,
    );
  });
});

describe('a federated identity', () => {
  const GITHUB = {
    ACTIONS_ID_TOKEN_REQUEST_URL: `https://${address}/id?api-version=2`,
    ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'SECRET-VALUE',
  };
  const inFile = (token: string) => join(scratch({ token: `${token}\n` }), 'token');

  test.each([
    [{ auth_type: 'env-oidc' }, { DATABRICKS_OIDC_TOKEN: IDENTITY_TOKEN }],
    [{ auth_type: 'env-oidc', oidc_token_env: 'CI_JWT' }, { CI_JWT: IDENTITY_TOKEN }],
    [{ auth_type: 'file-oidc', databricks_id_token_filepath: inFile(IDENTITY_TOKEN) }, {}],
  ])('is exchanged once: case %#', async (profile, variables) => {
    expect(await outcome({ ...profile, client_id }, variables)).toBe('signed in');
    expect(gateway.oauth.grants).toEqual(['urn:ietf:params:oauth:grant-type:token-exchange']);
  });

  test('is exchanged again when the token has expired', async () => {
    gateway.oauth.staleTokens = 1;
    expect(await outcome({ auth_type: 'env-oidc', client_id }, { DATABRICKS_OIDC_TOKEN: IDENTITY_TOKEN })).toBe(
      'signed in',
    );
    expect(gateway.oauth.grants).toHaveLength(2);
  });

  test.each([
    [undefined, `https://${gateway.host}/oidc/v1/token`],
    ['acme', 'acme'],
  ])("comes from GitHub with a job's variables alone, for the audience %s", async (given, audience) => {
    answers = [[200, { value: IDENTITY_TOKEN }]];
    const job = { DATABRICKS_HOST: gateway.host, DATABRICKS_AUTH_TYPE: 'github-oidc', DATABRICKS_CLIENT_ID: client_id };
    expect(await outcome({}, { ...GITHUB, ...job, DATABRICKS_TOKEN_AUDIENCE: given })).toBe('signed in');
    expect(asked).toEqual([{ pathname: '/id', 'api-version': '2', audience, authorization: 'Bearer SECRET-VALUE' }]);
  });

  test.each([
    [{ auth_type: 'github-oidc' }, /id-token: write/],
    [{ auth_type: 'env-oidc' }, /no identity token in DATABRICKS_OIDC_TOKEN/],
    [{ auth_type: 'file-oidc' }, /DATABRICKS_OIDC_TOKEN_FILEPATH/],
    [
      { auth_type: 'file-oidc', databricks_id_token_filepath: inFile('SECRET-VALUE') },
      /HTTP 401: invalid_client.*federation policy/,
    ],
  ])('that fails says why: case %#', async (profile, message) => {
    expect(await outcome({ ...profile, client_id })).toMatch(message);
  });

  test("is told the workspace's reason when its network is refused", async () => {
    gateway.oauth.blocked = 'Source IP address is blocked by Databricks IP ACL';
    expect(await outcome({ auth_type: 'env-oidc', client_id }, { DATABRICKS_OIDC_TOKEN: IDENTITY_TOKEN })).toMatch(
      /IP ACL/,
    );
  });
});

// Sign-ins that a CI job or an editor vouches for.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../support/cli.ts';
import { TOKEN } from '../warehouses/harness/databricks-gateway.ts';
import { IDENTITY_TOKEN, SERVICE_PRINCIPAL } from '../warehouses/harness/oauth-server.ts';
import { useProviders } from './identity-providers.ts';

const { gateway, provider, proxy, secure, plain, github, outcome } = await useProviders();
const { client_id } = SERVICE_PRINCIPAL;

describe('a federated identity', () => {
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
    provider.answers = [[200, { value: IDENTITY_TOKEN }]];
    const job = { DATABRICKS_HOST: gateway.host, DATABRICKS_AUTH_TYPE: 'github-oidc', DATABRICKS_CLIENT_ID: client_id };
    expect(await outcome({}, { ...github, ...job, DATABRICKS_TOKEN_AUDIENCE: given })).toBe('signed in');
    expect(provider.asked).toMatchObject([
      { pathname: '/id', 'api-version': '2', audience, authorization: 'Bearer SECRET-VALUE' },
    ]);
  });

  test('comes from Azure DevOps', async () => {
    provider.answers = [[200, { oidcToken: IDENTITY_TOKEN }]];
    const job = {
      SYSTEM_ACCESSTOKEN: 'SECRET-VALUE',
      SYSTEM_TEAMFOUNDATIONCOLLECTIONURI: `${secure}/acme/`,
      ...{ SYSTEM_TEAMPROJECTID: 'shop', SYSTEM_HOSTTYPE: 'build', SYSTEM_PLANID: 'p', SYSTEM_JOBID: 'j' },
    };
    expect(await outcome({ auth_type: 'azure-devops-oidc', client_id }, job)).toBe('signed in');
    const pathname = '/acme/shop/_apis/distributedtask/hubs/build/plans/p/jobs/j/oidctoken';
    expect(provider.asked).toMatchObject([{ method: 'POST', pathname, authorization: 'Bearer SECRET-VALUE' }]);
  });

  test.each([
    github,
    { DATABRICKS_OIDC_TOKEN: IDENTITY_TOKEN },
    { DATABRICKS_OIDC_TOKEN_FILEPATH: inFile(IDENTITY_TOKEN) },
  ])('is found with no type set: case %#', async (job) => {
    provider.answers = [[200, { value: IDENTITY_TOKEN }]];
    const variables = { DATABRICKS_HOST: gateway.host, DATABRICKS_CLIENT_ID: client_id, ...job };
    expect(await outcome(undefined, variables)).toBe('signed in');
  });

  test("is not tried beside a token, or for another workspace's variables", async () => {
    const job = { DATABRICKS_HOST: gateway.host, DATABRICKS_TOKEN: TOKEN, ...github };
    expect([await outcome(undefined, job), provider.asked]).toEqual(['signed in', []]);
    const foreign = {
      DATABRICKS_HOST: '127.0.0.1:1',
      DATABRICKS_TOKEN: undefined,
      DATABRICKS_OIDC_TOKEN: IDENTITY_TOKEN,
    };
    expect(await outcome(undefined, { ...foreign, DATABRICKS_CLIENT_ID: client_id }, { host: gateway.host })).toMatch(
      /No Databricks credentials/,
    );
    expect([provider.asked, gateway.oauth.grants]).toEqual([[], []]);
  });

  test.each([
    [{ auth_type: 'github-oidc' }, /id-token: write/],
    [{ auth_type: 'azure-devops-oidc' }, /System.AccessToken/],
    [{ auth_type: 'env-oidc' }, /no identity token in the variable DATABRICKS_OIDC_TOKEN/],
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

describe("an editor's metadata service", () => {
  const terminal = { DATABRICKS_HOST: gateway.host, DATABRICKS_METADATA_SERVICE_URL: `${plain}/SECRET-VALUE` };

  test.each(['metadata-service', undefined])('is asked once, and past the proxy, with the type %s', async (type) => {
    provider.answers = [[200, { access_token: TOKEN, expires_on: Date.now() / 1000 + 3600 }]];
    expect(await outcome(undefined, { ...terminal, DATABRICKS_AUTH_TYPE: type })).toBe('signed in');
    const headers = { 'x-databricks-host': `https://${gateway.host}`, 'x-databricks-metadata-version': '1' };
    expect(provider.asked).toMatchObject([{ pathname: '/SECRET-VALUE', ...headers }]);
    expect(new Set(proxy.seen)).toEqual(new Set([gateway.host]));
  });

  test('that refuses is quoted without its secret path, and one elsewhere is not asked', async () => {
    provider.answers = [
      [404, 'No session at /SECRET-VALUE'],
      [200, 'a-token-SECRET'],
    ];
    expect(await outcome(undefined, terminal)).toMatch(/HTTP 404: No session at \/….*open a new terminal/);
    expect(await outcome(undefined, terminal)).toContain('(HTTP 200)');
    const elsewhere = { DATABRICKS_METADATA_SERVICE_URL: 'http://127.0.0.2:1/SECRET-VALUE' };
    expect(await outcome(undefined, elsewhere)).toMatch(/must be an address on localhost/);
  });
});

test('a type that is not supported is named when nothing else signs in', async () => {
  const variables = { DATABRICKS_HOST: gateway.host, DATABRICKS_AUTH_TYPE: 'basic' };
  expect(await outcome(undefined, variables)).toContain('DATABRICKS_AUTH_TYPE=basic is not supported');
  expect(await outcome(undefined, { DATABRICKS_TOKEN: TOKEN })).toBe('signed in');
});

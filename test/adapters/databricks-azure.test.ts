// Signing in to a workspace on Azure.
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { scratch } from '../support/cli.ts';
import { installCli, printing } from '../support/stand-in-cli.ts';
import { TOKEN } from '../warehouses/harness/databricks-gateway.ts';
import { SERVICE_PRINCIPAL } from '../warehouses/harness/oauth-server.ts';
import { useProviders, WORKSPACES } from './identity-providers.ts';

const { gateway, provider, server, proxy, secure, plain, github, outcome } = await useProviders();
const host = WORKSPACES.azure;
const AZURE_DATABRICKS = '2ff814a6-3304-4ab8-85cb-cd0e6f879c1d';
const GRANTED: [number, object] = [200, { access_token: TOKEN, expires_in: 3599 }];
const TOKEN_REQUEST = {
  host: 'login.microsoftonline.com',
  pathname: '/acme/oauth2/v2.0/token',
  grant_type: 'client_credentials',
  client_id: 'robot',
  scope: `${AZURE_DATABRICKS}/.default`,
};
const ASSERTION = { client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer' };

beforeEach(() => {
  gateway.oauth.tenant = 'acme';
});

describe('`az login`', () => {
  const installAz = () => installCli('az', printing({ accessToken: TOKEN, expiresOn: '2999-01-01 10:00:00.000000' }));

  test('is enough, and az is asked once', async () => {
    const calls = installAz();
    expect(await outcome({ auth_type: 'azure-cli', azure_tenant_id: 'acme' })).toBe('signed in');
    expect(calls()).toEqual([`account get-access-token --resource=${AZURE_DATABRICKS} --output=json --tenant=acme`]);
  });

  test.each([{ host }, undefined])('is tried when only the host is known, with the profile %j', async (profile) => {
    const calls = installAz();
    expect([await outcome(profile, {}, { host }), calls().length]).toEqual(['signed in', 1]);
  });

  test('gives no token to a host outside Azure, and is not all that a failure speaks of', async () => {
    expect(await outcome(undefined, {}, { host })).toMatch(
      /^No Databricks cred.*DATABRICKS_TOKEN.*Tried azure-cli: .*PATH/,
    );
    const calls = installAz();
    expect(await outcome(undefined, {}, { host: gateway.host })).toMatch(/^No Databricks credentials/);
    expect(calls()).toEqual(['']);
  });
});

describe('an Entra ID principal', () => {
  const PRINCIPAL = { azure_client_id: 'robot', azure_client_secret: 'SECRET-VALUE' };
  const VARIABLES = { ARM_CLIENT_ID: 'robot', ARM_CLIENT_SECRET: 'SECRET-VALUE' };

  test.each([
    ['a profile', { host, ...PRINCIPAL }, {}, {}],
    ['variables', undefined, { ...VARIABLES, DATABRICKS_HOST: host }, {}],
    [
      'variables and a type',
      undefined,
      { ...VARIABLES, DATABRICKS_AUTH_TYPE: 'azure-client-secret' },
      { host: gateway.host },
    ],
    ['the config', undefined, { DATABRICKS_TOKEN: 'stale' }, { host, ...PRINCIPAL }],
    ["dbt's older names", undefined, {}, { host, client_id: 'robot', client_secret: 'SECRET-VALUE' }],
  ])("signs in from %s, in the workspace's tenant", async (_, profile, variables, settings) => {
    provider.answers = [GRANTED];
    expect(await outcome(profile, variables, settings)).toBe('signed in');
    expect(provider.asked).toMatchObject([{ ...TOKEN_REQUEST, client_secret: 'SECRET-VALUE' }]);
  });

  test.each([
    [{ host: WORKSPACES.china }, {}, { host: 'login.chinacloudapi.cn' }],
    [{ host }, { AZURE_AUTHORITY_HOST: `${secure}/` }, { host: new URL(secure).host }],
    [{ host, azure_tenant_id: 'other' }, {}, { pathname: '/other/oauth2/v2.0/token' }],
  ])('asks the authority and tenant that apply: case %#', async (profile, variables, request) => {
    provider.answers = [GRANTED];
    expect(await outcome({ ...PRINCIPAL, ...profile }, variables)).toBe('signed in');
    expect(provider.asked).toMatchObject([request]);
  });

  test('waits out a failure, and a line that drops in the middle of the answer', async () => {
    server.prependOnceListener('request', (request, response) => {
      response.end = () => response.write('{"access', () => setTimeout(() => request.socket.destroy(), 50));
    });
    provider.answers = [GRANTED, [503, {}], GRANTED];
    expect([await outcome(PRINCIPAL), provider.answers]).toEqual(['signed in', []]);
  });

  test('that is refused is told why, without its secret', async () => {
    provider.answers = [
      [401, { error: 'invalid_client', error_description: 'AADSTS7000222: SECRET-VALUE is expired.' }],
    ];
    expect(await outcome(PRINCIPAL)).toMatch(/HTTP 401: invalid_client: AADSTS7000222: … is expired/);
    provider.answers = [[400, 'Blocked: client_secret=a%7ESECRET-VALUE']];
    expect(await outcome({ ...PRINCIPAL, azure_client_secret: 'a~SECRET-VALUE' })).toContain('client_secret=…');
  });

  test("is not taken from another tool's variables outside Azure, nor from a secret of Databricks", async () => {
    expect(await outcome(undefined, { ...VARIABLES, DATABRICKS_HOST: gateway.host })).toMatch(
      /No Databricks credentials/,
    );
    const wrong = { host, ...SERVICE_PRINCIPAL, client_secret: 'dose-SECRET-VALUE' };
    expect(await outcome(undefined, {}, wrong)).toMatch(/Signing in to Databricks failed/);
    expect(provider.asked).toEqual([]);
  });

  test('names the setting that it lacks', async () => {
    expect(await outcome({ azure_client_secret: 'x' })).toMatch(/`azure_client_id`.*ARM_CLIENT_ID/);
    gateway.oauth.tenant = '';
    expect(await outcome(PRINCIPAL)).toMatch(/names no Azure tenant: HTTP 404.*ARM_TENANT_ID/);
  });

  test.each(['github-oidc-azure', undefined])('is vouched for by GitHub, with the type %s', async (type) => {
    // With no type, the workspace's own federation is tried first, and refuses.
    provider.answers = [...Array(type ? 1 : 2).fill([200, { value: 'identity' }]), GRANTED];
    const job = { ...github, DATABRICKS_HOST: host, DATABRICKS_AUTH_TYPE: type, ARM_CLIENT_ID: 'robot' };
    expect(await outcome(undefined, job)).toBe('signed in');
    expect(provider.asked.slice(-2)).toMatchObject([
      { audience: 'api://AzureADTokenExchange' },
      { ...TOKEN_REQUEST, ...ASSERTION, client_assertion: 'identity' },
    ]);
  });
});

describe('a managed identity', () => {
  const expires_on = String(Math.round(Date.now() / 1000) + 3600);

  test.each([
    [{ auth_type: 'azure-msi' }, {}, undefined],
    [{ host, azure_use_msi: true, azure_client_id: 'robot' }, {}, 'robot'],
    [undefined, { DATABRICKS_HOST: host, ARM_USE_MSI: 'true' }, undefined],
  ])('is asked for once, and past the proxy: case %#', async (profile, variables, client_id) => {
    provider.answers = [[200, { access_token: TOKEN, expires_on, resource: AZURE_DATABRICKS, token_type: 'Bearer' }]];
    expect(await outcome(profile, variables)).toBe('signed in');
    const request = { pathname: '/metadata/identity/oauth2/token/', metadata: 'true', resource: AZURE_DATABRICKS };
    expect([provider.asked, provider.asked[0].client_id]).toMatchObject([[request], client_id]);
    expect(proxy.seen).not.toContain(new URL(plain).host);
  });

  test('that the machine lacks is reported with its reason', async () => {
    provider.answers = [[400, { error: 'invalid_request', error_description: 'Identity not found' }]];
    expect(await outcome({ auth_type: 'azure-msi' })).toMatch(
      /managed identity \(invalid_request: Description: Identity not found\).*ARM_CLIENT_ID/,
    );
  });

  test("of a Kubernetes pod comes from the pod's file", async () => {
    provider.answers = [GRANTED];
    const file = join(scratch({ token: 'identity\n' }), 'token');
    const pod = { AZURE_FEDERATED_TOKEN_FILE: file, AZURE_CLIENT_ID: 'robot', AZURE_TENANT_ID: 'acme' };
    expect(await outcome({ auth_type: 'azure-msi' }, pod)).toBe('signed in');
    expect(provider.asked).toMatchObject([{ ...TOKEN_REQUEST, ...ASSERTION, client_assertion: 'identity' }]);
  });
});

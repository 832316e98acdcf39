// Signing in to a workspace on Google Cloud.
import { generateKeyPairSync } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../support/cli.ts';
import { TOKEN } from '../warehouses/harness/databricks-gateway.ts';
import { useProviders, WORKSPACES } from './identity-providers.ts';

const { gateway, provider, outcome } = await useProviders();
const host = WORKSPACES.google;
const ACCOUNT = 'audit@shop.iam.gserviceaccount.com';
const private_key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
  type: 'pkcs8',
  format: 'pem',
});
const KEY = JSON.stringify({ type: 'service_account', client_email: ACCOUNT, private_key });
const inFile = (content: string) => join(scratch({ 'key.json': content }), 'key.json');

/** As `gcloud auth application-default login` leaves it. */
const LOGIN = JSON.stringify({
  type: 'authorized_user',
  client_id: 'a',
  client_secret: 'b',
  refresh_token: 'SECRET-VALUE',
});
const OWN_TOKEN: [number, object] = [200, { access_token: 'own-SECRET-VALUE', expires_in: 3599 }];

test.each([
  [{ host, auth_type: 'google-credentials', google_credentials: inFile(KEY) }, {}],
  [{ host, google_credentials: KEY }, {}],
  [undefined, { DATABRICKS_HOST: host, GOOGLE_CREDENTIALS: KEY }],
])("a service account's key gets one token, for this workspace: case %#", async (profile, variables) => {
  provider.answers = [[200, { id_token: TOKEN }]];
  expect([await outcome(profile, variables), provider.asked.length]).toEqual(['signed in', 1]);
  const claims = JSON.parse(Buffer.from(provider.asked[0].assertion.split('.')[1], 'base64url').toString());
  expect(claims).toMatchObject({ iss: ACCOUNT, target_audience: `https://${host}` });
  expect(claims.scope).toBeFalsy();
});

test("gcloud's sign-in stands in for a service account", async () => {
  provider.answers = [OWN_TOKEN, [200, { token: TOKEN }]];
  const HOME = scratch({ '.config/gcloud/application_default_credentials.json': LOGIN });
  const variables = { HOME, DATABRICKS_HOST: host, DATABRICKS_GOOGLE_SERVICE_ACCOUNT: ACCOUNT };
  expect(await outcome(undefined, variables)).toBe('signed in');
  expect(provider.asked[1]).toMatchObject({
    pathname: `/v1/projects/-/serviceAccounts/${ACCOUNT}:generateIdToken`,
    authorization: 'Bearer own-SECRET-VALUE',
    audience: `https://${host}`,
    includeEmail: true,
  });
});

const BY_KEY = { host, auth_type: 'google-credentials' };
const BY_LOGIN = { host, auth_type: 'google-id', google_service_account: ACCOUNT };

test.each([
  [
    { ...BY_KEY, google_credentials: KEY },
    undefined,
    [[400, { error: 'invalid_grant', error_description: 'Invalid JWT Signature.' }]],
    /oauth2.googleapis.com.*invalid_grant: Invalid JWT Signature/,
  ],
  [{ ...BY_KEY, google_credentials: '{"private_key": SECRET-VALUE' }, undefined, [], /neither the JSON.*nor a file/],
  [BY_KEY, undefined, [], /`google_credentials`.*GOOGLE_CREDENTIALS/],
  [
    BY_LOGIN,
    LOGIN,
    [OWN_TOKEN, [403, { error: { message: 'Permission denied' } }]],
    /Permission denied.*Token Creator/,
  ],
  [BY_LOGIN, 'SECRET-VALUE', [], /gcloud auth application-default login/],
  [BY_LOGIN, '{"a": SECRET-VALUE', [], /not a key in JSON/],
  [BY_LOGIN, undefined, [], /Could not load the default credentials.*gcloud auth application-default login/],
])('a failure says why, and quotes no secret: case %#', async (profile, login, answers, message) => {
  provider.answers = answers;
  const said = await outcome(profile, { GOOGLE_APPLICATION_CREDENTIALS: login && inFile(login) });
  expect(said).toMatch(message);
  expect(said).not.toMatch(/SECRET|PRIVATE KEY/);
});

test("another tool's key is not used outside Google Cloud", async () => {
  expect(await outcome(undefined, { DATABRICKS_HOST: gateway.host, GOOGLE_CREDENTIALS: KEY })).toMatch(/No Databricks/);
  expect(provider.asked).toEqual([]);
});

// The way to Athena: roles, SSO, proxies and certificates, against stand-ins for Athena, STS and SSO on loopback.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { openDriver } from '../../src/adapters/registry.ts';
import { readDbtProject, readTargets } from '../../src/dbt/profiles.ts';
import { tempDir } from '../support/duck.ts';
import { PROXY_VARIABLES, startProxy } from '../support/proxy-server.ts';
import { makeCertificate } from '../warehouses/harness/engines.ts';
import { listen, shutDown } from '../warehouses/harness/loopback.ts';

const ROLE = 'arn:aws:iam::123456789012:role/audit';
const { certificate, key } = await makeCertificate(tempDir());

type Reply = (response: ServerResponse) => void;
const stsError =
  (status: number, code: string, message: string): Reply =>
  (response) =>
    response
      .writeHead(status)
      .end(`<ErrorResponse><Error><Code>${code}</Code><Message>${message}</Message></Error></ErrorResponse>`);

/** What STS or SSO does in place of giving credentials, a request each. */
let refusals: Reply[];
let assumed: Record<string, string>[];

// Athena lists one table, named after the key that signed the request.
const server = createServer({ key: readFileSync(key), cert: readFileSync(certificate) }, async (request, response) => {
  const body = await text(request);
  const signer = /Credential=(\w+)/.exec(request.headers.authorization ?? '')?.[1];
  if (request.headers['x-amz-target']) return response.end(JSON.stringify({ TableMetadataList: [{ Name: signer }] }));
  const refuse = refusals.shift();
  if (refuse) return refuse(response);
  const expiration = Date.now() + 3_600_000;
  if (request.url?.startsWith('/federation/')) {
    const roleCredentials = { accessKeyId: 'SSO', secretAccessKey: 'x', sessionToken: 'x', expiration };
    return response.end(JSON.stringify({ roleCredentials }));
  }
  assumed.push({ ...Object.fromEntries(new URLSearchParams(body)), signer });
  const keys = '<AccessKeyId>ROLE</AccessKeyId><SecretAccessKey>x</SecretAccessKey><SessionToken>x</SessionToken>';
  const credentials = `<Credentials>${keys}<Expiration>${new Date(expiration).toISOString()}</Expiration></Credentials>`;
  response.end(`<AssumeRoleResponse><AssumeRoleResult>${credentials}</AssumeRoleResult></AssumeRoleResponse>`);
});
const port = await listen(server);
const endpoint = `https://127.0.0.1:${port}`;
const proxy = await startProxy({ login: 'me:PROXY-SECRET' });
afterAll(() => Promise.all([shutDown(server), proxy.close()]));

const START_URL = 'https://127.0.0.1/start';
const PROFILES = `
[profile keys]
aws_access_key_id = KEYS
aws_secret_access_key = x
[profile role]
role_arn = ${ROLE}
source_profile = keys
[profile mfa]
role_arn = ${ROLE}
source_profile = keys
mfa_serial = arn:aws:iam::123456789012:mfa/me
[profile named]
role_arn = ${ROLE}
source_profile = missing
mfa_serial = arn:aws:iam::123456789012:mfa/me
role_session_name = ann
external_id = ours
duration_seconds = 7200
[profile beyond]
role_arn = ${ROLE}
source_profile = mfa
[profile inspected]
aws_access_key_id = KEYS
aws_secret_access_key = x
ca_bundle = ${certificate}
[profile sso]
sso_start_url = ${START_URL}
sso_region = eu-west-1
sso_account_id = 1
sso_role_name = read
`;

beforeEach(() => {
  [refusals, assumed, proxy.seen.length] = [[], [], 0];
  const home = tempDir();
  for (const name of [...Object.keys(process.env), ...PROXY_VARIABLES]) {
    const isKept = /^AWS_(EC2_METADATA_DISABLED|ACCESS_KEY_ID|SECRET_ACCESS_KEY|SDK_JS)/.test(name);
    if (!isKept && /^AWS_|proxy$/i.test(name)) vi.stubEnv(name, undefined);
  }
  const cache = join(home, '.aws', 'sso', 'cache');
  mkdirSync(cache, { recursive: true });
  writeFileSync(join(home, '.aws', 'config'), PROFILES);
  const token = JSON.stringify({ accessToken: 'SSO-SECRET', expiresAt: '2999-01-01T00:00:00Z' });
  writeFileSync(join(cache, `${createHash('sha1').update(START_URL).digest('hex')}.json`), token);
  vi.stubEnv('HOME', home);
  vi.stubEnv('AWS_ENDPOINT_URL', endpoint);
  vi.stubEnv('AWS_CA_BUNDLE', certificate);
});
afterEach(() => vi.unstubAllEnvs());

/** The key that Athena was asked with, or the failure. */
async function signIn(settings = {}) {
  const driver = await openDriver({ type: 'athena', region: 'eu-west-1', database: 'sales', endpoint, ...settings });
  const listing = driver.listTables({ signal: new AbortController().signal });
  const outcome = await listing.then(String, (error) => error);
  await driver.close();
  expect(inspect(outcome, { depth: 9 })).not.toContain('-SECRET');
  return outcome;
}
const failure = async (settings = {}) => (await signIn(settings)).message;

describe('a role', () => {
  test("of dbt's is copied and taken on", async () => {
    const folder = tempDir();
    const role = `assume_role_arn: '${ROLE}', assume_role_external_id: ours, assume_role_session_name: nightly, assume_role_duration_seconds: 900`;
    const output = `{ type: athena, schema: sales, region_name: eu-west-1, aws_profile_name: keys, ${role} }`;
    writeFileSync(join(folder, 'profiles.yml'), `shop:\n  outputs:\n    t: ${output}`);
    const { connection, notes } = (await readTargets(await readDbtProject(folder), folder))[0].translate();
    expect([await signIn({ ...connection, endpoint }), notes]).toEqual(['ROLE', []]);
    expect(assumed).toMatchObject([
      { signer: 'KEYS', RoleArn: ROLE, ExternalId: 'ours', RoleSessionName: 'nightly', DurationSeconds: '900' },
    ]);
  });

  test('with a duration that is no number is a wrong setting', async () => {
    const settings = { assume_role_arn: ROLE, assume_role_duration_seconds: '1h' };
    expect(await signIn(settings)).toMatchObject({ kind: 'input', message: expect.stringContaining('900 to 43200') });
  });

  test.each([{ profile: 'role' }, { assume_role_arn: ROLE }])('that is denied quotes STS: %j', async (settings) => {
    refusals = [stsError(403, 'AccessDenied', 'User: me is not authorized to perform: sts:AssumeRole')];
    const message = await failure(settings);
    expect(message).toMatch(/User: me is not authorized to perform: sts:AssumeRole.*trust policy/);
    expect(message).not.toContain('sso login');
  });

  test.each([
    ['ExpiredToken', 'The security token included in the request is expired', /has expired.*is expired/],
    ['ValidationError', 'DurationSeconds exceeds the MaxSessionDuration', /refused.*MaxSessionDuration/],
    ['SignatureDoesNotMatch', 'Should have been x-amz-security-token:SESSION-SECRET', /does not accept/],
  ])('that meets %s', async (code, message, expected) => {
    refusals = Array(2).fill(stsError(400, code, message));
    expect(await failure({ profile: 'role' })).toMatch(expected);
  });

  test('is asked for again when STS times out, drops the line, fails or throttles', async () => {
    const drop: Reply = (response) => response.destroy();
    refusals = [() => {}, drop, stsError(503, 'ServiceUnavailable', 'Later'), stsError(400, 'Throttling', 'Slow')];
    expect([await signIn({ profile: 'role' }), refusals]).toEqual(['ROLE', []]);
  });

  test('names STS when that cannot be reached', async () => {
    const closed = createServer();
    vi.stubEnv('AWS_ENDPOINT_URL', `https://127.0.0.1:${await listen(closed)}`);
    await shutDown(closed);
    expect(await failure({ profile: 'role' })).toMatch(/^Cannot reach .*STS.*refused the connection/);
  });
});

describe('a role that needs MFA', () => {
  /** As `aws` leaves it once a code was entered. */
  function keepSession(file: string, minutesLeft = 60) {
    const cache = join(process.env.HOME, '.aws', 'cli', 'cache');
    const Expiration = new Date(Date.now() + minutesLeft * 60_000).toISOString().replace(/\.\d+Z/, '+00:00');
    const Credentials = { AccessKeyId: 'MFA', SecretAccessKey: 'MFA-SECRET', SessionToken: 'x', Expiration };
    mkdirSync(cache, { recursive: true });
    writeFileSync(join(cache, `${file}.json`), JSON.stringify({ Credentials }));
  }
  // The files that versions 1.45.11 and 2.9.19 of the CLI wrote for these profiles.
  const FILES = { mfa: '56ee481f6d74dad6ef94e625238c863cbe5241fb', named: 'f5a92c898bfae1d0e11ce90a31207a0536627261' };

  test.each(Object.entries(FILES))('takes the session that `aws` keeps for %s', async (profile, file) => {
    keepSession(file);
    expect([await signIn({ profile }), assumed]).toEqual(['MFA', []]);
  });

  test.each([{ profile: 'beyond' }, { profile: 'mfa', assume_role_arn: ROLE }])('leads on to %j', async (settings) => {
    keepSession(FILES.mfa);
    expect([await signIn(settings), assumed]).toMatchObject(['ROLE', [{ signer: 'MFA' }]]);
  });

  test.each([
    ['mfa', 'mfa'],
    ['beyond', 'mfa'],
    ['named', 'named'],
  ])('says what to do when %s has no session, or one that has expired', async (profile, needy) => {
    keepSession(FILES.mfa, -1);
    expect(await failure({ profile })).toMatch(new RegExp(`multi-factor.*get-caller-identity --profile ${needy}`));
  });

  test('as the default profile gives way to keys in variables', async () => {
    writeFileSync(join(process.env.HOME, '.aws', 'config'), PROFILES.replace('[profile mfa]', '[default]'));
    keepSession(FILES.mfa);
    expect(await signIn()).toBe('test');
    vi.stubEnv('AWS_ACCESS_KEY_ID', undefined);
    expect(await signIn()).toBe('MFA');
  });
});

test('keys in variables come before AWS_PROFILE, and that before AWS_DEFAULT_PROFILE', async () => {
  vi.stubEnv('AWS_PROFILE', 'keys');
  vi.stubEnv('AWS_DEFAULT_PROFILE', 'role');
  expect(await signIn()).toBe('test');
  vi.stubEnv('AWS_ACCESS_KEY_ID', undefined);
  expect(await signIn()).toBe('KEYS');
  vi.stubEnv('AWS_PROFILE', undefined);
  expect(await signIn()).toBe('ROLE');
});

test('a key id without its secret does not hide AWS_DEFAULT_PROFILE', async () => {
  vi.stubEnv('AWS_DEFAULT_PROFILE', 'keys');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', undefined);
  expect(await signIn()).toBe('KEYS');
});

test("the connection's own keys come before the chain, and only as a pair", async () => {
  const keys = { access_key_id: 'OWN', secret_access_key: 'OWN-SECRET' };
  expect(await signIn({ ...keys, profile: 'keys' })).toBe('OWN');
  expect([await signIn({ ...keys, assume_role_arn: ROLE }), assumed]).toMatchObject(['ROLE', [{ signer: 'OWN' }]]);
  expect(await failure({ access_key_id: 'OWN' })).toMatch(/needs both/);
  refusals = Array(2).fill(stsError(400, 'ExpiredToken', 'expired'));
  expect(await failure({ ...keys, assume_role_arn: ROLE })).toMatch(/has expired.*Renew the keys/);
});

test("two keys are not taken for one account, in which one side would read the other's table", async () => {
  const serverOf = async (access_key_id?: string) =>
    (await openDriver({ type: 'athena', database: 'sales', access_key_id })).server;
  const servers = await Promise.all(['FIRST', 'FIRST', 'SECOND', undefined].map(serverOf));
  expect(servers.map((server) => servers.indexOf(server))).toEqual([0, 0, 2, 3]);
  expect(servers.join()).not.toContain('FIRST');
});

test("SSO's refusal is quoted, and its dropped line is tried again", async () => {
  const forbid: Reply = (response) =>
    response.writeHead(403, { 'x-amzn-errortype': 'ForbiddenException' }).end('{"message":"No access"}');
  refusals = [(response) => response.destroy(), forbid];
  expect(await failure({ profile: 'sso' })).toMatch(/refused.*ForbiddenException.*No access/);
});

describe('a proxy', () => {
  test.each([
    ['Athena', {}, 'test', 1],
    ["a profile's role", { profile: 'role' }, 'ROLE', 2],
    ["dbt's role", { assume_role_arn: ROLE }, 'ROLE', 2],
    ['SSO', { profile: 'sso' }, 'SSO', 2],
  ])('carries the calls for %s', async (_, settings, signer, tunnels) => {
    vi.stubEnv('HTTPS_PROXY', proxy.url);
    // So that each call needs a tunnel of its own.
    server.prependOnceListener('request', (_request, response) => response.setHeader('Connection', 'close'));
    expect(await signIn(settings)).toBe(signer);
    expect(proxy.seen).toEqual(Array(tunnels).fill(`127.0.0.1:${port}`));
  });

  test.each(['127.0.0.1', '10.0.0.0/8, 127.0.0.0/24'])('is passed over under NO_PROXY=%s', async (exempt) => {
    vi.stubEnv('HTTPS_PROXY', proxy.url);
    vi.stubEnv('NO_PROXY', exempt);
    expect([await signIn(), proxy.seen]).toEqual(['test', []]);
  });

  test.each([{}, { profile: 'role' }, { profile: 'sso' }])('that refuses is named: %j', async (settings) => {
    vi.stubEnv('HTTPS_PROXY', `http://me:WRONG-SECRET@${proxy.address}`);
    expect(await failure(settings)).toMatch(new RegExp(`proxy ${proxy.address} .*407`));
  });

  test('of an unknown kind is refused without its password', async () => {
    vi.stubEnv('HTTPS_PROXY', `gopher://me:PROXY-SECRET@${proxy.address}`);
    expect(await signIn()).toMatchObject({ kind: 'input', message: expect.stringContaining('HTTPS_PROXY') });
  });

  test('does not stand in the way of checking the certificate', async () => {
    vi.stubEnv('HTTPS_PROXY', proxy.url);
    expect(await failure({ endpoint: `https://localhost:${port}` })).toMatch(/not trusted.*ALTNAME/);
    vi.stubEnv('AWS_CA_BUNDLE', undefined);
    expect(await failure()).toMatch(/not trusted.*AWS_CA_BUNDLE/);
  });
});

test('a bundle that cannot be read is named', async () => {
  vi.stubEnv('AWS_CA_BUNDLE', join(tempDir(), 'none.pem'));
  expect(await signIn()).toMatchObject({ kind: 'input', message: expect.stringMatching(/AWS_CA_BUNDLE.*none\.pem/) });
});

test("the profile's ca_bundle is trusted", async () => {
  vi.stubEnv('AWS_CA_BUNDLE', undefined);
  expect(await signIn({ profile: 'inspected' })).toBe('KEYS');
  expect(await failure({ profile: 'keys' })).toMatch(/not trusted/);
});

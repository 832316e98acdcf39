import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { proxyFor } from '../../src/adapters/remote/proxy.ts';
import { startProxy } from '../support/proxy-server.ts';
import { SERVICE_PRINCIPAL } from '../warehouses/harness/oauth-server.ts';
import { setVariables, useGateway } from './databricks-support.ts';

const { gateway, tls, outcome } = await useGateway();
const proxy = await startProxy({ login: 'me:SECRET-VALUE@%' });
const HTTPS_PROXY = `http://me:SECRET-VALUE%40%@${proxy.address}`;
afterAll(() => proxy.close());
beforeEach(() => void proxy.seen.splice(0));

const WAYS = [
  ['a token', {}],
  ['a service principal', { token: undefined, ...SERVICE_PRINCIPAL }],
] as const;

describe.each(WAYS)('with %s', (_, settings) => {
  test('calls go through the proxy, and still trust ca_file', async () => {
    setVariables({ HTTPS_PROXY });
    expect(await outcome(settings)).toBe('signed in');
    expect(proxy.seen).toContain(gateway.host);
  });

  test("the workspace's certificate is still checked", async () => {
    setVariables({ HTTPS_PROXY });
    expect(await outcome({ ...settings, ca_file: undefined })).toMatch(/through the proxy.*not trusted/);
  });

  test("the proxy's refusal is not taken for the workspace's, and nothing goes around it", async () => {
    setVariables({ HTTPS_PROXY: `http://me:wrong-SECRET-VALUE@${proxy.address}` });
    expect(await outcome(settings)).toMatch(
      new RegExp(`through the proxy at ${proxy.address}: .*HTTP 407.*HTTPS_PROXY`),
    );
    expect([gateway.calls, gateway.oauth.grants]).toEqual([[], []]);
  });
});

test('NO_PROXY is obeyed', async () => {
  setVariables({ HTTPS_PROXY, NO_PROXY: '127.0.0.1' });
  expect(await outcome()).toBe('signed in');
  expect(proxy.seen).toEqual([]);
});

test.each(['10.0.0.0/8', '127.0.1.0/24', '127.0.0.0/99', '1.2/8'])(
  'NO_PROXY=%s does not cover 127.0.0.1',
  (NO_PROXY) => {
    setVariables({ HTTPS_PROXY, NO_PROXY });
    expect(proxyFor('https://127.0.0.1')?.host).toBe(proxy.address);
  },
);

test.each(['REQUESTS_CA_BUNDLE', 'SSL_CERT_FILE'])(
  '%s is trusted, and is no fault if its file is gone',
  async (name) => {
    setVariables({ HTTPS_PROXY, [name]: tls.certificate });
    expect(await outcome({ ca_file: undefined })).toBe('signed in');
    setVariables({ [name]: `${tls.certificate}.gone` });
    expect(await outcome()).toBe('signed in');
  },
);

test.each([
  [{ HTTPS_PROXY: 'proxy:3128' }, 'http://proxy:3128/'],
  [{ all_proxy: 'me:word@proxy:3128' }, 'http://me:word@proxy:3128/'],
  [{ HTTPS_PROXY: 'https://proxy:3128' }, 'https://proxy:3128/'],
  [{ HTTP_PROXY: 'proxy:3128' }, undefined],
  [{ HTTPS_PROXY: 'proxy:3128', NO_PROXY: 'localhost, example.test' }, undefined],
  [{ HTTPS_PROXY: 'proxy:3128', NO_PROXY: 'ample.test' }, 'http://proxy:3128/'],
])("%j is read as Python's tools read it", (variables, expected) => {
  setVariables(variables);
  expect(proxyFor('https://a.cloud.example.test')?.href).toBe(expected);
});

test.each(['ftp://me:SECRET-VALUE@proxy', 'http://me:SECRET-VALUE@', 'http://me:12#SECRET-VALUE@proxy'])(
  'a proxy of %s is refused without being quoted',
  (value) => {
    setVariables({ HTTPS_PROXY: value });
    expect(() => proxyFor('https://example.test')).toThrow(/^The proxy variable (?!.*SECRET)/);
  },
);

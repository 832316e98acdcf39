// A workspace on each cloud, and stand-ins for those who vouch for its users. All are on loopback: a proxy there knows their names.
import { readFileSync } from 'node:fs';
import { createServer as createPlainServer } from 'node:http';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { afterAll, beforeEach } from 'vitest';
import { scratch } from '../support/cli.ts';
import { startProxy } from '../support/proxy-server.ts';
import { listen, shutDown } from '../warehouses/harness/loopback.ts';
import { setVariables, useGateway } from './databricks-support.ts';

export const WORKSPACES = {
  azure: 'adb-1.2.azuredatabricks.net',
  china: 'adb-1.2.databricks.azure.cn',
  google: '1.2.gcp.databricks.com',
};
const PROVIDERS = [
  'login.microsoftonline.com',
  'login.chinacloudapi.cn',
  'oauth2.googleapis.com',
  'iamcredentials.googleapis.com',
];

export async function useProviders() {
  const { gateway, tls, outcome: withSettings } = await useGateway([...Object.values(WORKSPACES), ...PROVIDERS]);
  /** The coming answers, and what was asked. */
  const provider = { answers: [] as [number, object | string][], asked: [] as Record<string, string>[] };

  async function answer(request, response) {
    const { pathname, searchParams } = new URL(request.url, 'https://provider');
    const body = await text(request);
    const fields = body.startsWith('{') ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
    provider.asked.push({
      ...request.headers,
      method: request.method,
      pathname,
      ...Object.fromEntries(searchParams),
      ...fields,
    });
    const [status, value] = provider.answers.shift() ?? [400, {}];
    response
      .writeHead(status, { 'Content-Type': 'application/json' })
      .end(typeof value === 'string' ? value : JSON.stringify(value));
  }

  const server = createServer({ key: readFileSync(tls.key), cert: readFileSync(tls.certificate) }, answer);
  const plainServer = createPlainServer(answer);
  const [port, plainPort] = await Promise.all([listen(server), listen(plainServer)]);
  const hosts = [
    ...PROVIDERS.map((name) => [name, port]),
    ...Object.values(WORKSPACES).map((name) => [name, Number(gateway.host.split(':')[1])]),
  ];
  const proxy = await startProxy({ hosts: Object.fromEntries(hosts) });
  const plain = `http://127.0.0.1:${plainPort}`;
  afterAll(() => Promise.all([shutDown(server), shutDown(plainServer), proxy.close()]));
  beforeEach(() => {
    Object.assign(provider, { answers: [], asked: [] });
    proxy.seen.length = 0;
    setVariables({
      HTTPS_PROXY: proxy.url,
      HTTP_PROXY: proxy.url,
      // No real CLI is run, and no real metadata service is asked.
      PATH: scratch(),
      AZURE_POD_IDENTITY_AUTHORITY_HOST: plain,
      METADATA_SERVER_DETECTION: 'none',
      GCE_METADATA_HOST: plain,
    });
  });

  /** With these keys in the default profile. `undefined` is for a machine that has none. */
  function outcome(profile: object | undefined, variables = {}, settings = {}) {
    const lines = Object.entries({ host: gateway.host, ...profile }).map((pair) => pair.join(' = '));
    const files = profile ? { '.databrickscfg': `[DEFAULT]\n${lines.join('\n')}` } : {};
    setVariables({ HOME: scratch(files), ...variables });
    return withSettings({ host: undefined, token: undefined, ...settings });
  }

  const secure = `https://127.0.0.1:${port}`;
  const github = {
    ACTIONS_ID_TOKEN_REQUEST_URL: `${secure}/id?api-version=2`,
    ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'SECRET-VALUE',
  };
  return { gateway, provider, server, proxy, secure, plain, github, outcome };
}

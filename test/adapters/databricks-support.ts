import { inspect } from 'node:util';
import { afterAll, afterEach, beforeEach, expect, vi } from 'vitest';
import { openDriver } from '../../src/adapters/registry.ts';
import { IDENTITY_VARIABLES } from '../support/cli.ts';
import { tempDir } from '../support/duck.ts';
import { PROXY_VARIABLES } from '../support/proxy-server.ts';
import { HTTP_PATH, startDatabricksGateway, TOKEN } from '../warehouses/harness/databricks-gateway.ts';
import { makeCertificate } from '../warehouses/harness/engines.ts';

export function setVariables(variables: Record<string, string | undefined>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

/** A gateway with no Spark behind it, on a machine with an empty home folder and no Databricks or proxy variables. */
export async function useGateway(furtherNames: string[] = []) {
  const tls = await makeCertificate(tempDir(), furtherNames);
  const gateway = await startDatabricksGateway(tls);
  afterAll(() => gateway.close());
  beforeEach(() => {
    const own = Object.keys(process.env).filter((name) => IDENTITY_VARIABLES.test(name));
    for (const name of [...own, ...PROXY_VARIABLES]) vi.stubEnv(name, undefined);
    vi.stubEnv('HOME', tempDir());
  });
  afterEach(async () => {
    vi.unstubAllEnvs();
    await gateway.reset();
  });

  async function failure(settings = {}) {
    const connection = {
      host: gateway.host,
      http_path: HTTP_PATH,
      token: TOKEN,
      ca_file: tls.certificate,
      ...settings,
    };
    const driver = await openDriver({ type: 'databricks', schema: 'sales', ...connection });
    const error = await driver.listTables({ signal: new AbortController().signal }).catch((thrown) => thrown);
    await driver.close();
    expect(driver.label + inspect(error, { depth: 9 })).not.toMatch(/SECRET-VALUE|not-a-secret/);
    return error;
  }

  /** "signed in" once the warehouse has taken the credentials, else why not. */
  async function outcome(settings = {}) {
    gateway.faults.inject({ status: 200, message: 'signed in' });
    const { message } = await failure(settings);
    return message.includes('session: signed in') ? 'signed in' : message;
  }

  return { gateway, tls, failure, outcome };
}

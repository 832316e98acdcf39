import { Problem } from '../../model/errors.ts';
import { Agent } from '../remote/agent.ts';
import type { Peer } from '../remote/network.ts';
import { proxyFor } from '../remote/proxy.ts';
import { caFileOf, TRUST_CA_FILE } from '../remote/settings.ts';
import { Setback } from '../remote/waiting.ts';
import { findCredentials } from './credentials.ts';
import { explainCall } from './errors.ts';
import type { DatabricksConnection } from './settings.ts';
import { createSignIn } from './sign-in.ts';
import { reasonOf, VendorClient } from './transport.ts';
import { findWorkspace, warehousePath } from './workspace.ts';

export type VendorSession = Awaited<ReturnType<VendorClient['openSession']>>;

export type Client = {
  /** Runs one vendor call, turning its failure into a problem, a setback or a lost session. */
  call<T>(request: () => Promise<T>): Promise<T>;
  signIn(): Promise<unknown>;
  readonly signsInByBrowser: boolean;
  openSession(): Promise<VendorSession>;
  close(): Promise<void>;
};

/** Ends a statement that nobody is left to cancel, as after `kill -9`. */
const STATEMENT_TIMEOUT = String(4 * 3600);

// An administrator can change the defaults. A SQL warehouse and a cluster know them by different names.
const WAREHOUSE_PARAMETERS = { TIMEZONE: 'UTC', ANSI_MODE: 'true', USE_CACHED_RESULT: 'false', STATEMENT_TIMEOUT };
const CLUSTER_PARAMETERS = { 'spark.sql.session.timeZone': 'UTC', 'spark.sql.ansi.enabled': 'true' };

/** Checks the settings and prepares the vendor's client. Nothing is contacted yet. */
export async function createClient(connection: DatabricksConnection): Promise<Client> {
  const workspace = await findWorkspace(connection);
  const { url } = workspace;
  const path = await warehousePath(connection, workspace);
  const candidates = await findCredentials(connection, workspace);
  const proxy = proxyFor(url);
  const agent = new Agent(caFileOf(connection));
  const vendor = new VendorClient(agent);
  const signIn = createSignIn(url, candidates, vendor, agent);
  await vendor.connect({
    host: url.hostname,
    port: Number(url.port || 443),
    path,
    authType: 'custom',
    provider: signIn,
    userAgentEntry: 'driftscope',
    telemetryEnabled: false,
    preserveBigNumericPrecision: true,
    socketTimeout: 120_000,
  });
  const peer: Peer = {
    name: `Databricks at ${url.host}${proxy ? ` through the proxy at ${proxy.host}` : ''}`,
    settings: proxy ? '`host`, HTTPS_PROXY and NO_PROXY' : '`host`',
    trust: TRUST_CA_FILE,
    answered: false,
  };

  async function call<T>(request: () => Promise<T>): Promise<T> {
    try {
      return await request();
    } catch (error) {
      if (error instanceof Problem) throw error.reworded(signIn.withoutSecrets);
      const problem = explainCall(error, signIn.withoutSecrets(await reasonOf(error)), peer, signIn.auth());
      if (problem instanceof Setback && problem.reason === 'signing in') signIn.rejected();
      throw problem;
    }
  }

  return {
    call,
    signIn: () => call(signIn.authenticate),
    signsInByBrowser: signIn.auth() === 'browser',
    async openSession() {
      const configuration = path.includes('protocolv1/') ? CLUSTER_PARAMETERS : WAREHOUSE_PARAMETERS;
      const namespace = { initialCatalog: connection.catalog, initialSchema: connection.schema };
      const session = await call(() => vendor.openSession({ ...namespace, configuration }));
      peer.answered = true;
      return session;
    },
    close: async () => agent.destroy(),
  };
}

import { Athena } from '@aws-sdk/client-athena';
import { Agent, throughProxy } from '../remote/agent.ts';
import type { Peer } from '../remote/network.ts';
import { Setback, untilAborted } from '../remote/waiting.ts';
import { badEndpoint, explainCall } from './call-errors.ts';
import { authorityOf, clientOptions, credentialsFor } from './credentials.ts';
import type { AthenaConnection } from './settings.ts';
import { explainSignIn, TRUST } from './sign-in-errors.ts';

// The SDK would print this notice over the explorer.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

const REQUEST_TIMEOUT_MS = 60_000;

/** The Athena client, with failures turned into problems and setbacks. */
export class AthenaApi {
  readonly connection: AthenaConnection;
  #client: Athena | undefined;
  #agent: Agent | undefined;
  #answered = false;

  constructor(connection: AthenaConnection) {
    this.connection = connection;
  }

  async #prepared(): Promise<Athena> {
    const { region, profile, endpoint } = this.connection;
    if (endpoint && !URL.canParse(endpoint)) throw badEndpoint();
    const authority = await authorityOf(this.connection);
    this.#agent ??= new Agent(authority);
    this.#client ??= new Athena({
      ...clientOptions(this.#agent, REQUEST_TIMEOUT_MS),
      credentials: credentialsFor(this.connection, this.#agent),
      region,
      profile,
      endpoint,
      customUserAgent: 'driftscope',
    });
    return this.#client;
  }

  /** Sends one request. On abort it stops waiting, but a request that has been sent is not taken back. */
  async call<T>(signal: AbortSignal, request: (client: Athena) => Promise<T>): Promise<T> {
    const client = await untilAborted(this.#signIn(), signal);
    try {
      const answer = await untilAborted(request(client), signal);
      this.#answered = true;
      return answer;
    } catch (error) {
      signal.throwIfAborted();
      const problem = explainCall(error, this.connection, await this.#peer(client));
      if (problem instanceof Setback && problem.reason === 'signing in') this.#client = undefined;
      throw problem;
    }
  }

  async #signIn(): Promise<Athena> {
    try {
      const client = this.#client ?? (await this.#prepared());
      await client.config.region();
      await client.config.credentials();
      return client;
    } catch (error) {
      this.#client = undefined;
      throw explainSignIn(error, this.connection, throughProxy('https://sts.amazonaws.com'));
    }
  }

  async #peer(client: Athena): Promise<Peer> {
    const { endpoint } = this.connection;
    const region = await client.config.region();
    const route = throughProxy(endpoint || `https://athena.${region}.amazonaws.com`);
    return {
      name: `Athena ${endpoint ? `at ${endpoint}` : `in ${region}`}${route}`,
      settings: endpoint ? '`endpoint`' : '`region`',
      trust: TRUST,
      answered: this.#answered,
    };
  }

  close(): void {
    this.#client?.destroy();
    this.#agent?.destroy();
  }
}

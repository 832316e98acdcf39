import { Athena } from '@aws-sdk/client-athena';
import type { Peer } from '../remote/network.ts';
import { Setback, untilAborted } from '../remote/waiting.ts';
import { explainCall, explainSignIn } from './call-errors.ts';
import type { AthenaConnection } from './settings.ts';

// The SDK would print this notice over the explorer.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

const silent = () => {};

/** The Athena client, with failures turned into problems and setbacks. */
export class AthenaApi {
  readonly connection: AthenaConnection;
  #client: Athena | undefined;
  #answered = false;

  constructor(connection: AthenaConnection) {
    this.connection = connection;
  }

  #create(): Athena {
    const { region, profile, endpoint } = this.connection;
    // Lets a new client see credentials that were renewed on disk meanwhile.
    const credentialOptions = { ignoreCache: true };
    return new Athena({
      ...credentialOptions,
      region,
      profile,
      endpoint,
      customUserAgent: 'driftscope',
      logger: { debug: silent, info: silent, warn: silent, error: silent },
      // Its own retries give up too soon to outlast a full queue, and cannot say why they are waiting.
      maxAttempts: 1,
      requestHandler: { connectionTimeout: 10_000, requestTimeout: 60_000, throwOnRequestTimeout: true },
    });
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
      this.#client ??= this.#create();
      const client = this.#client;
      await client.config.region();
      await client.config.credentials();
      return client;
    } catch (error) {
      this.#client = undefined;
      throw explainSignIn(error, this.connection);
    }
  }

  async #peer(client: Athena): Promise<Peer> {
    const { endpoint } = this.connection;
    return {
      name: endpoint ? `Athena at ${endpoint}` : `Athena in ${await client.config.region()}`,
      settings: endpoint ? '`endpoint`' : '`region`',
      trust: 'Point NODE_EXTRA_CA_CERTS at the PEM file of your certificate authority.',
      answered: this.#answered,
    };
  }

  close(): void {
    this.#client?.destroy();
  }
}

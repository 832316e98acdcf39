import { type QueryResult, Trino } from 'trino-client';
import { Agent, throughProxy } from '../remote/agent.ts';
import type { Peer } from '../remote/network.ts';
import { caFileOf, TRUST_CA_FILE } from '../remote/settings.ts';
import { explainRequest, notTrino } from './request-errors.ts';
import type { TrinoConnection } from './settings.ts';
import { resolveSignIn, type SignIn } from './sign-in.ts';

/** The server answers a poll within a second or two, whatever the query does. */
const REQUEST_TIMEOUT_MS = 60_000;

/** The client's own iterator cannot be aborted, sent through a proxy or told to try again, so its requests are used. */
type Requester = { request(config: object): Promise<unknown> };

/** One step of Trino's protocol. There is a `nextUri` until the query is over. */
export type Answer = QueryResult;

function isAnswer(body: unknown): body is Answer {
  const { id, stats, data } = (body ?? {}) as Partial<Answer>;
  return typeof id === 'string' && stats !== undefined && Array.isArray(data ?? []);
}

/** The Trino client, with failures turned into problems and setbacks. */
export class TrinoApi {
  readonly #signIn: SignIn;
  readonly #agent: Agent;
  readonly #client: Requester;
  readonly #peer: Peer;

  constructor(connection: TrinoConnection) {
    const { user = '', catalog, schema } = connection;
    this.#signIn = resolveSignIn(connection);
    const { origin, authorization = '' } = this.#signIn;
    this.#peer = {
      name: `Trino at ${new URL(origin).host}${throughProxy(origin)}`,
      settings: '`host` and `port`',
      trust: TRUST_CA_FILE,
      answered: false,
    };
    this.#agent = new Agent(caFileOf(connection));
    const trino = Trino.create({
      server: origin,
      source: 'driftscope',
      catalog: catalog.toLowerCase(),
      schema: schema.toLowerCase(),
      // The client leaves out a header that is empty, and would otherwise send the login name as the user.
      extraHeaders: {
        Authorization: authorization,
        'X-Trino-User': user,
        'X-Trino-Time-Zone': 'UTC',
        'X-Trino-Client-Capabilities': 'PARAMETRIC_DATETIME',
        'Content-Type': 'text/plain; charset=utf-8',
      },
    });
    this.#client = (trino as unknown as { client: Requester }).client;
  }

  start(sql: string, signal: AbortSignal): Promise<Answer> {
    return this.#ask({ method: 'POST', url: '/v1/statement', data: sql }, signal);
  }

  /** Asking again after a lost reply gives the same rows. */
  next(nextUri: string, signal: AbortSignal): Promise<Answer> {
    return this.#ask({ method: 'GET', url: this.#ours(nextUri) }, signal);
  }

  async cancel(nextUri: string, signal: AbortSignal): Promise<void> {
    const isGone = (status: number) => status < 300 || status === 404 || status === 410;
    await this.#send({ method: 'DELETE', url: this.#ours(nextUri), validateStatus: isGone }, signal);
  }

  /** Behind a load balancer the server may name another host, or plain HTTP. The secret goes to neither. */
  #ours(uri: string): string {
    if (!URL.canParse(uri)) throw notTrino(this.#peer);
    const { pathname, search } = new URL(uri);
    return this.#signIn.origin + pathname + search;
  }

  async #ask(request: object, signal: AbortSignal): Promise<Answer> {
    const body = await this.#send(request, signal);
    if (!isAnswer(body)) throw notTrino(this.#peer);
    this.#peer.answered = true;
    return body;
  }

  async #send(request: object, signal: AbortSignal): Promise<unknown> {
    // Axios would send HTTPS requests to a proxy in the clear, and follow a redirect anywhere.
    const route = { proxy: false, maxRedirects: 0, httpAgent: this.#agent, httpsAgent: this.#agent };
    try {
      return await this.#client.request({ ...request, ...route, signal, timeout: REQUEST_TIMEOUT_MS });
    } catch (error) {
      signal.throwIfAborted();
      throw explainRequest(error, this.#signIn, this.#peer);
    }
  }

  close(): void {
    this.#agent.destroy();
  }
}

// What the vendor's HTTP layer leaves to us: going through a proxy, and a failure's own reason.
import { DBSQLClient } from '@databricks/sql';
import type { Agent } from '../remote/agent.ts';
import { fieldsOf } from '../remote/json.ts';

type Response = { readonly headers: { get(name: string): string | null }; text(): Promise<string> };

const REASON_HEADERS = [
  'x-thriftserver-error-message',
  'x-databricks-error-or-redirect-message',
  'x-databricks-reason-phrase',
];

/** Thrift calls and sign-in share the one agent. */
export class VendorClient extends DBSQLClient {
  readonly #agent: Agent;

  constructor(agent: Agent) {
    // The default logger prints to standard output and takes over uncaught exceptions.
    super({ logger: { log() {} } });
    this.#agent = agent;
    // Every failure also rejects the call that met it.
    this.on('error', () => {});
  }

  override async getConnectionProvider() {
    const provider = await super.getConnectionProvider();
    provider.getAgent = async () => this.#agent;
    // Its own retries cannot be aborted, leave out the calls that meet a cold warehouse, and lose the reason.
    provider.getRetryPolicy = async () => ({
      shouldRetry: async () => ({ shouldRetry: false }),
      invokeWithRetry: (request) => request(),
    });
    return provider;
  }
}

export function reasonInHeaders(header: (name: string) => string | null | undefined): string {
  return [...new Set(REASON_HEADERS.flatMap((name) => header(name) || []))].join('; ');
}

/** From JSON, a page or plain text. */
export function reasonInBody(body: string): string {
  const text = body.trim();
  if (text.startsWith('<')) return /<title>(.*?)<\/title>/is.exec(text)?.[1] ?? '';
  return String(fieldsOf(text).message ?? text);
}

/** What the service said of a request that failed with an HTTP status. Empty if it said nothing. */
export async function reasonOf(error: unknown): Promise<string> {
  const {
    response,
    statusCode,
    message = '',
  } = error as { response?: Response; statusCode?: number; message?: string };
  if (statusCode === undefined) return '';
  // Sign-in has read its own.
  if (!response) return message;
  const inHeaders = reasonInHeaders((name) => response.headers.get(name));
  if (inHeaders) return inHeaders;
  return reasonInBody(await response.text().catch(() => ''));
}

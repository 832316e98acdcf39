import type { QueryContext, QueryResult } from '../../engine/driver.ts';
import { isProblem, Problem } from '../../model/errors.ts';
import { cleanUp, outlast, untilAborted, waitFor } from '../remote/waiting.ts';
import { type Client, createClient, type VendorSession } from './client.ts';
import { SessionLost } from './errors.ts';
import type { DatabricksConnection } from './settings.ts';
import { type OpenSession, runStatement } from './statement.ts';

const SIGN_IN_WITHIN_MS = 300_000;

/** A session that statements share. Once retired it takes no more, and closes when the last has left. */
class Session {
  retired = false;
  readonly #client: Client;
  readonly #closing = new AbortController();
  readonly #created: Promise<OpenSession>;
  readonly #opened: Promise<OpenSession>;
  #vendor: VendorSession | undefined;
  #ready = false;
  #users = 0;

  constructor(client: Client) {
    this.#client = client;
    this.#created = this.#create();
    this.#opened = this.#open();
  }

  async #create(): Promise<OpenSession> {
    this.#vendor = await this.#client.openSession();
    const retire = () => {
      this.retired = true;
    };
    return { client: this.#client, vendor: this.#vendor, retire };
  }

  async #open(): Promise<OpenSession> {
    const { signal } = this.#closing;
    try {
      const session = await this.#created;
      // A cold warehouse opens sessions before it can run anything, and a session parameter can be ignored
      // without a word. This statement settles both.
      await runStatement(session, "SET TIME ZONE 'UTC'", { signal });
      this.#ready = true;
      return session;
    } catch (error) {
      this.retired = true;
      if (signal.aborted) await this.close();
      if (!isProblem(error, 'query', 'too_wide')) throw error;
      throw new Problem(
        'connection',
        `Databricks refused a session: ${error.message} Check \`catalog\` and \`schema\`.`,
      );
    }
  }

  async run(sql: string, context: QueryContext): Promise<QueryResult> {
    this.#users++;
    // A table's schema is the same in any time zone, so asking for it need not wait. Closing the session would end it.
    const early =
      !this.#ready && sql.startsWith('DESCRIBE TABLE')
        ? this.#created.then((session) => runStatement(session, sql, { signal: context.signal }))
        : undefined;
    early?.catch(() => {});
    try {
      const session = await waitFor(this.#opened, 'starting', context);
      return await (early ?? runStatement(session, sql, context));
    } catch (error) {
      if (!(error instanceof SessionLost)) throw error;
      this.retired = true;
      throw error.setback;
    } finally {
      this.#users--;
      if (this.#users === 0 && (this.retired || !this.#ready)) await this.close();
    }
  }

  async close(): Promise<void> {
    this.retired = true;
    this.#closing.abort();
    const vendor = this.#vendor;
    this.#vendor = undefined;
    if (vendor) await cleanUp(() => this.#client.call(() => vendor.close()));
  }
}

/** Runs statements on one warehouse, signing in, waiting for it to start and replacing sessions as need be. */
export class Sessions {
  readonly #connection: DatabricksConnection;
  #client: Promise<Client> | undefined;
  #current: Session | undefined;

  constructor(connection: DatabricksConnection) {
    this.#connection = connection;
  }

  async run(sql: string, context: QueryContext): Promise<QueryResult> {
    this.#client ??= createClient(this.#connection);
    const client = await this.#client.catch((error: unknown) => {
      this.#client = undefined;
      throw error;
    });
    return outlast(context, async () => {
      await signIn(client, context);
      if (!this.#current || this.#current.retired) this.#current = new Session(client);
      return this.#current.run(sql, context);
    });
  }

  async close(): Promise<void> {
    await this.#current?.close();
    await this.#client?.then(
      (client) => client.close(),
      () => {},
    );
  }
}

async function signIn(client: Client, context: QueryContext): Promise<void> {
  const limit = AbortSignal.timeout(SIGN_IN_WITHIN_MS);
  const reason = client.signsInByBrowser ? 'waiting for sign-in in your browser' : 'signing in';
  await waitFor(untilAborted(client.signIn(), limit), reason, context).catch((error: unknown) => {
    if (!limit.aborted) throw error;
    throw new Problem(
      'connection',
      'Nobody signed in to Databricks within 5 minutes. Where there is no browser, use a token.',
    );
  });
}

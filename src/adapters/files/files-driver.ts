import { rmSync } from 'node:fs';
import { join } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import type {
  Driver,
  QueryContext,
  QueryResult,
  SendStatement,
  StagingFile,
  TableSource,
} from '../../engine/driver.ts';
import { isProblem, Problem } from '../../model/errors.ts';
import { duckdb } from '../../queries/dialects/duckdb/dialect.ts';
import { badFile, changedSince, shown } from '../local/paths.ts';
import { queryColumns } from '../local/query-source.ts';
import { DuckdbSession } from '../local/session.ts';
import { privateName } from '../local/sql.ts';
import { inTurn } from '../local/turns.ts';
import { Catalogue } from './catalogue.ts';
import { Functions } from './functions.ts';
import { openTable } from './open-table.ts';
import type { OpenedTable } from './opened-table.ts';
import { partsOf, stampOfParts } from './parts.ts';
import { queryOverFiles } from './query-tables.ts';
import type { FilesConnection } from './settings.ts';

type Described = OpenedTable & {
  readonly root: string;
  readonly folder: string;
  readonly changed: () => Promise<boolean>;
};

/** How DuckDB words a failure to decode a file, as opposed to a fault in the statement. */
const DAMAGE =
  /^IO Error|TProtocol|thrift|parquet|decompress|snappy|zstd|gzip|corrupt|out of buffer|page|don't know what type/i;

const isReadFailure = ({ message }: Problem) =>
  DAMAGE.test(message) && !/^(Binder|Parser|Catalog|Conversion)/.test(message);

const changedProblem = (root: string) =>
  new Problem('changed', `${shown(root)} changed while it was being read. Try again once it is written.`);

export class FilesDriver implements Driver {
  readonly label: string;
  /** All files with one memory limit are read by one DuckDB. */
  readonly server: string;
  readonly dialect = duckdb;
  readonly remote = false;
  readonly readsExports = true;
  readonly #connection: FilesConnection;
  readonly #catalogue: Catalogue;
  readonly #session: DuckdbSession;
  /** By path. Callers take turns, so that a text file is parsed once however many ask for it. */
  readonly #tables = new Map<string, { readonly turns: LimitFunction; current?: Described }>();
  /** By relation, including outdated ones that an earlier comparison may still query. */
  readonly #described = new Map<string, Described>();
  readonly #functions = new Functions();

  constructor(connection: FilesConnection, memoryLimit?: number) {
    this.#session = new DuckdbSession({ memoryLimit });
    this.server = `files ${memoryLimit}`;
    this.#connection = connection;
    this.#catalogue = new Catalogue(connection.path);
    this.label = shown(connection.path);
  }

  async listTables(): Promise<string[]> {
    return this.#catalogue.list();
  }

  async describe(table: string, context: QueryContext): Promise<TableSource> {
    const root = this.#catalogue.find(table);
    const slot = this.#tables.get(root) ?? { turns: pLimit(1) };
    this.#tables.set(root, slot);
    const { source, changed } = await this.#session.task(context.signal, (signal) =>
      inTurn(slot.turns, signal, async () => {
        if (slot.current && (await slot.current.changed())) {
          await this.#free(slot.current, signal);
          slot.current = undefined;
        }
        slot.current ??= await this.#open(root, signal);
        return slot.current;
      }),
    );
    return { ...source, notes: [...(source.notes ?? []), ...this.#catalogue.notes], changed };
  }

  async describeQuery(query: string, send: SendStatement, context: QueryContext): Promise<TableSource> {
    const { functions } = this.#connection;
    const run = (sql: string) => this.#session.rows(sql, context.signal);
    const withCalls = functions ? await this.#functions.load(functions, run) : (sql: string) => sql;
    // Not `find`, by which a path that is one table answers to any name.
    const names = new Set(this.#catalogue.list().map((name) => name.toLowerCase()));
    const open = (name: string) => (names.has(name) ? this.describe(name, context) : undefined);
    const source = await queryOverFiles(query, open, withCalls);
    return { ...source, columns: await queryColumns(source.relation, this.label, send) };
  }

  async query(sql: string, { signal }: QueryContext): Promise<QueryResult> {
    const tables = [...this.#described.values()].filter(({ source }) => sql.includes(source.relation));
    const run = (statement: string) => this.#session.rows(statement, signal);
    try {
      for (const table of tables) await table.prepare?.(sql, signal, run);
      return { rows: await run(sql) };
    } catch (error) {
      if (signal.aborted || !isProblem(error, 'query')) throw error;
      for (const { root, changed } of tables) if (await changed()) throw changedProblem(root);
      const [table] = tables;
      if (!table) throw error;
      throw (
        (await table.explain?.(error, run)) ??
        (isReadFailure(error) ? badFile(table.root, `cannot be read: ${error.message}`, error) : error)
      );
    }
  }

  stagingFile(): StagingFile {
    return this.#session.stagingFile();
  }

  async close(): Promise<void> {
    await this.#session.close(() =>
      [this.#functions, ...this.#described.values()].map(({ dropSql }) => dropSql ?? '').join(''),
    );
    for (const { folder } of this.#described.values()) rmSync(folder, { recursive: true, force: true });
    this.#described.clear();
  }

  async #open(root: string, signal: AbortSignal): Promise<Described> {
    const parts = partsOf(root);
    const changed = changedSince(stampOfParts(parts), () => stampOfParts(partsOf(root)));
    const name = privateName();
    const folder = join(this.#session.scratchPath, name);
    const run = (sql: string) => this.#session.rows(sql, signal);
    try {
      const opened = await openTable(root, parts, this.#connection, { run, signal, name, folder });
      const described = { ...opened, root, folder, changed };
      this.#described.set(opened.source.relation, described);
      return described;
    } catch (error) {
      rmSync(folder, { recursive: true, force: true });
      throw (await changed()) ? changedProblem(root) : error;
    }
  }

  async #free({ dropSql, folder }: Described, signal: AbortSignal): Promise<void> {
    if (dropSql) await this.#session.rows(dropSql, signal);
    rmSync(folder, { recursive: true, force: true });
  }
}

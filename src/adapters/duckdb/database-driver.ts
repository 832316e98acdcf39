import { existsSync, realpathSync } from 'node:fs';
import type {
  Driver,
  QueryContext,
  QueryResult,
  Row,
  SendStatement,
  StagingFile,
  TableSource,
} from '../../engine/driver.ts';
import { isProblem, Problem } from '../../model/errors.ts';
import { duckdb } from '../../queries/dialects/duckdb/dialect.ts';
import { nameIn, tokenize } from '../../queries/written/tokens.ts';
import { formatOf } from '../local/formats.ts';
import { badFile, changedSince, shown, stampOf } from '../local/paths.ts';
import { queryColumns, queryRelation } from '../local/query-source.ts';
import { columnsOf, DuckdbSession } from '../local/session.ts';
import { identifier } from '../local/sql.ts';
import type { DuckdbConnection } from './settings.ts';

const TABLES = `SELECT schema_name, table_name, database_name FROM duckdb_tables() WHERE database_name = current_database()
  UNION ALL SELECT schema_name, view_name, database_name FROM duckdb_views()
  WHERE database_name = current_database() AND NOT internal ORDER BY 1, 2`;

const same = (a: string | null | undefined, b: string) => a?.toLowerCase() === b.toLowerCase();

function openingProblem(path: string, error: Problem): Problem {
  if (!/Could not set lock|being used by another process|already open in/i.test(error.message)) {
    return badFile(path, `cannot be opened: ${error.message}`, error);
  }
  const holder = /(?:held|open) in\s+(.+? \(PID \d+\))/.exec(error.message)?.[1] ?? 'another program';
  const message = `${shown(path)} is locked: ${holder} has it open for writing. Close it there, or compare a copy.`;
  return new Problem('connection', message, { cause: error });
}

export class DatabaseDriver implements Driver {
  readonly label: string;
  readonly dialect = duckdb;
  readonly remote = false;
  readonly #path: string;
  readonly #schema: string | undefined;
  readonly #memoryLimit: number | undefined;
  /** Those on an earlier version of the file are closing. */
  readonly #retired: Promise<void>[] = [];
  #current: { readonly session: DuckdbSession; readonly stamp: string } | undefined;
  #closed = false;

  constructor({ path, schema }: DuckdbConnection, memoryLimit?: number) {
    this.#memoryLimit = memoryLimit;
    this.#path = path;
    this.#schema = schema;
    this.label = schema ? `${shown(path)} ${schema}` : shown(path);
  }

  /** With no schema set, tables outside `main` are listed too, as `schema.table`. */
  async listTables({ signal }: QueryContext): Promise<string[]> {
    const tables = await this.#tables(signal);
    if (!this.#schema) return tables.map(([schema, name]) => (schema === 'main' ? `${name}` : `${schema}.${name}`));
    const names = tables.filter(([schema]) => same(schema, this.#schema ?? '')).map(([, name]) => `${name}`);
    if (names.length > 0 || tables.length === 0) return names;
    const schemas = [...new Set(tables.map(([schema]) => schema))].join(', ');
    throw badFile(this.#path, `has no tables in schema ${this.#schema}. These schemas have some: ${schemas}.`);
  }

  async describe(table: string, { signal }: QueryContext): Promise<TableSource> {
    const tables = await this.#tables(signal);
    const found =
      tables.find(([schema, name]) => same(schema, this.#schema ?? 'main') && same(name, table)) ??
      tables.find(
        ([schema, name, catalog]) => same(`${schema}.${name}`, table) || same(`${catalog}.${schema}.${name}`, table),
      );
    if (!found) throw new Problem('no_such_table', `${this.label} has no table ${table}.`);
    const [schema, name, catalog] = found.map((part) => identifier(part ?? ''));
    const relation = `${catalog}.${schema}.${name}`;
    const { session, stamp } = this.#open();
    const columns = await columnsOf(relation, (sql) => session.rows(sql, signal));
    return { relation, columns, changed: changedSince(stamp, () => this.#stamp()) };
  }

  async describeQuery(query: string, send: SendStatement, { signal }: QueryContext): Promise<TableSource> {
    const home = this.#schema ?? 'main';
    const tables = await this.#tables(signal);
    // DuckDB looks for a bare name in main, which may be the other side. So any word that could be one is sent home.
    const words = new Set(same(home, 'main') ? [] : tokenize(query, duckdb.syntax).map(nameIn));
    const selects = tables.flatMap(([, table, catalog]) => {
      const name = table?.toLowerCase() ?? '';
      return words.has(name) ? [[name, `FROM ${[catalog ?? '', home, name].map(identifier).join('.')}`] as const] : [];
    });
    const relation = queryRelation(query, new Map(selects));
    const changed = changedSince(this.#open().stamp, () => this.#stamp());
    return { relation, columns: await queryColumns(relation, this.label, send), changed };
  }

  async query(sql: string, { signal }: QueryContext): Promise<QueryResult> {
    if (!this.#current) await this.#tables(signal);
    return { rows: await (this.#current ?? this.#open()).session.rows(sql, signal) };
  }

  stagingFile(): StagingFile {
    return (this.#current ?? this.#open()).session.stagingFile();
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#retire();
    await Promise.all(this.#retired);
  }

  #stamp(): string {
    const log = `${this.#path}.wal`;
    return stampOf(this.#path) + (existsSync(log) ? stampOf(log) : '');
  }

  /** Opens the file anew once another has taken its place. */
  #open() {
    if (this.#closed) throw new Problem('connection', 'The connection is closed.');
    const stamp = this.#stamp();
    if (this.#current?.stamp !== stamp) {
      if (formatOf(this.#path) !== 'duckdb') throw badFile(this.#path, 'is not a DuckDB database.');
      this.#retire();
      const session = new DuckdbSession({
        path: realpathSync(this.#path),
        identity: stamp,
        memoryLimit: this.#memoryLimit,
      });
      this.#current = { session, stamp };
    }
    return this.#current;
  }

  #retire(): void {
    if (this.#current) this.#retired.push(this.#current.session.close());
    this.#current = undefined;
  }

  async #tables(signal: AbortSignal): Promise<Row[]> {
    const opened = this.#open();
    try {
      return await opened.session.rows(TABLES, signal);
    } catch (error) {
      if (signal.aborted || !isProblem(error, 'query')) throw error;
      // So that a retry opens the file again.
      if (this.#current === opened) this.#retire();
      throw openingProblem(this.#path, error);
    }
  }
}

import type { Driver } from '../../engine/driver.ts';
import type { DuckdbConnection } from '../../model/connection.ts';
import { Problem } from '../../model/errors.ts';
import { duckdb } from '../../queries/dialects/duckdb.ts';
import { Session } from './session.ts';

export function createDatabaseDriver({ path, schema = 'main' }: DuckdbConnection): Driver {
  const session = new Session();
  async function tables(signal: AbortSignal) {
    await session.rows(`ATTACH IF NOT EXISTS ${duckdb.string(path)} AS ${duckdb.identifier(path)} (READ_ONLY)`, signal);
    const rows = await session.rows(
      `SELECT table_name FROM information_schema.tables WHERE table_catalog = ${duckdb.string(path)} AND table_schema = ${duckdb.string(schema)}`,
      signal,
    );
    return rows.map(([name]) => name ?? '');
  }
  return {
    label: path,
    dialect: duckdb,
    remote: false,
    listTables: ({ signal }) => tables(signal),
    async describe(table, { signal }) {
      const found = (await tables(signal)).find((name) => name.toLowerCase() === table.toLowerCase());
      if (!found) throw new Problem('no_such_table', `${path} has no table ${table}.`);
      const relation = [path, schema, found].map(duckdb.identifier).join('.');
      return { relation, columns: await session.columns(relation, signal) };
    },
    query: async (sql, { signal }) => ({ rows: await session.rows(sql, signal) }),
    close: () => session.close(),
  };
}

import type { Dialect } from '../dialect.ts';

export const duckdb: Dialect = {
  name: 'duckdb',
  identifier: (name) => `"${name.replaceAll('"', '""')}"`,
  string: (text) => `'${text.replaceAll("'", "''")}'`,
  text: (sql) => `CAST(${sql} AS VARCHAR)`,
};

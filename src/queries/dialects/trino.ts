import type { Dialect } from '../dialect.ts';

export const trino: Dialect = {
  name: 'trino',
  identifier: (name) => `"${name.replaceAll('"', '""')}"`,
  string: (text) => `'${text.replaceAll("'", "''")}'`,
  text: (sql) => `CAST(${sql} AS VARCHAR)`,
};

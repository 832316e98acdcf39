import { statSync } from 'node:fs';
import type { Driver } from '../../engine/driver.ts';
import type { FilesConnection } from '../../model/connection.ts';
import { Problem } from '../../model/errors.ts';
import { duckdb } from '../../queries/dialects/duckdb.ts';
import { formatOf } from './formats.ts';
import { readLayout } from './layout.ts';
import { Session } from './session.ts';

export function createFilesDriver({ path }: FilesConnection): Driver {
  const session = new Session();
  return {
    label: path,
    dialect: duckdb,
    remote: false,
    async listTables() {
      const layout = readLayout(path);
      return layout.kind === 'table' ? [layout.name] : [...layout.tables.keys()];
    },
    async describe(table, { signal }) {
      const layout = readLayout(path);
      const found =
        layout.kind === 'table'
          ? path
          : [...layout.tables].find(([name]) => name.toLowerCase() === table.toLowerCase())?.[1];
      if (!found) throw new Problem('no_such_table', `${path} has no table ${table}.`);
      const files = statSync(found).isDirectory() ? `${found}/**/*.parquet` : found;
      const relation = `read_${formatOf(found).kind}(${duckdb.string(files)})`;
      return { relation, columns: await session.columns(relation, signal) };
    },
    query: async (sql, { signal }) => ({ rows: await session.rows(sql, signal) }),
    close: () => session.close(),
  };
}

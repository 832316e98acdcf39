import { resolve } from 'node:path';
import type { Adapter, DbtTarget } from '../adapter.ts';
import { type DuckdbConnection, settings } from './settings.ts';

export const duckdb: Adapter<DuckdbConnection> = {
  type: 'duckdb',
  settings,
  open: async (connection, memoryLimit) =>
    new (await import('./database-driver.ts')).DatabaseDriver(connection, memoryLimit),
  home: ({ path, schema = 'main' }) => ({ catalog: path, schema }),
  externalPackages: ['@duckdb/node-bindings'],
  init: { label: 'A DuckDB database' },
  dbt: {
    types: ['duckdb'],
    dialect: 'duckdb',
    grammar: 'duckdb',
    connection: fromDbt,
    rareHazards: ['concat_null', 'double_to_decimal', 'array_position'],
  },
};

function fromDbt(target: DbtTarget): DuckdbConnection {
  const path = target.text('path');
  if (path === undefined || /^(:memory:|\w{2,}:)/.test(path.replace(/^\$\{\w+:-/, ''))) {
    throw target.refuse('path must name a database file on this machine.');
  }
  return {
    type: 'duckdb',
    path: /^(~|\$\{)/.test(path) ? path : resolve(target.projectFolder, path),
    schema: target.text('schema'),
  };
}

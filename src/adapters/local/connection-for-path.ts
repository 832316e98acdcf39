import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { DuckdbConnection } from '../duckdb/settings.ts';
import { readLayout } from '../files/layout.ts';
import type { FilesConnection } from '../files/settings.ts';
import type { Connection, ConnectionType } from '../registry.ts';
import { formatOf } from './formats.ts';

export type PathTarget =
  | { readonly kind: 'database'; readonly connection: DuckdbConnection; readonly table?: undefined }
  | { readonly kind: 'folder'; readonly connection: FilesConnection; readonly table?: undefined }
  | { readonly kind: 'table'; readonly connection: FilesConnection; readonly table: string };

/** What a path on the command line stands for. Does not load DuckDB. */
export function connectionForPath(given: string): PathTarget {
  const path = resolve(given);
  const layout = readLayout(path);
  const connection = { type: 'files', path } as const;
  if (layout.kind === 'folder') return { kind: 'folder', connection };
  if (layout.isFile && formatOf(path) === 'duckdb') return { kind: 'database', connection: { type: 'duckdb', path } };
  return { kind: 'table', connection, table: layout.name };
}

/** Goes by the name if the path is not there yet. */
export function typeOfPath(path: string): ConnectionType {
  if (existsSync(path)) return connectionForPath(path).connection.type;
  return /\.(duckdb|ddb|db)$/i.test(path) ? 'duckdb' : 'files';
}

/** The table's name, if this side is one table rather than a place with several. */
export function soleTable(connection: Connection): string | undefined {
  if (connection.type !== 'files' || !existsSync(connection.path)) return undefined;
  return connectionForPath(connection.path).table;
}

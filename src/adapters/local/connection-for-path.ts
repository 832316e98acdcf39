import { resolve } from 'node:path';
import type { DuckdbConnection, FilesConnection } from '../../model/connection.ts';
import { readLayout } from '../files/layout.ts';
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

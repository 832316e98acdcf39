import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Problem } from '../../model/errors.ts';
import { DATA_EXTENSION } from './formats.ts';
import { isClutter, isFolder, tableFormatOf } from './parts.ts';
import { badFile, onDisk, shown } from './paths.ts';

export type TableEntry = { readonly name: string; readonly path: string };

export type Layout =
  | { readonly kind: 'table'; readonly name: string; readonly isFile: boolean }
  | { readonly kind: 'folder'; readonly tables: readonly TableEntry[] };

const WRITER_MARKER = /^(_SUCCESS|_committed_.*|_started_.*|_common_metadata)$/;

const PART_NAME = new RegExp(
  [
    /^part[-.]\d/, // Spark, Dask, Arrow
    /^\d{8}_\d{6}_\d{5}_\w{5}[_-]/, // Athena, Trino
    /^\d{4,6}_(\d+|part_\d+)(\.|_copy|$)/, // Hive, Redshift
    /^data_\d{1,3}(_\d+)*\./, // DuckDB, Snowflake
    /^[0-9a-f]{32}(-\d+)?\./, // Arrow
    /^run-.*-part-/, // Glue
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

const tableName = (file: string) => file.replace(DATA_EXTENSION, '') || file;

/** Whether a path is one table or a folder of tables. It lists that folder and opens no file. */
export function readLayout(path: string): Layout {
  return onDisk(path, () => {
    if (!statSync(path).isDirectory()) return { kind: 'table', name: tableName(basename(path)), isFile: true };
    const entries = readdirSync(path, { withFileTypes: true });
    const names = entries.map(({ name }) => name);
    const data = entries
      .filter(({ name }) => !isClutter(name) || (name.startsWith('_') && DATA_EXTENSION.test(name)))
      .map((entry) => ({ name: entry.name, folder: isFolder(path, entry) }))
      .filter(({ name, folder }) => folder || DATA_EXTENSION.test(name) || PART_NAME.test(name));
    const isPart = ({ name, folder }: (typeof data)[number]) => (folder ? name.includes('=') : PART_NAME.test(name));
    const isTable =
      tableFormatOf(path, names) !== undefined ||
      (data.length > 0 && data.every(isPart)) ||
      (data.some(isPart) && names.some((name) => WRITER_MARKER.test(name))) ||
      (data.length === 1 && names.includes(`${data[0]?.name}.metadata`));
    if (isTable) return { kind: 'table', name: basename(path), isFile: false };
    const tables = data.map(({ name, folder }) => ({ name: folder ? name : tableName(name), path: join(path, name) }));
    return { kind: 'folder', tables: tables.sort((a, b) => (a.name < b.name ? -1 : 1)) };
  });
}

/** The file or folder of a table. Files have no schemas, so a qualified name falls back on its last part. */
export function findTable(root: string, table: string): string {
  const layout = readLayout(root);
  if (layout.kind === 'table') return root;
  const named = (wanted: string) => (entry: TableEntry) => entry.name.toLowerCase() === wanted.toLowerCase();
  const rules = [
    (entry: TableEntry) => entry.name === table,
    named(table),
    (entry: TableEntry) => basename(entry.path) === table,
    named(table.slice(table.lastIndexOf('.') + 1)),
  ];
  for (const rule of rules) {
    const [found, rival] = layout.tables.filter(rule);
    if (found && rival) {
      const both = `${basename(found.path)} and ${basename(rival.path)}`;
      throw badFile(root, `has two tables called ${table}: ${both}. Move or rename one.`);
    }
    if (found) return found.path;
  }
  throw new Problem('no_such_table', `${shown(root)} has no table ${table}.`);
}

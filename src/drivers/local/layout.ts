import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Problem } from '../../model/errors.ts';
import { DATA_EXTENSION } from './formats.ts';
import { isClutter, isFolder, tableFormatOf } from './parts.ts';
import { badFile, onDisk, shown, stampOf } from './paths.ts';
import { groupBy } from './sql.ts';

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

/** File systems keep times coarsely, so a folder that changed this recently may change again under the same stamp. */
const SETTLED_MS = 2500;
const RECENT_MS = 100;

/** Finds tables in one path, and lists it again only when it may have changed. */
export class Catalogue {
  readonly #root: string;
  #listed: { stamp: string; expires: number; layout: Layout; byName: Map<string, TableEntry[]> } | undefined;

  constructor(root: string) {
    this.#root = root;
  }

  list(): string[] {
    const { layout } = this.#read();
    return layout.kind === 'table' ? [layout.name] : [...new Set(layout.tables.map(({ name }) => name))];
  }

  /** The file or folder of a table. Files have no schemas, so a qualified name falls back on its last part. */
  find(table: string): string {
    const known = this.#listed;
    const isCurrent = known && Date.now() < known.expires && known.stamp === stampOf(this.#root);
    const path = (isCurrent && this.#search(known, table)) || this.#search(this.#read(), table);
    if (!path) throw new Problem('no_such_table', `${shown(this.#root)} has no table ${table}.`);
    return path;
  }

  #read() {
    const stamp = stampOf(this.#root);
    const settled = Date.now() - onDisk(this.#root, () => statSync(this.#root).ctimeMs) > SETTLED_MS;
    const layout = readLayout(this.#root);
    const groups = groupBy(layout.kind === 'folder' ? layout.tables : [], ({ name }) => name.toLowerCase());
    const byName = new Map(groups.map((group) => [group[0].name.toLowerCase(), group]));
    this.#listed = { stamp, expires: settled ? Infinity : Date.now() + RECENT_MS, layout, byName };
    return this.#listed;
  }

  #search({ layout, byName }: { layout: Layout; byName: Map<string, TableEntry[]> }, table: string) {
    if (layout.kind === 'table') return this.#root;
    const named = (wanted: string) => byName.get(wanted.toLowerCase()) ?? [];
    const [found, rival] =
      [
        named(table).filter(({ name }) => name === table),
        named(table),
        named(tableName(table)).filter(({ path }) => basename(path) === table),
        named(table.slice(table.lastIndexOf('.') + 1)),
      ].find(({ length }) => length > 0) ?? [];
    if (!found || !rival) return found?.path;
    const both = `${basename(found.path)} and ${basename(rival.path)}`;
    throw badFile(this.#root, `has two tables called ${table}: ${both}. Move or rename one.`);
  }
}

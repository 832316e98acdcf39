import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { Problem } from '../../model/errors.ts';
import { groupBy } from '../../model/group-by.ts';
import { badFile, onDisk, shown, stampOf } from '../local/paths.ts';
import { leftOutNotes } from './entries.ts';
import { type Layout, readLayout, type TableEntry, tableName } from './layout.ts';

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
    if (path) return path;
    throw new Problem('no_such_table', [`${shown(this.#root)} has no table ${table}.`, ...this.notes].join(' '));
  }

  /** Names what lay beside the tables when they were last listed. */
  get notes(): string[] {
    const layout = this.#listed?.layout;
    return leftOutNotes(this.#root, 'not tables', layout?.kind === 'folder' ? layout.strays : []);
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
        named(table),
        named(tableName(table)).filter(({ path }) => basename(path) === table),
        named(table.slice(table.lastIndexOf('.') + 1)),
      ].find(({ length }) => length > 0) ?? [];
    if (!found || !rival) return found?.path;
    const both = `${basename(found.path)} and ${basename(rival.path)}`;
    throw badFile(this.#root, `has two tables called ${table}: ${both}. Move or rename one.`);
  }
}

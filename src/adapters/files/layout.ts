import { statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { DATA_EXTENSION, isBinaryTable, isTextTable, startOf } from '../local/formats.ts';
import { onDisk } from '../local/paths.ts';
import {
  type Entry,
  filesIn,
  isDocument,
  isHidden,
  isWorkFolder,
  type Listing,
  listFolder,
  PART_NAME,
  TABLE_MARKER,
} from './entries.ts';
import { managedTableAround } from './table-formats.ts';

export type TableEntry = { readonly name: string; readonly path: string };

export type Layout =
  | { readonly kind: 'table'; readonly name: string; readonly isFile: boolean }
  | { readonly kind: 'folder'; readonly tables: readonly TableEntry[]; readonly strays: readonly string[] };

export const tableName = (file: string) => file.replace(DATA_EXTENSION, '') || file;

const isNamedAsData = (entry: Entry) =>
  !isDocument(entry) && (DATA_EXTENSION.test(entry.name) || PART_NAME.test(entry.name));

function isOneTable({ entries, names }: Listing): boolean {
  const data = entries.filter((entry) => !isHidden(entry) && (entry.isFolder || isNamedAsData(entry)));
  const isPart = ({ name, isFolder }: Entry) => (isFolder ? name.includes('=') : PART_NAME.test(name));
  return (
    (data.length > 0 && data.every(isPart)) ||
    (data.some(isPart) && [...names].some((name) => TABLE_MARKER.test(name))) ||
    (data.length === 1 && names.has(`${data[0]?.name}.metadata`))
  );
}

/** What cannot be opened counts too, so that comparing it says why. */
function holdsRows(file: Entry): boolean {
  if (isNamedAsData(file)) return true;
  const start = startOf(file.path);
  const mayBeText = !isDocument(file) && ['', '.dat', '.data', '.out'].includes(extname(file.name));
  if (start === undefined) return mayBeText;
  return isBinaryTable(start) || (mayBeText && isTextTable(start));
}

/** Loaders do name tables `_airbyte_raw_orders`, so an underscore alone rules nothing out. */
function isTable(entry: Entry): boolean {
  if (/^(\.|~\$)/.test(entry.name) || isWorkFolder(entry)) return false;
  if (entry.isFolder && !isHidden(entry)) return true;
  try {
    return filesIn(entry).some(holdsRows);
  } catch {
    return true;
  }
}

/** Whether a path is one table or a folder of tables. */
export function readLayout(path: string): Layout {
  return onDisk(path, () => {
    if (!statSync(path).isDirectory()) return { kind: 'table', name: tableName(basename(path)), isFile: true };
    const listing = listFolder(path);
    if (managedTableAround(path) || isOneTable(listing)) return { kind: 'table', name: basename(path), isFile: false };
    const tables: TableEntry[] = [];
    const strays: string[] = [];
    for (const entry of listing.entries) {
      if (isTable(entry)) tables.push({ name: entry.isFolder ? entry.name : tableName(entry.name), path: entry.path });
      else strays.push(entry.name);
    }
    return { kind: 'folder', tables: tables.sort((a, b) => (a.name < b.name ? -1 : 1)), strays };
  });
}

import { readFileSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { isBinaryTable, startOf } from '../local/formats.ts';
import { onDisk, shown, stampOf, unusableFile } from '../local/paths.ts';
import { type Entry, filesIn, isDocument, isHidden, isWorkFolder, listFolder, PART_NAME } from './entries.ts';
import { managedTableAround, managedTableAt, refuseManaged } from './table-formats.ts';

export type Parts = {
  readonly files: readonly string[];
  /** The paths of whatever else is in the table's folder, other than marker files. */
  readonly leftOut: readonly string[];
};

/** A doubtful entry is left out unless it turns out to hold rows. */
type Found = { readonly entry: Entry; readonly role: 'part' | 'doubtful' | 'uncommitted' };

/** Databricks leaves overwritten and uncommitted parts in place until a vacuum; its marker files say which. */
function staleParts(folder: string, names: ReadonlySet<string>): Set<string> {
  const stale = [...names].flatMap((name) => {
    const [, marker, id] = /^_(started|committed)_(\d+)$/.exec(name) ?? [];
    if (marker === 'started' && !names.has(`_committed_${id}`)) {
      return [...names].filter((part) => part.includes(`-tid-${id}-`));
    }
    if (marker !== 'committed') return [];
    const path = join(folder, name);
    return onDisk(path, (): string[] => JSON.parse(readFileSync(path, 'utf8') || '{}').removed ?? []);
  });
  return new Set(stale);
}

function walk(folder: string): Found[] {
  refuseManaged(folder, managedTableAt(folder));
  const { entries, names } = listFolder(folder);
  const stale = staleParts(folder, names);
  return entries.flatMap((entry): Found | Found[] => {
    if (stale.has(entry.name) || isWorkFolder(entry)) return { entry, role: 'uncommitted' };
    if (isHidden(entry) || isDocument(entry)) return { entry, role: 'doubtful' };
    if (entry.isLink) refuseManaged(entry.path, managedTableAround(entry.path));
    return entry.isFolder ? walk(entry.path) : { entry, role: 'part' };
  });
}

/** Engines pass over such a file, so reading it could be as wrong as leaving it out. */
function refuseHiddenRows(root: string, doubtful: Entry, files: readonly string[]): void {
  const extensions = new Set(files.map((file) => extname(file)).filter(Boolean));
  const hidden = filesIn(doubtful).find(
    ({ name, path }) =>
      extensions.has(extname(name)) || PART_NAME.test(name.replace(/^[._]+/, '')) || isBinaryTable(startOf(path) ?? ''),
  );
  if (!hidden) return;
  throw unusableFile(
    hidden.path,
    `looks like a part of ${shown(root)}, but the name ${basename(doubtful.path)} says that it is not. Rename it to have it compared, or move it out.`,
    'A hidden file in its folder looks like a part of the table. Run without --mask to see which.',
  );
}

/** The data files of one table, which is a file or a folder. */
export function partsOf(path: string): Parts {
  return onDisk(path, () => {
    refuseManaged(path, managedTableAround(path));
    if (!statSync(path).isDirectory()) return { files: [path], leftOut: [] };
    const found = walk(path);
    const files = found.flatMap(({ entry, role }) => (role === 'part' ? entry.path : [])).sort();
    for (const { entry, role } of found) if (role === 'doubtful') refuseHiddenRows(path, entry, files);
    return { files, leftOut: found.flatMap(({ entry, role }) => (role === 'part' ? [] : entry.path)) };
  });
}

export function stampOfParts({ files }: Parts): string {
  return files.map((part) => `${part}:${stampOf(part)}`).join('\n');
}

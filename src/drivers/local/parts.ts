import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { badFile, onDisk, stampOf } from './paths.ts';

const CLUTTER =
  /^\.|^_[^=]*$|^~\$|^(readme|license)(\.\w+)?$|^(thumbs\.db|desktop\.ini|manifest)$|-manifest\.csv$|_\$folder\$$|\.(crc|metadata|md|log|sql|ya?ml)$/i;

/** What writers, people and operating systems leave beside the data. */
export function isClutter(name: string): boolean {
  return CLUTTER.test(name);
}

export function isFolder(parent: string, entry: Dirent): boolean {
  if (!entry.isSymbolicLink()) return entry.isDirectory();
  return statSync(join(parent, entry.name), { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** The table format whose log, rather than the listing, says which of a folder's rows are current. */
export function tableFormatOf(folder: string, names: readonly string[]): string | undefined {
  if (names.includes('_delta_log')) return 'a Delta';
  if (names.includes('.hoodie')) return 'a Hudi';
  const metadata = join(folder, 'metadata');
  const isIceberg =
    names.includes('metadata') &&
    statSync(metadata).isDirectory() &&
    readdirSync(metadata).some((name) => name.includes('.metadata.json'));
  return isIceberg ? 'an Iceberg' : undefined;
}

/** Databricks leaves overwritten and uncommitted parts in place until a vacuum; its marker files say which. */
function staleParts(folder: string, names: readonly string[]): Set<string> {
  const stale = names.flatMap((name) => {
    const [, marker, id] = /^_(started|committed)_(\d+)$/.exec(name) ?? [];
    if (marker === 'started' && !names.includes(`_committed_${id}`)) {
      return names.filter((part) => part.includes(`-tid-${id}-`));
    }
    if (marker !== 'committed') return [];
    const path = join(folder, name);
    return onDisk(path, (): string[] => JSON.parse(readFileSync(path, 'utf8') || '{}').removed ?? []);
  });
  return new Set(stale);
}

function filesUnder(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  const names = entries.map(({ name }) => name);
  const format = tableFormatOf(folder, names);
  if (format) {
    throw badFile(
      folder,
      `is ${format} table, whose files also hold deleted and outdated rows. Compare it through its warehouse, or export it to plain Parquet.`,
    );
  }
  const stale = staleParts(folder, names);
  return entries
    .filter(({ name }) => !isClutter(name) && !stale.has(name))
    .flatMap((entry) => (isFolder(folder, entry) ? filesUnder(join(folder, entry.name)) : [join(folder, entry.name)]));
}

/** The data files of one table, which is a file or a folder. */
export function partsOf(path: string): string[] {
  return onDisk(path, () => (statSync(path).isDirectory() ? filesUnder(path).sort() : [path]));
}

export function stampOfParts(parts: readonly string[]): string {
  return parts.map((part) => `${part}:${stampOf(part)}`).join('\n');
}

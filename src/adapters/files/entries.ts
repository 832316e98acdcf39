// What lies in a folder, sorted into data and what writers and people leave beside it.
import { type Dirent, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { startOf } from '../local/formats.ts';
import { shown } from '../local/paths.ts';

export type Entry = {
  readonly name: string;
  readonly path: string;
  readonly isFolder: boolean;
  readonly isLink: boolean;
};

export type Listing = {
  /** All but the marker files. */
  readonly entries: readonly Entry[];
  /** Those of the marker files too. */
  readonly names: ReadonlySet<string>;
};

export const PART_NAME = new RegExp(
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

/** What Spark, Databricks and Arrow write at the top of a table. */
export const TABLE_MARKER = /^_(SUCCESS|started_\d+|committed_(vacuum)?\d+|(common_)?metadata)$/;
const OTHER_MARKER = /^\..+\.crc$|_\$folder\$$|^(\.DS_Store|Thumbs\.db|desktop\.ini|\.gitkeep|\.gitignore)$/;
const QUERY_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/;
const APPLE_DOUBLE = '\0\x05\x16\x07';

/** Athena's companions of a result. A user's table may have such a name, so the name alone is not enough. */
function isAthenaMarker({ name, path }: Entry, names: ReadonlySet<string>): boolean {
  const [, query, kind] = /^(.+)(-manifest\.csv|\.metadata)$/.exec(name) ?? [];
  if (query === undefined) return false;
  if (kind === '.metadata') return QUERY_ID.test(query) || names.has(query) || names.has(`${query}-manifest.csv`);
  const isAthenas = QUERY_ID.test(query) || names.has(`${query}.metadata`);
  return isAthenas && /^(s3:\/\/|$)/.test(startOf(path) ?? 'unreadable');
}

function isMarker(entry: Entry, names: ReadonlySet<string>): boolean {
  const { name, path, isFolder } = entry;
  if (isFolder) return name === '.git' || name === '.driftscope';
  if (TABLE_MARKER.test(name) || OTHER_MARKER.test(name) || name === 'driftscope.yml') return true;
  if (name.endsWith('.crc')) return names.has(name.slice(0, -'.crc'.length));
  if (name.startsWith('._')) return startOf(path)?.startsWith(APPLE_DOUBLE) ?? false;
  // Redshift's.
  if (name.endsWith('manifest')) return /^\{\s*"entries"\s*:\s*\[\s*\{\s*"url"/.test(startOf(path) ?? '');
  return isAthenaMarker(entry, names);
}

function leadsToFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Whoever reads the link says what is wrong with it.
    return false;
  }
}

export function listFolder(folder: string): Listing {
  const toEntry = (found: Dirent): Entry => {
    const [path, isLink] = [join(folder, found.name), found.isSymbolicLink()];
    return { name: found.name, path, isLink, isFolder: isLink ? leadsToFolder(path) : found.isDirectory() };
  };
  const all = readdirSync(folder, { withFileTypes: true }).map(toEntry);
  const names = new Set(all.map(({ name }) => name));
  return { entries: all.filter((entry) => !isMarker(entry, names)), names };
}

/** Spark, Hive and Athena pass over these, except for a partition of a column with such a name. */
export function isHidden({ name, isFolder }: Entry): boolean {
  return /^([._]|~\$)/.test(name) && !(isFolder && name.includes('='));
}

/** Where a job keeps what it has not committed, and where tools keep copies. */
export function isWorkFolder({ name, isFolder }: Entry): boolean {
  return isFolder && /^(_temporary|\.(spark|hive)-staging.*|\.ipynb_checkpoints|__MACOSX)$/.test(name);
}

export function isDocument({ name, isFolder }: Entry): boolean {
  const named = /^(readme|licen[cs]e)(\.(txt|rst))?$|\.(md|log|sql|ya?ml)$/i.test(name);
  return named && !isFolder && !PART_NAME.test(name);
}

/** The files at or below an entry. Links to folders are not followed further down, since they may go round. */
export function filesIn(entry: Entry): Entry[] {
  if (!entry.isFolder) return [entry];
  return listFolder(entry.path).entries.flatMap((each) => (each.isLink ? each : filesIn(each)));
}

const MOST_NAMED = 20;

/** The note that names what was not read, if anything. */
export function leftOutNotes(folder: string, what: string, names: readonly string[]): string[] {
  if (names.length === 0) return [];
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  return [`${shown(folder)}: left out as ${what}: ${names.slice(0, MOST_NAMED).join(', ')}${more}.`];
}

import { dirname, relative, sep } from 'node:path';
import { badFile, shown } from '../local/paths.ts';
import { literalPattern, string } from '../local/sql.ts';
import type { TextColumn } from './text/guess.ts';

/** The column in which a reader gives each row's file. */
export const FILE_COLUMN = 'driftscope_file';

/** DuckDB's own Hive support guesses loosely, and also takes `a=b` folders above the table for partitions. */
export function partitionOptions(partitions: readonly TextColumn[]): string {
  return `hive_partitioning = false${partitions.length > 0 ? `, filename = '${FILE_COLUMN}'` : ''}`;
}

function keysOf(root: string, file: string): string[] {
  const folders = dirname(relative(root, file)).split(sep);
  return folders.flatMap((folder) => /^([^=]+)=/.exec(folder)?.[1] ?? []);
}

function decoded(key: string): string {
  return key.replace(/%([0-7][0-9a-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** The columns that `key=value` folders below `root` stand for, as SQL over `FILE_COLUMN`. */
export function partitionsOf(root: string, files: readonly string[]): TextColumn[] {
  const [first = root] = files;
  const keys = keysOf(root, first);
  const odd = files.find((file) => keysOf(root, file).join('/') !== keys.join('/'));
  if (odd) throw badFile(odd, `is not partitioned like ${shown(first)}, so they are not parts of one table.`);
  const slash = literalPattern(sep);
  return keys.map((key) => {
    const pattern = `.*${slash}${literalPattern(key)}=([^${slash}]*)${slash}`;
    const value = `regexp_extract(${FILE_COLUMN}, ${string(pattern)}, 1)`;
    return { name: decoded(key), text: `nullif(url_decode(${value}), '__HIVE_DEFAULT_PARTITION__')` };
  });
}

/** A file may repeat a partition column, and then has its real type. */
export function notAmong(partitions: readonly TextColumn[], names: readonly string[]): TextColumn[] {
  const taken = new Set(names.map((name) => name.toLowerCase()));
  return partitions.filter(({ name }) => !taken.has(name.toLowerCase()));
}

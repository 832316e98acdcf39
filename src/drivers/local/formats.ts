import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { badFile, onDisk } from './paths.ts';

export type Format = 'parquet' | 'duckdb' | 'text' | 'gzip' | 'empty';

/** The extensions of files that hold a table, including those that are refused with a reason. */
export const DATA_EXTENSION =
  /(?:\.(?:snappy|zstd|gz))?\.(?:parquet|parq|pq|csv|tsv|tab|psv|txt|jsonl|ndjson|json|orc|avro|xlsx)(?:\.(?:gz|gzip|zst|bz2|zip))?$|\.gz$/i;

const UNSUPPORTED = [
  ['ORC\n', 'an ORC file'],
  ['ORC\0', 'an ORC file'],
  ['Obj\x01', 'an Avro file'],
  ['ARROW1', 'an Arrow file'],
  ['PARE\x15', 'an encrypted Parquet file'],
  ['PK\x03\x04', 'a zip archive or an Excel workbook'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook'],
  ['SQLite format 3', 'a SQLite database'],
  ['\x28\xb5\x2f\xfd', 'compressed with zstd'],
  ['BZh91AY', 'compressed with bzip2'],
  ['version https://git-lfs', 'a Git LFS pointer'],
] as const;

function firstAndLastBytes(path: string): [string, string] {
  const stats = statSync(path);
  if (stats.isDirectory()) throw badFile(path, 'is a folder, where a file is expected.');
  if (!stats.isFile())
    throw badFile(path, 'is not a regular file. It has to be read more than once, so save it first.');
  const file = openSync(path, 'r');
  const bytesAt = (position: number, length: number) => {
    const bytes = Buffer.alloc(length);
    return bytes.toString('latin1', 0, readSync(file, bytes, 0, length, position));
  };
  try {
    return [bytesAt(0, 32), bytesAt(Math.max(0, stats.size - 4), 4)];
  } finally {
    closeSync(file);
  }
}

/** Goes by content, since Athena's files have no extension. */
export function formatOf(path: string): Format {
  const [first, last] = onDisk(path, () => firstAndLastBytes(path));
  const namedParquet = /\.(parquet|parq|pq)$/i.test(path);
  if (first.startsWith('PAR1') && last === 'PAR1' && first.length > 8) return 'parquet';
  if (first.startsWith('PAR1\x15') || (namedParquet && 'PAR1'.startsWith(first.slice(0, 4)))) {
    throw badFile(path, 'is a truncated Parquet file: its footer is missing. Is it still being written or copied?');
  }
  if (first.startsWith('DUCK', 8) && first.includes('\0')) return 'duckdb';
  const unsupported =
    UNSUPPORTED.find(([magic]) => first.startsWith(magic))?.[1] ?? (/\.orc$/i.test(path) && 'an ORC file');
  if (unsupported) {
    throw badFile(
      path,
      `is ${unsupported}. driftscope reads Parquet, DuckDB, and plain or gzipped CSV and JSON Lines.`,
    );
  }
  if (namedParquet) throw badFile(path, 'is not a Parquet file, despite its name.');
  if (/\.(duckdb|ddb)$/i.test(path)) throw badFile(path, 'is not a DuckDB database, despite its name.');
  if (first === '') return 'empty';
  return first.startsWith('\x1f\x8b') ? 'gzip' : 'text';
}

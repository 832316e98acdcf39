import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { onDisk, unusableFile } from './paths.ts';

export type Format = 'parquet' | 'duckdb' | 'text' | 'gzip' | 'empty';

/** The extensions of files that hold a table, including those that are refused with a reason. */
export const DATA_EXTENSION =
  /(?:\.(?:snappy|zstd|gz))?\.(?:parquet|parq|pq|csv|tsv|tab|psv|txt|jsonl|ndjson|json|orc|avro|arrow|feather|xlsx?)(?:\.(?:gz|gzip|zst|bz2|zip))?$|\.gz$/i;

/** What Athena and Hive put between cells. */
export const CTRL_A = '\x01';

/** Those that are recognised without being named. On a tie the earlier wins. */
export const DELIMITERS = [CTRL_A, '\t', ';', ',', '|'];

const UNSUPPORTED_TABLES = [
  ['ORC\n', 'an ORC file'],
  ['ORC\0', 'an ORC file'],
  ['Obj\x01', 'an Avro file'],
  ['ARROW1', 'an Arrow file'],
] as const;

const UNSUPPORTED = [
  ...UNSUPPORTED_TABLES,
  ['PK\x03\x04', 'a zip archive or an Excel workbook'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook'],
  ['SQLite format 3', 'a SQLite database'],
  ['\x28\xb5\x2f\xfd', 'compressed with zstd'],
  ['BZh91AY', 'compressed with bzip2'],
  ['version https://git-lfs', 'a Git LFS pointer'],
] as const;

export const ENCRYPTED = 'is an encrypted Parquet file. driftscope takes no keys, so export a decrypted copy.';

function firstAndLastBytes(path: string, count = 32): [string, string] {
  const stats = statSync(path);
  if (stats.isDirectory()) throw unusableFile(path, 'is a folder, where a file is expected.');
  if (!stats.isFile())
    throw unusableFile(path, 'is not a regular file. It has to be read more than once, so save it first.');
  const file = openSync(path, 'r');
  const bytesAt = (position: number, length: number) => {
    const bytes = Buffer.alloc(length);
    return bytes.toString('latin1', 0, readSync(file, bytes, 0, length, position));
  };
  try {
    return [bytesAt(0, count), bytesAt(Math.max(0, stats.size - 4), 4)];
  } finally {
    closeSync(file);
  }
}

/** A file's first bytes, or `undefined` if it cannot be read. */
export function startOf(path: string): string | undefined {
  try {
    return firstAndLastBytes(path, 16_384)[0];
  } catch {
    return undefined;
  }
}

/** Parquet, or a format like it that is refused with a reason. */
export function isBinaryTable(start: string): boolean {
  return /^PAR1|^PARE.{3}\0/s.test(start) || UNSUPPORTED_TABLES.some(([magic]) => start.startsWith(magic));
}

/** Gzip, JSON records, or lines that are delimited alike. */
export function isTextTable(start: string): boolean {
  if (start.startsWith('\x1f\x8b') || /^\s*(\[\s*)?\{\s*"/.test(start)) return true;
  const [first = '', second = ''] = start.replace(/"[^"]*"/g, '').split(/\r\n?|\n/, 2);
  return DELIMITERS.some((mark) => first.includes(mark) && first.split(mark).length === second.split(mark).length);
}

/** Goes by content, since Athena's files have no extension. */
export function formatOf(path: string): Format {
  const [first, last] = onDisk(path, () => firstAndLastBytes(path));
  const namedParquet = /\.(parquet|parq|pq)$/i.test(path);
  if (first.startsWith('PAR1') && last === 'PAR1' && first.length > 8) return 'parquet';
  if (first.startsWith('PARE') && last === 'PARE') throw unusableFile(path, ENCRYPTED);
  if (first.startsWith('PAR1\x15') || (namedParquet && 'PAR1'.startsWith(first.slice(0, 4)))) {
    throw unusableFile(
      path,
      'is a truncated Parquet file: its footer is missing. Is it still being written or copied?',
    );
  }
  if (first.startsWith('DUCK', 8) && first.includes('\0')) return 'duckdb';
  const unsupported =
    UNSUPPORTED.find(([magic]) => first.startsWith(magic))?.[1] ?? (/\.orc$/i.test(path) && 'an ORC file');
  if (unsupported) {
    throw unusableFile(
      path,
      `is ${unsupported}. driftscope reads Parquet, DuckDB, and plain or gzipped CSV and JSON Lines.`,
    );
  }
  if (namedParquet) throw unusableFile(path, 'is not a Parquet file, despite its name.');
  if (/\.(duckdb|ddb)$/i.test(path)) throw unusableFile(path, 'is not a DuckDB database, despite its name.');
  if (first === '') return 'empty';
  return first.startsWith('\x1f\x8b') ? 'gzip' : 'text';
}

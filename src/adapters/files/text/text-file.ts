import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { pipeline as connect, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { messageOf, Problem } from '../../../model/errors.ts';
import { CTRL_A, formatOf } from '../../local/formats.ts';
import { badFile } from '../../local/paths.ts';

export type TextFile = {
  /** The user's file. */
  readonly path: string;
  /** What DuckDB reads: that file, or a UTF-8 copy of it. */
  readonly readable: string;
  readonly gzip: boolean;
  readonly encoding: string;
  /** How the text starts. */
  readonly head: string;
};

export const ENCODING_ADVICE = 'Name its encoding with --encoding (encoding in driftscope.yml), such as windows-1252.';

const HEAD_BYTES = 512 * 1024;

export async function bytesOf(path: string, gzip: boolean): Promise<Readable> {
  if (!gzip) return createReadStream(path, { highWaterMark: HEAD_BYTES });
  const { createGunzip } = await import('node:zlib');
  // Errors reach whoever reads the stream.
  return connect(createReadStream(path), createGunzip(), () => {});
}

export function unreadable({ path, gzip }: Pick<TextFile, 'path' | 'gzip'>, error: unknown): Problem {
  return badFile(path, `cannot be read${gzip ? ' as gzip' : ''}: ${messageOf(error)}.`, error);
}

export async function headOf(path: string, gzip: boolean): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of await bytesOf(path, gzip)) {
      chunks.push(chunk);
      length += chunk.length;
      if (length >= HEAD_BYTES) break;
    }
  } catch (error) {
    throw unreadable({ path, gzip }, error);
  }
  return Buffer.concat(chunks);
}

/** Whether this text is anywhere in the file. */
export async function holds({ path, readable, gzip }: TextFile, text: string, signal: AbortSignal): Promise<boolean> {
  const wanted = Buffer.from(text);
  let tail: Buffer = Buffer.alloc(0);
  try {
    for await (const chunk of await bytesOf(readable, gzip)) {
      signal.throwIfAborted();
      if (chunk.includes(wanted) || Buffer.concat([tail, chunk.subarray(0, wanted.length)]).includes(wanted))
        return true;
      tail = chunk.subarray(-wanted.length);
    }
  } catch (error) {
    signal.throwIfAborted();
    throw unreadable({ path, gzip }, error);
  }
  return false;
}

function decoderFor(encoding: string, fatal: boolean) {
  try {
    return new TextDecoder(encoding.replace(/^latin-1$/i, 'latin1'), { fatal });
  } catch {
    throw new Problem('input', `${encoding} is not an encoding. Try utf-8, windows-1252, utf-16le or shift_jis.`);
  }
}

/** Where a copy goes. It keeps the folders below the table's, because they may be partitions. */
export async function copyPath(folder: string, root: string, path: string): Promise<string> {
  const copy = join(folder, relative(root, path) || basename(path));
  await mkdir(dirname(copy), { recursive: true });
  return copy;
}

const BYTE_ORDER_MARKS: Readonly<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be', efbb: 'utf-8' };

/** How a file starts, without making a copy of it. */
export async function peek(path: string, given: string | undefined): Promise<TextFile & { readonly marked: boolean }> {
  const gzip = formatOf(path) === 'gzip';
  const start = await headOf(path, gzip);
  const decoder = decoderFor(BYTE_ORDER_MARKS[start.toString('hex', 0, 2)] ?? given ?? 'utf-8', false);
  const { encoding } = decoder;
  const head = decoder.decode(start, { stream: true });
  if (/^[^\n]*\0/.test(head)) throw badFile(path, `is not ${encoding} text. If it is text at all: ${ENCODING_ADVICE}`);
  return { path, readable: path, gzip, encoding, head, marked: start[0] === 0xef };
}

export async function openTextFile(
  path: string,
  given: string | undefined,
  copyTo: () => Promise<string>,
  signal: AbortSignal,
): Promise<TextFile> {
  const file = await peek(path, given);
  const { gzip, encoding, head } = file;
  // DuckDB reads past a byte-order mark in CSV, but not always in JSON.
  const markedJson = file.marked && /^\s*[[{]/.test(head);
  if (encoding === 'utf-8' && !markedJson) return file;

  const readable = await copyTo();
  const strict = decoderFor(encoding, true);
  const decode = async function* (chunks: AsyncIterable<Buffer>) {
    for await (const chunk of chunks) yield strict.decode(chunk, { stream: true });
    yield strict.decode();
  };
  await pipeline(await bytesOf(path, gzip), decode, createWriteStream(readable), { signal }).catch((error) => {
    throw badFile(path, `cannot be read as ${encoding}: ${messageOf(error)}.`, error);
  });
  return { path, readable, gzip: false, encoding, head };
}

export function isJson({ path, head }: TextFile): boolean {
  if (/\.(csv|tsv|tab|psv)(\.gz)?$/i.test(path)) return false;
  return /\.(jsonl?|ndjson)(\.gz)?$/i.test(path) || (/^\s*(\[\s*)?\{/.test(head) && !head.includes(CTRL_A));
}

export const compressionOption = ({ gzip }: Pick<TextFile, 'gzip'>) => `compression = '${gzip ? 'gzip' : 'none'}'`;

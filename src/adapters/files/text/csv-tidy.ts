// Copies of CSV files whose lines DuckDB would refuse or pass over.
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../../model/errors.ts';
import { badFile } from '../../local/paths.ts';
import type { Workspace } from '../opened-table.ts';
import { asBytes, quoted } from './backslashes.ts';
import type { CsvFile } from './csv-escapes.ts';
import { lenient } from './csv-header.ts';
import { bytesOf, copyPath } from './text-file.ts';

type Rewrite = (line: string, cells: readonly string[]) => string;

async function rewritten(file: CsvFile, copy: string, rewrite: Rewrite, signal: AbortSignal): Promise<CsvFile> {
  const { parse } = await import('csv-parse');
  const parser = parse({ ...lenient(file), raw: true, encoding: 'latin1' });
  const lines = async function* (records: AsyncIterable<{ raw: string; record: string[] }>) {
    for await (const { raw, record } of records) {
      yield Buffer.from(`${rewrite(raw.replace(/^\n|[\r\n]+$/g, ''), record)}\n`, 'latin1');
    }
  };
  await pipeline(await bytesOf(file.readable, file.gzip), parser, lines, createWriteStream(copy), { signal }).catch(
    (error) => {
      throw badFile(file.path, `is not valid CSV: ${messageOf(error)}.`, error);
    },
  );
  return { ...file, readable: copy, gzip: false };
}

/** With one kind of line end, and with lines of spaces made empty. Cells stay as they are. */
export async function tidy(file: CsvFile, root: string, { folder, signal }: Workspace): Promise<CsvFile> {
  const rewrite: Rewrite = (line) => (file.names.length > 1 && /^[ \t]*$/.test(line) ? '' : line);
  return rewritten(file, await copyPath(join(folder, 'tidy'), root, file.path), rewrite, signal);
}

/** In a file of one column an empty line is a row. DuckDB drops it unless it stands for NULL, so it is quoted. */
export async function keepingEmptyLines(file: CsvFile, root: string, { folder, signal }: Workspace): Promise<CsvFile> {
  const { names, nullText, delimiter, quotes, backslashes, original = { quotes, backslashes } } = file;
  if (names.length > 1 || nullText === '') return file;
  const nullCell = asBytes(nullText);
  const rewrite: Rewrite = (line, cells) =>
    line === nullCell || (quotes && line !== '') ? line : cells.map(quoted).join(asBytes(delimiter));
  const copy = await rewritten(file, await copyPath(join(folder, 'lines'), root, file.path), rewrite, signal);
  return { ...copy, quotes: true, original };
}

import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf, type Problem } from '../../../model/errors.ts';
import { badFile, shown, unusableFile } from '../../local/paths.ts';
import { fileList, groupBy, string } from '../../local/sql.ts';
import type { TableFiles, Workspace } from '../opened-table.ts';
import { FILE_COLUMN, notAmong, partitionOptions, partitionsOf } from '../partitions.ts';
import { type CsvHeader, firstLineOf, LENIENT, readHeader } from './csv-header.ts';
import { bytesOf, compressionOption, copyPath, ENCODING_ADVICE, type TextFile } from './text-file.ts';
import type { TextReader } from './text-reader.ts';

type CsvFile = TextFile & CsvHeader;

/** Each is slower or rarer than plain CSV, so it is tried only once the plain reading has failed. */
type Allowances = { readonly longRows?: boolean; readonly backslashes?: boolean; readonly tidied?: boolean };

const LONGEST_ROW_MB = 64;
const NO_HEADER_ADVICE = 'If there is no header, give --no-header (header: false in driftscope.yml).';

function columnNames(written: readonly string[]): string[] {
  const taken = new Set<string>();
  return written.map((cell, index) => {
    const base = cell || `column ${index + 1}`;
    let name = base;
    for (let count = 2; taken.has(name); count++) name = `${base} (${count})`;
    taken.add(name);
    return name;
  });
}

/** Rewrites a file with one kind of line end, and with lines of spaces made empty. Cells stay as they are. */
async function tidy(file: CsvFile, copy: string, { backslashes }: Allowances, signal: AbortSignal): Promise<CsvFile> {
  const { parse } = await import('csv-parse');
  const { delimiter } = file;
  const parser = parse({ ...LENIENT, delimiter, escape: backslashes ? '\\' : '"', raw: true, encoding: 'latin1' });
  const lines = async function* (records: AsyncIterable<{ raw: string }>) {
    for await (const { raw } of records) {
      const line = raw.replace(/^\n|[\r\n]+$/g, '');
      yield Buffer.from(file.names.length > 1 && /^[ \t]*$/.test(line) ? '\n' : `${line}\n`, 'latin1');
    }
  };
  await pipeline(await bytesOf(file.readable, file.gzip), parser, lines, createWriteStream(copy), { signal }).catch(
    (error) => {
      throw badFile(file.path, `is not valid CSV: ${messageOf(error)}.`, error);
    },
  );
  return { ...file, readable: copy, gzip: false };
}

function complaint(detail: string, { hasHeader }: CsvHeader): string {
  const line = /CSV Error on Line: (\d+)/.exec(detail)?.[1];
  const where = line ? ` on line ${line}` : '';
  const [, expected, found] = /Expected Number of Columns: (\d+) Found: (\d+)/.exec(detail) ?? [];
  if (expected) {
    const count = Number(found) > Number(expected) ? 'more' : 'fewer';
    return `has ${count} cells${where} than the ${expected} in its ${hasHeader ? 'header' : 'first row'}. Mend that row, or give the right --delimiter (delimiter in driftscope.yml).`;
  }
  if (detail.includes('Invalid unicode')) return `is not UTF-8${where}. ${ENCODING_ADVICE}`;
  if (/unterminated quote|invalid state/.test(detail)) return `has a quote that is not closed or not doubled${where}.`;
  if (/Maximum line size/i.test(detail))
    return `has a row of over ${LONGEST_ROW_MB} MB${where}, or a quote that is never closed.`;
  return `cannot be read: ${detail.split('\n')[0]}`;
}

function readerOptions(file: CsvFile, positions: readonly number[], { longRows, backslashes }: Allowances): string {
  const bytes = LONGEST_ROW_MB * 1024 * 1024;
  return [
    `auto_detect = false, header = ${file.hasHeader}, skip = ${file.skip}, delim = ${string(file.delimiter)}`,
    `quote = '"', escape = '${backslashes ? '\\' : '"'}', allow_quoted_nulls = false`,
    compressionOption(file),
    ...(longRows ? [`max_line_size = ${bytes}, buffer_size = ${bytes}, parallel = false`] : []),
    `columns = {${positions.map((position) => `c${position}: 'VARCHAR'`).join(', ')}}`,
  ].join(', ');
}

/** For each of a part's columns, its position in the first part. */
function positionsIn(first: CsvFile, part: CsvFile): number[] {
  const names = columnNames(first.names);
  const positions = columnNames(part.names).map((name) => names.indexOf(name));
  if (positions.length !== names.length || positions.includes(-1)) {
    if (!part.hasHeader)
      throw badFile(part.path, `has ${positions.length} cells in a row, but ${shown(first.path)} has ${names.length}.`);
    throw badFile(
      part.path,
      `does not start with the same header as ${shown(first.path)}. Each part needs the table's header row. ${NO_HEADER_ADVICE}`,
    );
  }
  return positions;
}

function reader(
  table: TableFiles,
  files: readonly [CsvFile, ...CsvFile[]],
  allowed: Allowances,
  workspace: Workspace,
): TextReader {
  const [first] = files;
  const names = columnNames(first.names);
  const cells = names.map((_, index) => `c${index}`);
  const partitions = notAmong(partitionsOf(table.root, table.files), names);
  const from = (pathOf: (file: CsvFile) => string, optionsOf: (file: CsvFile) => string) => {
    const parts = files.map((file) => ({ path: pathOf(file), options: optionsOf(file) }));
    const reads = groupBy(parts, ({ options }) => options).map(
      (group) =>
        `read_csv(${fileList(group.map(({ path }) => path))}, ${group[0].options}, ${partitionOptions(partitions)})`,
    );
    const selected = [...cells, ...(partitions.length > 0 ? [FILE_COLUMN] : [])].join(', ');
    return reads.length === 1
      ? reads.join()
      : `(${reads.map((read) => `SELECT ${selected} FROM ${read}`).join(' UNION ALL ')})`;
  };
  const options = (file: CsvFile) => readerOptions(file, positionsIn(first, file), allowed);
  const publicOptions = (file: CsvFile) =>
    options({ ...file, gzip: /\.gz$/i.test(file.path) || file.gzip }) +
    (file.encoding === 'utf-8' ? '' : `, encoding = '${file.encoding.startsWith('utf-16') ? 'utf-16' : 'latin-1'}'`) +
    (allowed.tidied ? ', strict_mode = false' : '');

  async function recover(failure: Problem): Promise<TextReader> {
    const detail = messageOf(failure.cause);
    const again = (more: Allowances, from = files) => reader(table, from, { ...allowed, ...more }, workspace);
    if (!allowed.longRows && /Maximum line size|Parallel CSV Reader/i.test(detail)) return again({ longRows: true });
    if (!allowed.backslashes && /unterminated quote/.test(detail) && detail.includes('\\"'))
      return again({ backslashes: true });
    if (!allowed.tidied && /invalid state|Original Line:\s*\nExpected/.test(detail)) {
      const tidied = async (file: CsvFile) =>
        tidy(file, await copyPath(join(workspace.folder, 'tidy'), table.root, file.path), allowed, workspace.signal);
      const copies: [CsvFile, ...CsvFile[]] = [await tidied(first)];
      for (const file of files.slice(1)) copies.push(await tidied(file));
      return again({ tidied: true }, copies);
    }
    const culprit = files.length === 1 ? first : files.find(({ readable }) => detail.includes(`${readable}\n`));
    throw badFile(culprit?.path ?? table.root, complaint(detail, first), failure);
  }

  const spaced = files.every((file) => file.spaced);
  const cellText = (index: number) =>
    spaced && index > 0 ? `regexp_replace(nullif(c${index}, ' '), '^ ', '')` : `c${index}`;
  // A folder of parts is a program's output, where a row of NULLs is a row and not a spreadsheet's gap.
  const mayHaveGaps = first.path === table.root && names.length > 1;
  return {
    path: table.root,
    from: from(({ readable }) => readable, options),
    publicFrom: from(({ path }) => path, publicOptions),
    columns: [...names.map((name, index) => ({ name, text: cellText(index) })), ...partitions],
    headerless: !first.hasHeader,
    unnamed: names.filter((_, index) => first.hasHeader && first.names[index] === ''),
    blankRow: mayHaveGaps ? `coalesce(${cells.join(', ')}) IS NULL` : undefined,
    notes:
      first.hasHeader && first.skip > 0
        ? [`${shown(first.path)}: the header is on line ${first.skip + 1}; what is above it was left out.`]
        : [],
    commasLikely:
      first.delimiter.startsWith(';') || (table.options.decimal_separator === ',' && !first.delimiter.startsWith(',')),
    lineOf: (cell) => (files.length === 1 ? first.records.find(({ cells }) => cells.includes(cell))?.line : undefined),
    recover,
  };
}

export function csvReader(
  table: TableFiles,
  [first, ...rest]: readonly [TextFile, ...TextFile[]],
  workspace: Workspace,
): TextReader {
  const withHeader = (file: TextFile) => ({ ...file, ...readHeader(file, table.options) });
  const files = [withHeader(first), ...rest.map(withHeader)] as const;
  const telling = files.find(({ records }) => records.length > 0) ?? files[0];
  if (table.options.header === undefined && firstLineOf(telling) === 'data') {
    throw unusableFile(
      telling.path,
      `seems to have no header: line ${telling.skip + 1} reads as data. Give --no-header (header: false in driftscope.yml), or if that line does hold the names, --header (header: true).`,
    );
  }
  return reader(table, files, {}, workspace);
}

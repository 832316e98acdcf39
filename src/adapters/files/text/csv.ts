import pLimit from 'p-limit';
import { messageOf, type Problem } from '../../../model/errors.ts';
import { groupBy } from '../../../model/group-by.ts';
import { badFile, shown, unusableFile } from '../../local/paths.ts';
import { fileList, string } from '../../local/sql.ts';
import type { TableFiles, Workspace } from '../opened-table.ts';
import { FILE_COLUMN, notAmong, partitionOptions, partitionsOf } from '../partitions.ts';
import { doubtsAbout } from './csv-doubts.ts';
import { type CsvFile, withEscapes } from './csv-escapes.ts';
import { firstLineOf, readHeader } from './csv-header.ts';
import { type CsvStyle, checkNullText } from './csv-style.ts';
import { keepingEmptyLines, tidy } from './csv-tidy.ts';
import { compressionOption, ENCODING_ADVICE, type TextFile } from './text-file.ts';
import type { TextReader } from './text-reader.ts';

/** Each is slower or rarer than plain CSV, so it is tried only once the plain reading has failed. */
type Allowances = { readonly longRows?: boolean; readonly tidied?: boolean };

const LONGEST_ROW_MB = 64;
const NO_HEADER_ADVICE = 'If there is no header, give --no-header (header: false in driftscope.yml).';

/** One at a time, since a table may have thousands of parts. */
async function eachOf(files: readonly CsvFile[], change: (file: CsvFile) => Promise<CsvFile>) {
  return (await pLimit(1).map(files, change)) as [CsvFile, ...CsvFile[]];
}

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

function complaint(detail: string, { hasHeader, quotes, misfit }: CsvFile): string {
  const line = /CSV Error on Line: (\d+)/.exec(detail)?.[1];
  const where = line ? ` on line ${line}` : '';
  const [, expected, found] = /Expected Number of Columns: (\d+) Found: (\d+)/.exec(detail) ?? [];
  if (expected) {
    const count = Number(found) > Number(expected) ? 'more' : 'fewer';
    const advice = detail.includes('\\')
      ? ` If a backslash escapes the delimiter, give ${quotes ? '--no-quotes ' : ''}--escape backslash.`
      : '';
    return `has ${count} cells${where} than the ${expected} in its ${hasHeader ? 'header' : 'first row'}. Mend that row, or give the right --delimiter (delimiter in driftscope.yml).${advice}`;
  }
  if (detail.includes('Invalid unicode')) return `is not UTF-8${where}. ${ENCODING_ADVICE}`;
  if (/unterminated quote|invalid state/.test(detail)) {
    const escapes = misfit && detail.includes('\\"') ? ` Backslash escapes do not fit line ${misfit} either.` : '';
    return `has a quote that is not closed or not doubled${where}.${escapes} If cells are never quoted, give --no-quotes (quotes: false in driftscope.yml).`;
  }
  if (/Maximum line size/i.test(detail))
    return `has a row of over ${LONGEST_ROW_MB} MB${where}, or a quote that is never closed.`;
  return `cannot be read: ${detail.split('\n')[0]}`;
}

function styleOptions({ delimiter, quotes, backslashes, nullText }: CsvStyle): string {
  const quote = quotes ? '"' : '';
  const nulls = nullText === '' ? '' : `, nullstr = ${string(nullText)}`;
  return `delim = ${string(delimiter)}, quote = '${quote}', escape = '${backslashes ? '\\' : quote}'${nulls}`;
}

function readerOptions(file: CsvFile, positions: readonly number[], { longRows }: Allowances): string {
  const bytes = LONGEST_ROW_MB * 1024 * 1024;
  return [
    `auto_detect = false, header = ${file.hasHeader}, skip = ${file.skip}`,
    `${styleOptions(file)}, allow_quoted_nulls = false`,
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
  remarks: Required<Pick<TextReader, 'notes' | 'doubts'>>,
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
    options({ ...file, ...file.original, gzip: /\.gz$/i.test(file.path) || file.gzip }) +
    (file.encoding === 'utf-8' ? '' : `, encoding = '${file.encoding.startsWith('utf-16') ? 'utf-16' : 'latin-1'}'`) +
    (allowed.tidied || file.original ? ', strict_mode = false' : '');

  async function recover(failure: Problem): Promise<TextReader> {
    const detail = messageOf(failure.cause);
    const again = (more: Allowances, from = files) => reader(table, from, remarks, { ...allowed, ...more }, workspace);
    if (!allowed.longRows && /Maximum line size|Parallel CSV Reader/i.test(detail)) return again({ longRows: true });
    if (!allowed.tidied && /invalid state|Original Line:\s*\nExpected/.test(detail)) {
      return again({ tidied: true }, await eachOf(files, (file) => tidy(file, table.root, workspace)));
    }
    const culprit = files.length === 1 ? first : files.find(({ readable }) => detail.includes(`${readable}\n`));
    throw badFile(culprit?.path ?? table.root, complaint(detail, culprit ?? first), failure);
  }

  const spaced = files.every((file) => file.spaced);
  const isUnnamed = (index: number) => first.hasHeader && first.names[index] === '';
  function cellText(index: number): string {
    const padded = `regexp_replace(nullif(c${index}, ${string(` ${first.nullText}`)}), '^ ', '')`;
    const text = spaced && index > 0 ? padded : `c${index}`;
    // What follows a trailing delimiter is no column, however the file writes NULL.
    return first.nullText !== '' && index === names.length - 1 && isUnnamed(index) ? `nullif(${text}, '')` : text;
  }
  // In a folder of parts, or where NULL is spelled out, a row of NULLs is a row and not a spreadsheet's gap.
  const mayHaveGaps = first.path === table.root && names.length > 1 && first.nullText === '';
  return {
    path: table.root,
    from: from(({ readable }) => readable, options),
    publicFrom: from(({ path }) => path, publicOptions),
    columns: [...names.map((name, index) => ({ name, text: cellText(index) })), ...partitions],
    headerless: !first.hasHeader,
    unnamed: names.filter((_, index) => isUnnamed(index)),
    blankRow: mayHaveGaps ? `coalesce(${cells.join(', ')}) IS NULL` : undefined,
    ...remarks,
    commasLikely:
      first.delimiter.startsWith(';') || (table.options.decimal_separator === ',' && !first.delimiter.startsWith(',')),
    lineOf: (cell) => (files.length === 1 ? first.records.find(({ cells }) => cells.includes(cell))?.line : undefined),
    recover,
  };
}

export async function csvReader(
  table: TableFiles,
  texts: readonly [TextFile, ...TextFile[]],
  workspace: Workspace,
): Promise<TextReader> {
  const parts = texts.map((file) => ({ ...file, ...readHeader(file, table.options) }));
  parts.forEach(checkNullText);
  const escaped = await withEscapes(table, parts, workspace);
  const files = await eachOf(escaped.files, (file) => keepingEmptyLines(file, table.root, workspace));
  const [first] = files;
  const telling = files.find(({ records }) => records.length > 0) ?? first;
  if (table.options.header === undefined && firstLineOf(telling) === 'data') {
    throw unusableFile(
      telling.path,
      `seems to have no header: line ${telling.skip + 1} reads as data. Give --no-header (header: false in driftscope.yml), or if that line does hold the names, --header (header: true).`,
    );
  }
  const titles =
    first.hasHeader && first.skip > 0
      ? [`${shown(first.path)}: the header is on line ${first.skip + 1}; what is above it was left out.`]
      : [];
  const doubts = await doubtsAbout(files, table.options, workspace.signal);
  return reader(table, files, { notes: [...titles, ...escaped.notes], doubts }, {}, workspace);
}

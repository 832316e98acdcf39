// DuckDB's sniffer is not used for this. It passes over leading rows that it cannot fit and lines that start with #,
// which would hide them from the comparison, and it takes a spreadsheet's padded title row for the header.

import { parse } from 'csv-parse/sync';
import { CTRL_A, DELIMITERS } from '../../local/formats.ts';
import { badFile } from '../../local/paths.ts';
import { literalPattern } from '../../local/sql.ts';
import type { TextFileOptions } from '../settings.ts';
import { type CsvStyle, givenDelimiter, styleOf } from './csv-style.ts';
import { type FirstLine, judgeFirstLine } from './first-line.ts';
import type { TextFile } from './text-file.ts';

export type CsvRecord = { readonly cells: readonly string[]; readonly line: number };

export type CsvHeader = CsvStyle & {
  /** The lines above the header. */
  readonly skip: number;
  /** As written, less the spaces around them. Some may be empty or repeated, and all are empty if there is no header. */
  readonly names: readonly string[];
  /** A space follows each delimiter, in the header too, so it is no part of the cells. */
  readonly spaced: boolean;
  readonly hasHeader: boolean;
  /** The first records below the header. */
  readonly records: readonly CsvRecord[];
};

export const lenient = ({ delimiter, quotes, backslashes }: CsvStyle) => ({
  delimiter,
  quote: quotes,
  escape: backslashes ? '\\' : '"',
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
});

const RECORDS = 30;
const LINE_BREAK = /\r\n|\n|\r/;

function firstRecords(head: string, style: CsvStyle): CsvRecord[] {
  // The head may end inside a quoted cell.
  const records = parse(head, { ...lenient(style), to: RECORDS, skip_records_with_error: true });
  let next = 1;
  return records.map((cells) => {
    const line = next;
    next += cells.join('').split(LINE_BREAK).length;
    return { cells, line };
  });
}

const filled = ({ cells }: CsvRecord) => cells.filter((cell) => cell.trim() !== '');

const namesDelimiter = ({ cells }: CsvRecord) => /^sep=.?$/.test(cells.join(''));

/** A title or a "label, value" line: a cell or two at the left, in a file whose rows have more. */
function isCaption(record: CsvRecord, width: number): boolean {
  const [first = '', second = ''] = record.cells.map((cell) => cell.trim());
  const count = filled(record).length;
  if (count === 0 || namesDelimiter(record)) return true;
  if (first === '' || width < 2) return false;
  return count === 1 || (count === 2 && second !== '' && (width > 2 || first.endsWith(':')));
}

/** Captions are passed over only for a record that is plainly a header, so that no data is. */
function headerIndex(records: readonly CsvRecord[]): number {
  const top = records.findIndex((record) => filled(record).length > 0);
  const width = Math.max(0, ...records.map((record) => filled(record).length));
  const index = records.findIndex((record) => !isCaption(record, width));
  const header = records[index];
  if (!header || index === top) return top;
  const names = filled(header);
  const setApart = records.slice(top, index).some((record) => filled(record).length === 0);
  const wordy = names.filter((name) => /^\D*\p{L}/u.test(name)).length;
  return names.length >= width - 1 && (wordy === names.length || (setApart && wordy > 0)) ? index : top;
}

function attempt(head: string, style: CsvStyle, hasHeader: boolean): { agreeing: number; header: CsvHeader }[] {
  const { delimiter } = style;
  const records = firstRecords(head, style);
  const index = hasHeader
    ? headerIndex(records)
    : records.findIndex((record) => !namesDelimiter(record) && (record.cells.length > 1 || filled(record).length > 0));
  const header = records[index];
  if (!header) return [];
  const width = header.cells.length;
  const below = records.slice(index + 1);
  const agreeing = width < 2 ? 0 : 1 + below.filter(({ cells }) => cells.length === width).length;
  const names = header.cells.map((name) => name.trim());
  const spaced =
    style.quotes &&
    width > 1 &&
    header.cells.slice(1).every((name) => name.startsWith(' ')) &&
    !new RegExp(`${literalPattern(delimiter)}[^\\s"${literalPattern(delimiter)}]`).test(head);
  if (hasHeader)
    return [{ agreeing, header: { ...style, skip: header.line - 1, spaced, hasHeader, names, records: below } }];
  // With no header to show where the table starts, no line is taken for a title.
  const skip = records[0] && namesDelimiter(records[0]) ? 1 : 0;
  return [
    {
      agreeing,
      header: { ...style, skip, spaced, hasHeader, names: names.map(() => ''), records: records.slice(skip) },
    },
  ];
}

export function readHeader({ path, head }: TextFile, options: TextFileOptions): CsvHeader {
  const { delimiter: option, header = true } = options;
  const usual = /\.(tsv|tab)(\.gz)?$/i.test(path) ? '\t' : ',';
  const start = head.split(LINE_BREAK, RECORDS).join('\n');
  const others = DELIMITERS.filter((delimiter) => delimiter === usual || start.includes(delimiter));
  const attempts = (option === undefined ? others : [givenDelimiter(option)]).flatMap((each) =>
    attempt(head, styleOf(path, each, options), header),
  );
  // Text holds commas, but seldom Ctrl-A.
  const weight = ({ delimiter, names }: CsvHeader) => (delimiter === CTRL_A ? Number.MAX_SAFE_INTEGER : names.length);
  const [best] = attempts.toSorted((a, b) => b.agreeing - a.agreeing || weight(b.header) - weight(a.header));
  if (!best) throw badFile(path, head.trim() === '' ? 'is empty.' : `has no cell in its first ${RECORDS} lines.`);
  const oneColumn = best.agreeing === 0 && attempts.find(({ header }) => header.delimiter === usual);
  return (oneColumn || best).header;
}

/** Reads it again in another style, since escapes decide where cells end. */
export function restyled<File extends TextFile & CsvHeader>(file: File, change: Partial<CsvStyle>): File {
  const changed = { ...file, ...change };
  return { ...changed, ...attempt(file.head, changed, file.hasHeader)[0]?.header };
}

export function firstLineOf({ names, records, delimiter, nullText }: CsvHeader): FirstLine {
  const withoutNulls = (cells: readonly string[]) => cells.map((cell) => (cell === nullText ? '' : cell));
  const line = judgeFirstLine(
    withoutNulls(names),
    records.map(({ cells }) => withoutNulls(cells)),
  );
  // The engines that write Ctrl-A write no header.
  return line === 'unclear' && delimiter === CTRL_A ? 'data' : line;
}

// How a delimited file writes its cells, from the settings and from what is usual for its kind.
import { basename } from 'node:path';
import { Problem } from '../../../model/errors.ts';
import { CTRL_A } from '../../local/formats.ts';
import type { TextFileOptions } from '../settings.ts';

export type CsvStyle = {
  readonly delimiter: string;
  /** Whether a quote at the start of a cell opens it, rather than being part of its text. */
  readonly quotes: boolean;
  /** Whether a backslash escapes the next character: inside quotes, or anywhere if there are none. */
  readonly backslashes: boolean;
  /** The cell that stands for NULL when it is not quoted. */
  readonly nullText: string;
};

export const HIVE_NULL = '\\N';

export const isSparkPart = (path: string) => /^part-\d+-.*[-.]c\d{3}\.csv(\.gz)?$/.test(basename(path));

export function givenDelimiter(option: string): string {
  if (/^(\\t|tab)$/i.test(option)) return '\t';
  if (/^(ctrl-a|\^a|\\(0{0,2}|x0|u000)1)$/i.test(option)) return CTRL_A;
  if (option === '' || Buffer.byteLength(option) > 4 || /["\r\n]/.test(option)) {
    throw new Problem(
      'input',
      `${JSON.stringify(option)} cannot be a delimiter. Give a character such as ';', or tab, or ctrl-a.`,
    );
  }
  return option;
}

/** Whether quoted cells have backslash escapes is found out later, from the whole file. */
export function styleOf(path: string, delimiter: string, options: TextFileOptions): CsvStyle {
  const isHiveText = delimiter === CTRL_A && options.header === false && !options.quotes && !isSparkPart(path);
  const quotes = options.quotes ?? !isHiveText;
  const backslashes = !quotes && options.escape === 'backslash';
  return { delimiter, quotes, backslashes, nullText: options.null ?? (isHiveText ? HIVE_NULL : '') };
}

export function checkNullText({ nullText, delimiter }: CsvStyle): void {
  if (!nullText.includes(delimiter) && !/["\r\n]/.test(nullText)) return;
  throw new Problem(
    'input',
    `${JSON.stringify(nullText)} cannot stand for NULL, since it holds a quote, a line break or the delimiter. Give --null (null in driftscope.yml) a bare cell, such as '\\N'.`,
  );
}

// Cells that are text as the file was read, and would be something else under another setting.
import { string } from '../../local/sql.ts';
import type { TextFileOptions } from '../settings.ts';
import type { CsvFile } from './csv-escapes.ts';
import { HIVE_NULL } from './csv-style.ts';
import { holds } from './text-file.ts';
import type { Doubt } from './text-reader.ts';

const hiveNulls: Doubt = {
  test: (cell) => `${cell} = ${string(HIVE_NULL)}`,
  note: (columns) =>
    `\\N in ${columns} was read as text. If it stands for NULL, give --null '\\N' (null in driftscope.yml).`,
};

const hiveEscapes: Doubt = {
  test: (cell) => `regexp_matches(${cell}, ${string('\\\\[\\\\nr]')})`,
  note: (columns) =>
    `backslashes in ${columns} were read as text. If \\\\ is one backslash and \\n a line break, give --escape backslash (escape in driftscope.yml).`,
};

const quotedNulls = (nullText: string): Doubt => ({
  test: (cell) => `${cell} = ${string(nullText)}`,
  note: (columns) => `${nullText} is quoted in ${columns}, where it was read as text. Only a bare ${nullText} is NULL.`,
});

const emptyCells = (nullText: string): Doubt => ({
  test: (cell) => `${cell} = ''`,
  note: (columns) =>
    `no cell is ${nullText}, which stands for NULL, and empty cells in ${columns} were read as empty strings. If they are NULL, set null: '' on this side in driftscope.yml.`,
});

export async function doubtsAbout(
  files: readonly [CsvFile, ...CsvFile[]],
  options: TextFileOptions,
  signal: AbortSignal,
): Promise<Doubt[]> {
  const [first] = files;
  const { nullText } = first;
  const { quotes } = first.original ?? first;
  const doubts = quotes || options.escape ? [] : [hiveEscapes];
  if (nullText === '') return options.null === undefined ? [...doubts, hiveNulls] : doubts;
  if (quotes) doubts.push(quotedNulls(nullText));
  for (const file of files) if (await holds(file, nullText, signal)) return doubts;
  return [...doubts, emptyCells(nullText)];
}

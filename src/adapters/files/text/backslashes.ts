// Backslash escapes, rewritten as plain CSV. DuckDB cannot say whether a file has them: told that it does, it drops
// any backslash. Nor does it read them beside a NULL that is spelled \N, or outside quotes.
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { literalPattern } from '../../local/sql.ts';
import type { CsvStyle } from './csv-style.ts';

const [LF, CR, SPACE, QUOTE, BACKSLASH] = [0x0a, 0x0d, 0x20, 0x22, 0x5c];

/** What the quoted cells showed when they were read as if they had backslash escapes. */
export type Seen = {
  escapedQuote?: boolean;
  /** Such as `\\`, which plain CSV would read too, as something else. */
  otherEscape?: boolean;
  /** The first line that cannot be read that way. */
  misfit?: number;
};

/** Spark's quoted cells, with doubled quotes in place of escapes. It stops at the first misfit. */
export async function* fromQuoted(chunks: AsyncIterable<Buffer>, { delimiter }: CsvStyle, seen: Seen = {}) {
  const marks = Buffer.from(delimiter);
  const [firstMark, lastMark] = [marks[0], marks.at(-1)];
  let place: 'start' | 'bare' | 'quoted' | 'escape' | 'closed' = 'start';
  let line = 1;
  for await (const chunk of chunks) {
    const plain = Buffer.allocUnsafe(chunk.length + 1);
    let length = 0;
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index] as number;
      const endsLine = byte === LF || byte === CR;
      if (place === 'quoted') {
        place = byte === BACKSLASH ? 'escape' : byte === QUOTE ? 'closed' : 'quoted';
        if (place === 'escape') continue;
      } else if (place === 'start' && (byte === QUOTE || byte === SPACE) && byte !== lastMark) {
        if (byte === QUOTE) place = 'quoted';
      } else if (place === 'start' || place === 'bare' || (place === 'closed' && (endsLine || byte === firstMark))) {
        place = endsLine || byte === lastMark ? 'start' : 'bare';
      } else if (place === 'escape' && byte === QUOTE) {
        seen.escapedQuote = true;
        plain[length++] = QUOTE;
        place = 'quoted';
      } else if (place === 'escape' && (endsLine || byte === BACKSLASH || byte === firstMark)) {
        seen.otherEscape = true;
        place = 'quoted';
      } else if (place === 'escape' || byte !== SPACE) {
        seen.misfit = line;
        return;
      }
      if (byte === LF) line++;
      plain[length++] = byte;
    }
    yield plain.subarray(0, length);
  }
  if (place === 'quoted' || place === 'escape') seen.misfit = line;
}

export const quoted = (cell: string) => `"${cell.replaceAll('"', '""')}"`;

/** A character for each byte, so that DuckDB is still the one to check the encoding. */
export const asBytes = (text: string) => Buffer.from(text).toString('latin1');

const LINE_BREAKS: Readonly<Record<string, string>> = { n: '\n', r: '\r' };

/** Hive's unquoted cells, in quotes where they need them. A backslash that escapes nothing stays. */
export async function* fromUnquoted(bytes: Readable, { delimiter, nullText }: CsvStyle) {
  const [mark, nullCell] = [literalPattern(asBytes(delimiter)), asBytes(nullText)];
  const escapes = new RegExp(`\\\\(${mark}|[\\\\nr"])`, 'g');
  const cells = new RegExp(`((?:\\\\(?:${mark}|\\\\)|(?!${mark}).)*)(${mark}|$)`, 'gs');
  const plain = (written: string, cell: string, end: string) => {
    if (cell === nullCell || !/["\\]/.test(cell)) return written;
    return quoted(cell.replace(escapes, (_, next) => LINE_BREAKS[next] ?? next)) + end;
  };
  for await (const line of createInterface({ input: bytes.setEncoding('latin1'), crlfDelay: Infinity })) {
    yield Buffer.from(`${/["\\]/.test(line) ? line.replace(cells, plain) : line}\n`, 'latin1');
  }
}

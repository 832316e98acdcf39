import { stringify } from 'csv-stringify/sync';

/** `undefined` is a cell that does not apply to its line. */
export type Cell = string | null | undefined;

/** Excel reads UTF-8 only after it. */
export const BYTE_ORDER_MARK = '\ufeff';

const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;
/** Text that a spreadsheet would run as a formula, or that would pass for one of our own two marks. */
const MISREAD = /^\s*[=+\-@＝＋－＠]|^[\t\r']|^NULL$/;

/** NULL is the bare word. A leading apostrophe says "this is text", and is never part of the value. */
function marked(value: Cell): string | undefined {
  if (value === null) return 'NULL';
  return value && MISREAD.test(value) && !NUMBER.test(value) ? `'${value}` : value;
}

export function csvLines(records: readonly (readonly Cell[])[]): string {
  return stringify(
    records.map((record) => record.map(marked)),
    // In some locales Excel splits on semicolons.
    { quoted_match: /^$|[\s;]/ },
  );
}

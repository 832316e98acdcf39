/** `undefined` is a cell that does not apply to its line. */
export type Cell = string | null | undefined;

/** Excel reads UTF-8 only after it. */
export const BYTE_ORDER_MARK = '\ufeff';

const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;
/** Text that a spreadsheet would run as a formula, or that would pass for one of our own two marks. */
const MISREAD = /^\s*[=+\-@＝＋－＠]|^[\t\r']|^NULL$/;
/** Besides what CSV demands: empty text, to tell it from an empty cell, and semicolons, on which Excel may split. */
const QUOTED = /^$|[\s;,"]/;

/** NULL is the bare word. A leading apostrophe says "this is text", and is never part of the value. */
function cellText(value: Cell): string {
  if (value === undefined) return '';
  if (value === null) return 'NULL';
  const text = MISREAD.test(value) && !NUMBER.test(value) ? `'${value}` : value;
  return QUOTED.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function csvLines(records: readonly (readonly Cell[])[]): string {
  return records.map((record) => `${record.map(cellText).join(',')}\n`).join('');
}

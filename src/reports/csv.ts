import { stringify } from 'csv-stringify/sync';
import type { ListedRow, RowList, Subject } from '../model/drill.ts';

const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;
/** Text that a spreadsheet would run as a formula, or that would pass for one of our own two marks. */
const MISREAD = /^\s*[=+\-@＝＋－＠]|^[\t\r']|^NULL$/;

/** NULL is the bare word. A leading apostrophe says "this is text", and is never part of the value. */
function cell(value: string | null): string {
  if (value === null) return 'NULL';
  return MISREAD.test(value) && !NUMBER.test(value) ? `'${value}` : value;
}

export function rowsAsCsv(keyColumns: readonly string[], subject: Subject, list: RowList): string {
  const headings = 'column' in subject ? [`${subject.column} (old)`, `${subject.column} (new)`, 'gap'] : [];
  const values = (row: ListedRow) => ('column' in subject ? [row.old ?? null, row.new ?? null, row.gap ?? ''] : []);
  const records = [
    [...keyColumns, ...headings, 'rows (old)', 'rows (new)'],
    ...list.rows.map((row) => [...row.key, ...values(row), String(row.copies.old), String(row.copies.new)]),
  ];
  return stringify(
    records.map((record) => record.map(cell)),
    // Excel reads UTF-8 only after a byte-order mark, and in some locales splits on semicolons.
    { bom: true, quoted_match: /^$|[\s;]/ },
  );
}

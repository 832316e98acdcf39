// What is true of a table as a whole and is not a count.
import { formatCount, plural } from '../../model/format.ts';
import type { TableResult } from '../../model/result.ts';
import { loosening } from './loosening.ts';
import { oddNames } from './odd-names.ts';
import { code, prose, type Sentence, strong } from './sentence.ts';
import { changeText } from './trends.ts';

export { waiverRemark } from './loosening.ts';

export function maskingRemark(tables: readonly TableResult[]): Sentence | undefined {
  const count = tables.filter(({ masked }) => masked).length;
  const some = count < tables.length ? ` in ${formatCount(count)} of ${plural(tables.length, 'table')}` : '';
  return count > 0 ? [strong('Masked'), `: row values and keys are left out${some}.`] : undefined;
}

/** What was left out or loosened, which a reader must know before trusting the figures. */
export function caveats(table: TableResult): Sentence[] {
  const masking = maskingRemark([table]);
  return [...loosening([table]).map((line) => line(Infinity)), ...(masking ? [masking] : [])];
}

export function upstreamRemark({ root, name }: TableResult): Sentence | undefined {
  return root === undefined || root === name ? undefined : ['The first diverging table upstream is ', code(root)];
}

/** How it moved, where its differences start, and its notes. */
export function tableRemarks(table: TableResult): Sentence[] {
  const upstream = upstreamRemark(table);
  return [
    ...(table.change ? [[`Since the last run: ${changeText(table.change)}`]] : []),
    ...(upstream ? [upstream] : []),
    ...table.notes.map((note) => prose(note, oddNames(table))),
  ];
}

import { formatEstimate, formatGap } from '../../model/format.ts';
import type { ColumnResult } from '../../model/result.ts';
import { code, prose, type Sentence } from './sentence.ts';

/** Empty where no row was compared. */
export function differingRows({ verdict, differing_rows, estimated }: ColumnResult): string {
  return verdict === 'missing' || verdict === 'not_compared' ? '' : formatEstimate(differing_rows, estimated);
}

/** `≈29,700 rows differ` */
export function rowsDifferText(column: ColumnResult): string {
  return `${differingRows(column)} ${column.differing_rows === 1 ? 'row differs' : 'rows differ'}`;
}

export const gapText = (gap: number | undefined) => (gap === undefined ? '' : formatGap(gap));

export function trimRemark({ trim_bounds: bounds }: ColumnResult): Sentence | undefined {
  return bounds && ['The trimmed sum keeps values from ', code(bounds.low), ' to ', code(bounds.high), '.'];
}

/** What holds for a column whatever its verdict. */
export function columnRemarks({ notes, largest_gap, sum_gap }: ColumnResult): Sentence[] {
  // Of the columns whose gaps have a size, only times have no sum.
  const unit = sum_gap === undefined ? ' seconds' : '';
  const gap = largest_gap ? [['The most that a row is off: ', code(largest_gap), `${unit}.`]] : [];
  return [...gap, ...notes.map((note) => prose(note))];
}

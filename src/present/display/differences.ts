// A difference, its rows and what it does to a total.

import { Decimal } from '../../model/decimal.ts';
import { readFigure, writeFigure } from '../../model/figure.ts';
import { formatCount, formatEstimate, formatGap } from '../../model/format.ts';
import type { RankedDifference } from '../../model/result.ts';
import { code, type Sentence } from './sentence.ts';

const KINDS: Record<RankedDifference['kind'], string> = {
  values: '',
  column_only_old: ' only in old',
  column_only_new: ' only in new',
  only_old: 'keys lost',
  only_new: 'keys added',
  duplicates: 'keys repeated',
  row_count: 'row count',
};

export function differenceName({ kind, column, follows }: RankedDifference): Sentence {
  if (column !== undefined && follows !== undefined) return [code(column), ' follows ', code(follows)];
  return [...(column === undefined ? [] : [code(column)]), KINDS[kind]];
}

export const differenceRows = ({ rows, estimated }: RankedDifference) => formatEstimate(rows, estimated);

/** To the cent, or to three digits where that would show nothing. A sum of doubles has noise beyond. */
function amountText(amount: string): string {
  const { digits, approximate } = readFigure(amount);
  const value = new Decimal(digits);
  const size = value.abs().lt(0.01) ? value.abs().toSignificantDigits(3) : value.abs().toDecimalPlaces(2);
  const [whole = '', cents] = size.toString().split('.');
  const grouped = size.lt(Number.MAX_SAFE_INTEGER) ? formatCount(Number(whole)) : whole;
  const text = `${value.isNegative() ? '-' : '+'}${grouped}${cents ? `.${cents.padEnd(2, '0')}` : ''}`;
  return writeFigure(text, approximate);
}

function sumEffect({ amount, gap }: NonNullable<RankedDifference['sum']>): string {
  if (gap === 0) return 'unchanged';
  return amount === undefined ? formatGap(gap) : `${amountText(amount)} (${formatGap(gap)})`;
}

/** `sum +1,204.50 (+2.1%)`, or `rows -0.2%`. Empty where there is no total, or it is masked. */
export function differenceEffect({ column, row_gap, sum }: RankedDifference): Sentence {
  if (column !== undefined)
    return sum ? [`sum ${sumEffect(sum)}${sum.with_unmatched ? ', counting unmatched rows' : ''}`] : [];
  const rows = `rows ${row_gap ? formatGap(row_gap) : 'unchanged'}`;
  return sum ? [`${rows}, sum of `, code(sum.column), ` ${sumEffect(sum)}`] : [rows];
}

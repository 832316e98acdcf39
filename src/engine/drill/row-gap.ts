import { Decimal } from '../../model/decimal.ts';
import type { RowGap } from '../../model/facts.ts';
import type { Both } from '../../model/sides.ts';
import type { Raw } from '../../model/values.ts';
import type { Column } from '../../queries/scan.ts';
import { microsOf } from '../explain/causes/time-patterns.ts';

/** Text that did not read as a number is shown as it was written. */
const NUMBER = /^(-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|NaN|-?Infinity)$/;

/** New less old, from two values as shown. */
export function rowGap(kind: Column['rule']['kind'], { old, new: next }: Both<Raw>): RowGap | undefined {
  if (old === null || next === null) return undefined;
  if (kind === 'number' && NUMBER.test(old) && NUMBER.test(next))
    return { amount: String(new Decimal(next).minus(old).toSignificantDigits(/\./.test(old + next) ? 12 : 40)) };
  const gap = kind === 'time' ? microsOf(next) - microsOf(old) : Number.NaN;
  return Number.isFinite(gap) ? { micros: gap } : undefined;
}

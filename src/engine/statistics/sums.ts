import type { NumberType } from '../../model/column-type.ts';
import { Decimal } from '../../model/decimal.ts';
import { parseFloating } from '../../model/values.ts';

export function decimalOf(raw: string, type: NumberType): Decimal {
  return new Decimal(type.family === 'float' || !isFiniteText(raw) ? parseFloating(raw) : raw);
}

/** Every engine's NaN and infinity have an n. Looking for it is far quicker than parsing. */
export const isFiniteText = (raw: string): boolean => !/n/i.test(raw);

/** Of finite values as an engine prints them. It is exact for an exact type. */
export function sumOfValues(values: readonly string[], type: NumberType): { sum: string; absolute: number } {
  const numbers = values.map(Number);
  const sum =
    type.family === 'float'
      ? String(numbers.reduce((total, value) => total + value, 0))
      : `${values.reduce((total, raw) => total + BigInt(raw.replace('.', '')), 0n)}e-${type.scale}`;
  return { sum, absolute: numbers.reduce((total, value) => total + Math.abs(value), 0) };
}

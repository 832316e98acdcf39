import type { NumberType } from '../../model/column-type.ts';
import type { Side } from '../../model/sides.ts';
import { type Column, KeyedScan, type KeyedTable } from '../scan.ts';
import { numberLiteral, type Statement, selectText, unpacked } from '../sql.ts';
import { finiteValue, sumOf, zeroTails } from './profile.ts';

/** A numeric column with two numbers that its own type on this side can hold. */
export type Bounded = {
  readonly column: Column;
  readonly type: NumberType;
  readonly low?: string;
  readonly high?: string;
};

export type Tails = { readonly lowest: string[]; readonly highest: string[] };

/**
 * The extreme values, for an engine without `extremes`: it sorts only what lies beyond a fence. Values on the fence
 * are counted instead, since half the column may be there.
 */
export function tailsStatement(
  table: KeyedTable,
  side: Side,
  fenced: readonly Bounded[],
  extremes: number,
): Statement<Tails[]> {
  const scan = new KeyedScan(table, side);
  const { dialect } = scan;
  const { array } = dialect;
  const outputs = fenced.flatMap(({ column, type, low, high }) => {
    const value = finiteValue(scan, column, type);
    const end = (fence: string | undefined, beyond: '<' | '>') => {
      const literal = fence && numberLiteral(dialect, fence, type);
      const sorted = array.sort(dialect.collect(value, literal && `${value} ${beyond} ${literal}`));
      return [
        array.numbersText(array.first(beyond === '<' ? sorted : array.reverse(sorted), extremes)),
        literal ? `count(CASE WHEN ${value} = ${literal} THEN 1 END)` : '0',
      ];
    };
    return [...end(low, '<'), ...end(high, '>')];
  });
  return {
    purpose: 'find the tails',
    sql: `${selectText(dialect, outputs)}\nFROM ${scan.from()}`,
    read([row = []]) {
      const end = (at: number, fence = '') => {
        const beyond = unpacked(row[at]);
        return beyond.concat(Array(Math.min(Number(row[at + 1]), extremes - beyond.length)).fill(fence));
      };
      return fenced.map(({ low, high }, index) => ({ lowest: end(4 * index, low), highest: end(4 * index + 2, high) }));
    },
    ifAgreeing: () => fenced.map(() => zeroTails(extremes)),
  };
}

export type TrimmedSum = { readonly sum: string; readonly absoluteSum: number };

/** Sums between bounds, for when subtracting the tails from the whole would lose digits. */
export function trimmedStatement(
  table: KeyedTable,
  side: Side,
  bounded: readonly (Required<Bounded> & { readonly rough: boolean })[],
): Statement<TrimmedSum[]> {
  const scan = new KeyedScan(table, side);
  const outputs = bounded.flatMap(({ column, type, low, high, rough }) => {
    const value = finiteValue(scan, column, type);
    const inside = `${value} BETWEEN ${numberLiteral(scan.dialect, low, type)} AND ${numberLiteral(scan.dialect, high, type)}`;
    const kept = scan.bind(`CASE WHEN ${inside} THEN ${value} END`);
    return [sumOf(scan.dialect, kept, type, rough), `sum(abs(${scan.dialect.asDouble(kept)}))`];
  });
  return {
    purpose: 'sum between the trim bounds',
    sql: `${selectText(scan.dialect, outputs)}\nFROM ${scan.from()}`,
    read: ([row = []]) =>
      bounded.map((_, index) => ({ sum: row[2 * index] ?? '0', absoluteSum: Number(row[2 * index + 1] ?? 0) })),
  };
}

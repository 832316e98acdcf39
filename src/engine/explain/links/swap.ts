// Two columns whose values have changed places.
import type { Raw } from '../../../model/values.ts';
import { type Differing, type Link, linkBy, type Neighbour, type SharedRow, sharedRows } from './differing.ts';

const LEAST_ROWS = 3;
/** This many different values do not change places by luck. */
const MANY_VALUES = 20;
const FIRST_ROWS = 10;

export function swapOf(own: Differing, neighbours: readonly Neighbour[]): Link | undefined {
  const isNumber = own.column.rule.kind === 'number';
  const same = (a: Raw, b: Raw) => a === b || (isNumber && a !== null && b !== null && Number(a) === Number(b));
  const isSwapped = ({ own, other }: SharedRow) => same(own.new, other.old) && same(own.old, other.new);
  const partner = neighbours.find(({ other, shared: probed }) => {
    if (!probed.slice(0, FIRST_ROWS).some(isSwapped)) return false;
    const shared = sharedRows(own.pairs, other);
    const values = shared.filter(isSwapped).map((row) => row.own.old);
    // Two flags that are each wrong at random look swapped in half of the few rows that they share.
    const least = Math.max(LEAST_ROWS, 0.9 * shared.length, Math.min(own.pairs.length, other.pairs.length) / 4);
    return values.length >= least || new Set(values).size >= MANY_VALUES;
  });
  return partner && linkBy('swapped_with', partner.other, isSwapped);
}

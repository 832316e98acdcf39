// From a segment's conditions to the slices that a comparison can be narrowed to.
import type { ConditionFacts } from './facts.ts';
import type { Bounds, Slice } from './spec.ts';
import { dayText } from './values.ts';

const OPERATORS = [
  ['at_least', '>='],
  ['above', '>'],
  ['below', '<'],
  ['at_most', '<='],
] as const;

/** The operator and the number of each bound, the lower first. */
export function comparisonsOf(bounds: Bounds): (readonly [string, string])[] {
  return OPERATORS.flatMap(([end, operator]) => (bounds[end] === undefined ? [] : [[operator, bounds[end]] as const]));
}

export function sliceOf({ column, place }: ConditionFacts): Slice {
  if (place.kind === 'bounds') return { column, bounds: place.bounds };
  if (place.kind !== 'days') return { column, value: place.kind === 'value' ? place.value : place.standIn };
  const { first, last, open } = place;
  return {
    column,
    from: open === 'start' ? undefined : dayText(first),
    before: open === 'end' ? undefined : dayText(last + 1),
  };
}

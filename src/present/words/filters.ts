import type { Filter } from '../../model/facts.ts';
import { MASK, plural, showValue } from '../../model/format.ts';
import { boundsText } from './segments.ts';

/** One phrase for each condition: a range of days has up to two. */
export function wordFilter(filter: Filter): string[] {
  if (filter.kind === 'hidden') return [MASK];
  if (filter.kind === 'where') return [filter.side ? `${filter.side}: ${filter.sql}` : filter.sql];
  if (filter.kind === 'common_end') {
    const { column, last = MASK, inclusive, leftOut } = filter;
    const later = `${plural(leftOut.old, 'old row')} and ${plural(leftOut.new, 'new row')}`;
    return [`${column} ${inclusive ? 'up to' : 'before'} ${last}, which both sides have reached (${later} left out)`];
  }
  const { slice } = filter;
  if ('value' in slice) return [`${slice.column} = ${showValue(slice.value)}`];
  if ('bounds' in slice) return [`${slice.column} ${boundsText(slice.bounds)}`];
  return (['from', 'before'] as const).flatMap((end) => (slice[end] ? `${slice.column} ${end} ${slice[end]}` : []));
}

import type { ConditionFacts, SegmentFacts, SegmentPlace } from '../../model/facts.ts';
import { clip, formatShare, showValue } from '../../model/format.ts';
import type { Condition, Segment } from '../../model/result.ts';
import { comparisonsOf, sliceOf } from '../../model/segments.ts';
import type { Bounds } from '../../model/spec.ts';
import { dayText } from '../../model/values.ts';

type Days = Extract<SegmentPlace, { kind: 'days' }>;

function rangeText({ first, last, open, oneDay }: Days): string {
  if (oneDay || (first === last && !open)) return `on ${dayText(first)}`;
  if (open === 'start') return `up to ${dayText(last)}`;
  return open === 'end' ? `from ${dayText(first)}` : `from ${dayText(first)} to ${dayText(last)}`;
}

/** What follows the column's name: `>= 10 and < 20`. */
export function boundsText(bounds: Bounds): string {
  return (
    comparisonsOf(bounds)
      .map((comparison) => comparison.join(' '))
      .join(' and ') || 'is not NULL'
  );
}

function wordCondition(condition: ConditionFacts): Condition {
  const { place } = condition;
  const slice = sliceOf(condition);
  if ('value' in slice) return slice;
  return {
    ...slice,
    value: place.kind === 'days' ? rangeText(place) : boundsText('bounds' in slice ? slice.bounds : {}),
  };
}

function conditionText({ column, place }: ConditionFacts): string {
  if (place.kind === 'hidden') return `one ${place.was} of ${column}`;
  if (place.kind === 'value') return `${column} = ${clip(showValue(place.value), 60)}`;
  return `${column} ${place.kind === 'days' ? rangeText(place) : boundsText(place.bounds)}`;
}

function textOf({ conditions, share }: SegmentFacts): string {
  const [{ column, place }] = conditions as [ConditionFacts];
  const portion = share === 1 ? 'all' : formatShare(share);
  const all = conditions.map(conditionText).join(' and ');
  if (place.kind === 'hidden') return `concentrated in ${all}`;
  if (place.kind !== 'days' || conditions.length > 1)
    return `${portion} ${place.kind === 'value' ? 'in' : 'where'} ${all}`;
  if (place.open === 'end' && share === 1 && !place.oneDay) return `starts on ${dayText(place.first)} (${column})`;
  return `${portion} ${rangeText(place)} (${column})`;
}

export function wordSegment(segment: SegmentFacts): Segment {
  const { share, size, sampled } = segment;
  const conditions = segment.conditions.map(wordCondition);
  return {
    ...(conditions[0] as Condition),
    conditions,
    share,
    size,
    text: textOf(segment),
    ...(sampled && { sampled }),
  };
}

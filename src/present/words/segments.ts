import type { SegmentFacts, SegmentPlace } from '../../model/facts.ts';
import { clip, formatShare, showValue } from '../../model/format.ts';
import type { Segment } from '../../model/result.ts';
import type { Slice } from '../../model/spec.ts';
import { dayText } from '../../model/values.ts';

type Days = Extract<SegmentPlace, { kind: 'days' }>;

function boundsOf({ first, last, open }: Days) {
  return {
    from: open === 'start' ? undefined : dayText(first),
    before: open === 'end' ? undefined : dayText(last + 1),
  };
}

export function sliceOf({ column, place }: SegmentFacts): Slice {
  if (place.kind === 'days') return { column, ...boundsOf(place) };
  return { column, value: place.kind === 'value' ? place.value : place.standIn };
}

function rangeText({ first, last, open, oneDay }: Days): string {
  if (oneDay || (first === last && !open)) return `on ${dayText(first)}`;
  if (open === 'start') return `up to ${dayText(last)}`;
  return open === 'end' ? `from ${dayText(first)}` : `from ${dayText(first)} to ${dayText(last)}`;
}

function textOf({ column, place, share }: SegmentFacts): string {
  const portion = share === 1 ? 'all' : formatShare(share);
  if (place.kind === 'hidden') return `concentrated in one ${place.was} of ${column}`;
  if (place.kind === 'value') return `${portion} in ${column} = ${clip(showValue(place.value), 60)}`;
  if (place.open === 'end' && share === 1 && !place.oneDay) return `starts on ${dayText(place.first)} (${column})`;
  return `${portion} ${rangeText(place)} (${column})`;
}

export function wordSegment(segment: SegmentFacts): Segment {
  const { column, place, share, size, sampled } = segment;
  const where =
    place.kind === 'days'
      ? { value: rangeText(place), ...boundsOf(place) }
      : { value: place.kind === 'value' ? place.value : place.standIn };
  return { column, ...where, share, size, text: textOf(segment), ...(sampled && { sampled }) };
}

// Why and where rows differ, without the constants of causes or the values of segments.
import type { CauseFacts } from '../../model/causes.ts';
import type { SegmentFacts } from '../../model/facts.ts';
import { MASK } from '../../model/format.ts';
import type { Decided } from './decided.ts';

export function maskedCause({ kind, pattern, share, side, columns, sampled, corner }: CauseFacts): Decided<CauseFacts> {
  return { kind, pattern, parameters: undefined, share, side, columns, sampled, corner };
}

export function maskedSegment(segment: SegmentFacts, standIn = MASK): Decided<SegmentFacts> {
  const { column, place, share, size, sampled } = segment;
  const was = place.kind === 'hidden' ? place.was : place.kind === 'days' ? 'range' : 'value';
  return { column, place: { kind: 'hidden', was, standIn }, share, size, sampled };
}

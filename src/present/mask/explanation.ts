// Why and where rows differ, without the constants of causes or the values of segments.
import type { ColumnCauseFacts, ConditionFacts, SegmentFacts } from '../../model/facts.ts';
import { MASK } from '../../model/format.ts';
import type { Decided } from './decided.ts';

export function maskedCause(cause: ColumnCauseFacts): Decided<ColumnCauseFacts> {
  const { kind, pattern, share, side, column, columns, sampled, corner } = cause;
  const segments = cause.segments?.map((segment) => maskedSegment(segment));
  return { kind, pattern, parameters: undefined, share, side, column, columns, sampled, corner, segments };
}

function maskedCondition({ column, place }: ConditionFacts, standIn: string): Decided<ConditionFacts> {
  const was = place.kind === 'hidden' ? place.was : place.kind === 'value' ? 'value' : 'range';
  return { column, place: { kind: 'hidden', was, standIn } };
}

export function maskedSegment(
  { conditions, share, size, sampled }: SegmentFacts,
  standInFor: (condition: ConditionFacts) => string = () => MASK,
): Decided<SegmentFacts> {
  return { conditions: conditions.map((each) => maskedCondition(each, standInFor(each))), share, size, sampled };
}

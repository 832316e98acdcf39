// What stands beside the sentences that a cause and a segment bring with them.
import { clip, formatShare, MASK, printable, showValue } from '../../model/format.ts';
import type { Cause, ColumnResult, Condition, Segment } from '../../model/result.ts';
import { matters } from '../../model/standing-out.ts';

/** The evidence of every other kind opens with its share. */
const SHARE_NOT_IN_EVIDENCE: readonly string[] = ['join_fan_out', 'same_rows'];

const LONGEST_LABEL = 40;

const inSample = (sampled?: boolean) => (sampled ? ', in a sample' : '');

export function causeName({ kind }: Cause): string {
  return kind.replaceAll('_', ' ');
}

/** `constant factor, in a sample` */
export function causeTitle(cause: Cause): string {
  const share = SHARE_NOT_IN_EVIDENCE.includes(cause.kind) ? `, ${formatShare(cause.share)} of the differences` : '';
  return `${causeName(cause)}${share}${inSample(cause.sampled)}`;
}

const sizeText = ({ size, sampled }: Segment) => `${formatShare(size)} of the rows${inSample(sampled)}`;

export function segmentExtent(segment: Segment): string {
  return `${formatShare(segment.share)} of the differences in ${sizeText(segment)}`;
}

/** `all in office = Lyon (20% of the rows)`. Only a masked segment's own text leaves its share unsaid. */
export function segmentText(segment: Segment): string {
  return `${segment.text} (${segment.value?.startsWith(MASK) ? segmentExtent(segment) : sizeText(segment)})`;
}

/** Earlier releases saved one condition, in the segment itself. */
export const conditionsOf = (segment: Segment): readonly Condition[] => segment.conditions ?? [segment];

export const isRange = ({ from, before, bounds }: Condition) => (from ?? before ?? bounds) !== undefined;

function conditionLabel(condition: Condition): string {
  const { column, value } = condition;
  return `${printable(column)} ${isRange(condition) ? printable(value ?? '') : `= ${clip(showValue(value), LONGEST_LABEL)}`}`;
}

/** `office = Lyon`, `channel = agent and day from 2026-03-01` */
export const segmentLabel = (segment: Segment): string => conditionsOf(segment).map(conditionLabel).join(' and ');

/** `differing` counts the rows in and out of it. Earlier releases saved segments that do not matter. */
export function segmentMatters({ share, size, value, from, before }: Segment, differing: number): boolean {
  // Masking hides whether it is a range, and the engine keeps one that fills the table only if it is an onset.
  const onset = value?.startsWith(MASK) || (from !== undefined && before === undefined);
  return matters({ rows: share * differing, share, size, onset });
}

/** The column's segments that none of its causes has to itself. */
export function looseSegments({ causes, segments }: ColumnResult): Segment[] {
  const taken = new Set(causes.flatMap((cause) => cause.segments ?? []).map(segmentLabel));
  return segments.filter((segment) => !taken.has(segmentLabel(segment)));
}

/** Absent where the causes cover every row, and where there is none. */
export function unexplainedText({ causes, unexplained }: ColumnResult): string | undefined {
  return causes.length > 0 && unexplained
    ? `${formatShare(unexplained)} of differing values have no known cause.`
    : undefined;
}

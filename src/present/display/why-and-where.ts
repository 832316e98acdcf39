// What stands beside the sentences that a cause and a segment bring with them.
import { clip, formatShare, MASK, printable, showValue } from '../../model/format.ts';
import type { Cause, Segment } from '../../model/result.ts';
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

/** `office = Lyon`, `day from 2026-03-01` */
export function segmentLabel({ column, value, from, before }: Segment): string {
  const place = (from ?? before) ? printable(value ?? '') : `= ${clip(showValue(value), LONGEST_LABEL)}`;
  return `${printable(column)} ${place}`;
}

/** `differing` counts the rows in and out of it. Earlier releases saved segments that do not matter. */
export function segmentMatters({ share, size, value, from, before }: Segment, differing: number): boolean {
  // Masking hides whether it is a range, and the engine keeps one that fills the table only if it is an onset.
  const onset = value?.startsWith(MASK) || (from !== undefined && before === undefined);
  return matters({ rows: share * differing, share, size, onset });
}

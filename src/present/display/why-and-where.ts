// What stands beside the sentences that a cause and a segment bring with them.
import { formatShare } from '../../model/format.ts';
import type { Cause, Segment } from '../../model/result.ts';

/** The evidence of every other kind opens with its share. */
const SHARE_NOT_IN_EVIDENCE: readonly string[] = ['join_fan_out', 'same_rows'];

const inSample = (sampled?: boolean) => (sampled ? ', in a sample' : '');

export function causeName({ kind }: Cause): string {
  return kind.replaceAll('_', ' ');
}

/** `constant factor, in a sample` */
export function causeTitle(cause: Cause): string {
  const share = SHARE_NOT_IN_EVIDENCE.includes(cause.kind) ? `, ${formatShare(cause.share)} of the differences` : '';
  return `${causeName(cause)}${share}${inSample(cause.sampled)}`;
}

export function segmentExtent({ share, size, sampled }: Segment): string {
  return `${formatShare(share)} of the differences in ${formatShare(size)} of the rows${inSample(sampled)}`;
}

export function segmentText(segment: Segment): string {
  return `${segment.text} (${segmentExtent(segment)})`;
}

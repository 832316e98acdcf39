import { formatCount, formatEstimate, formatShare } from '../../model/format.ts';
import type { Cause, KeyFinding, KeyResult, Segment } from '../../model/result.ts';
import { dim, fit, joined, type Line, strong, toned, wrap } from '../text/line.ts';

export const KEY_FINDINGS: Record<KeyFinding, { readonly title: string; readonly noun: string }> = {
  only_old: { title: 'only in old', noun: 'missing' },
  only_new: { title: 'only in new', noun: 'phantom' },
  duplicates_old: { title: 'duplicated in old', noun: 'duplicated' },
  duplicates_new: { title: 'duplicated in new', noun: 'duplicated' },
};

export function findingsOf(key: KeyResult | null | undefined): KeyFinding[] {
  return (Object.keys(KEY_FINDINGS) as KeyFinding[]).filter((finding) => key && key[finding] > 0);
}

export function findingCount(key: KeyResult, finding: KeyFinding): string {
  return formatEstimate(key[finding], key.estimated && finding.startsWith('only'));
}

/** A word in the margin, so that the lines under one another read as a form. */
export function margin(word: string): Line {
  return fit([strong(word)], 6);
}

export function keyCountsLine(key: KeyResult): Line {
  const count = (finding: KeyFinding) => [
    toned(key[finding] > 0 ? 'bad' : undefined, findingCount(key, finding)),
    dim(` ${KEY_FINDINGS[finding].title.replace(' in', '')}`),
  ];
  const duplicates = `${formatCount(key.duplicates_old)} → ${formatCount(key.duplicates_new)}`;
  return joined([
    [formatEstimate(key.matched, key.estimated), dim(' matched')],
    count('only_old'),
    count('only_new'),
    key.duplicates_old + key.duplicates_new > 0 && [toned(key.uneven ? 'bad' : 'warn', duplicates), dim(' duplicates')],
  ]);
}

const inSample = (sampled?: boolean) => (sampled ? ', in a sample' : '');

function causeTitle({ kind, share, sampled }: Cause): string {
  return `${kind.replaceAll('_', ' ')} (${formatShare(share)} of the differences${inSample(sampled)})`;
}

export function causeLines(causes: readonly Cause[], width: number): Line[] {
  return causes.flatMap((cause) => [
    ...wrap(causeTitle(cause), width, { lead: margin('Why'), tone: 'warn' }),
    ...wrap(cause.evidence, width, { lead: margin('') }),
    ...wrap(cause.advice, width, { lead: margin('Fix') }),
  ]);
}

export function segmentExtent({ share, size, sampled }: Segment): string {
  return `${formatShare(share)} of the differences in ${formatShare(size)} of the rows${inSample(sampled)}`;
}

export function segmentLines(segments: readonly Segment[], width: number): Line[] {
  return segments.flatMap((segment, index) =>
    wrap(`${segment.text}: ${segmentExtent(segment)}`, width, { lead: margin(index === 0 ? 'Where' : '') }),
  );
}

export function noteLines(notes: readonly string[], width: number): Line[] {
  return notes.flatMap((note) => wrap(note, width, { lead: margin('Note') }));
}

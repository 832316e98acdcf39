import type { Cause, KeyResult, Segment } from '../../model/result.ts';
import { SIDES } from '../../model/sides.ts';
import { duplicateCounts, keyCount } from '../../present/display/key-findings.ts';
import { type Sentence, sentenceText } from '../../present/display/sentence.ts';
import { causeTitle, segmentText } from '../../present/display/why-and-where.ts';
import { dim, fit, joined, type Line, strong, toned, wrap } from '../text/line.ts';

/** A word in the margin, so that the lines under one another read as a form. */
export function margin(word: string): Line {
  return fit([strong(word)], 6);
}

export function keyCountsLine(key: KeyResult): Line {
  const only = SIDES.map((side) => [
    toned(key[`only_${side}`] > 0 ? 'bad' : undefined, keyCount(key, `only_${side}`)),
    dim(` only ${side}`),
  ]);
  const duplicates = [toned(key.uneven ? 'bad' : 'warn', duplicateCounts(key)), dim(' duplicates')];
  return joined([
    [keyCount(key, 'matched'), dim(' matched')],
    ...only,
    key.duplicates_old + key.duplicates_new > 0 && duplicates,
  ]);
}

export function causeLines(causes: readonly Cause[], width: number): Line[] {
  return causes.flatMap((cause) => [
    ...wrap(causeTitle(cause), width, { lead: margin('Why'), tone: 'warn' }),
    ...wrap(cause.evidence, width, { lead: margin('') }),
    ...wrap(cause.advice, width, { lead: margin('Fix') }),
  ]);
}

export function segmentLines(segments: readonly Segment[], width: number): Line[] {
  return segments.flatMap((segment, index) =>
    wrap(segmentText(segment), width, { lead: margin(index === 0 ? 'Where' : '') }),
  );
}

export function noteLines(notes: readonly Sentence[], width: number): Line[] {
  return notes.flatMap((note) => wrap(sentenceText(note), width, { lead: margin('Note') }));
}

// What `present` has worded, with a label for the margin.
import type { Cause, Segment, TableResult } from '../../../model/result.ts';
import { type Sentence, sentenceText } from '../../../present/display/sentence.ts';
import { caveats, tableRemarks } from '../../../present/display/table-remarks.ts';
import { causeTitle, segmentText } from '../../../present/display/why-and-where.ts';
import type { Remark } from '../remarks.tsx';

export function causeRemarks(causes: readonly Cause[]): Remark[] {
  return causes.flatMap((cause): Remark[] => [
    { label: 'Why', text: causeTitle(cause), tone: 'warn' },
    { text: cause.evidence },
    { label: 'Fix', text: cause.advice },
  ]);
}

export function segmentRemarks(segments: readonly Segment[]): Remark[] {
  return segments.map((segment, index) => ({ label: index === 0 ? 'Where' : '', text: segmentText(segment) }));
}

export function noteRemarks(notes: readonly Sentence[]): Remark[] {
  return notes.map((note) => ({ label: 'Note', text: sentenceText(note) }));
}

/** All the notes on a table, in the order that they are shown. */
export function tableNotes(result: TableResult): Remark[] {
  return noteRemarks([...caveats(result), ...tableRemarks(result)]);
}

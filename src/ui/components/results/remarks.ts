// What `present` has worded, with a label for the margin.
import { plural } from '../../../model/format.ts';
import type { Cause, ColumnResult, Segment, TableResult } from '../../../model/result.ts';
import { type Sentence, sentenceText } from '../../../present/display/sentence.ts';
import { caveats, tableRemarks } from '../../../present/display/table-remarks.ts';
import { causeTitle, looseSegments, segmentText, unexplainedText } from '../../../present/display/why-and-where.ts';
import type { Remark } from '../remarks.tsx';

export function causeRemarks(causes: readonly Cause[]): Remark[] {
  return causes.flatMap((cause): Remark[] => [
    { label: 'Why', text: causeTitle(cause), tone: 'warn' },
    { text: cause.evidence },
    { label: 'Fix', text: cause.advice },
    ...segmentRemarks(cause.segments ?? []),
  ]);
}

export function segmentRemarks(segments: readonly Segment[]): Remark[] {
  return segments.map((segment, index) => ({ label: index === 0 ? 'Where' : '', text: segmentText(segment) }));
}

/** Where room is short, a column has at most this many `causes`, and this many `segments` under each. */
export type Brevity = { readonly causes: number; readonly segments: number };

/** Each cause with its slices, and then what is left. Only the first cause keeps its advice where room is short. */
export function accountRemarks(column: ColumnResult, most?: Brevity): Remark[] {
  const causes = column.causes
    .slice(0, most?.causes)
    .flatMap((cause, index) =>
      causeRemarks([{ ...cause, segments: cause.segments?.slice(0, most?.segments) }]).filter(
        ({ label }) => !most || index === 0 || label !== 'Fix',
      ),
    );
  const more = column.causes.length - (most?.causes ?? Infinity);
  const rest = [more > 0 && `${plural(more, 'more cause')}.`, unexplainedText(column)].filter(Boolean).join(' ');
  return [
    ...causes,
    ...(rest ? [{ label: 'Rest', text: rest }] : []),
    ...segmentRemarks(looseSegments(column).slice(0, most?.segments)),
  ];
}

export function noteRemarks(notes: readonly Sentence[]): Remark[] {
  return notes.map((note) => ({ label: 'Note', text: sentenceText(note) }));
}

/** All the notes on a table, in the order that they are shown. */
export function tableNotes(result: TableResult): Remark[] {
  return noteRemarks([...caveats(result), ...tableRemarks(result)]);
}

// Every state has a glyph and a word, so that none depends on colour.
import type { Status, Verdict } from '../../model/result.ts';
import type { StepState, TraceStep } from '../../model/trace.ts';
import { type Tone as ResultTone, STATUS_TONES, VERDICTS } from '../../present/display/tones.ts';
import type { Tone } from '../theme.ts';
import { Dim, Span } from './text.tsx';

const GLYPHS: Record<ResultTone, string> = { good: '✓', warn: '!', bad: '✗', unknown: '!' };

export const VERDICT_WIDTH = 14;
export const STATUS_WIDTH = 9;

export type StepMark = { readonly glyph: string; readonly word: string; readonly tone: Tone };

/** For the tables of a trace and the cuts of a model. */
export const STEP_MARKS: Record<'root' | StepState | NonNullable<TraceStep['cleared']>, StepMark> = {
  root: { glyph: '◆', word: 'starts here', tone: 'bad' },
  diverges: { glyph: '✗', word: 'diverges', tone: 'bad' },
  unrelated: { glyph: '~', word: 'unrelated', tone: 'warn' },
  too_small: { glyph: '~', word: 'too small', tone: 'warn' },
  waived: { glyph: '~', word: 'waived', tone: 'warn' },
  agrees: { glyph: '✓', word: 'agrees', tone: 'good' },
  comparing: { glyph: '●', word: 'comparing', tone: 'accent' },
  error: { glyph: '!', word: 'error', tone: 'warn' },
  unchecked: { glyph: '○', word: 'unchecked', tone: 'warn' },
  not_compared: { glyph: '·', word: 'not compared', tone: 'dim' },
};

export function Mark({ glyph, word, tone }: StepMark) {
  return <Span tone={tone}>{`${glyph} ${word}`}</Span>;
}

function ResultMark({ tone, word }: { readonly tone: ResultTone; readonly word: string }) {
  return <Mark glyph={GLYPHS[tone]} word={word} tone={tone} />;
}

export function StatusMark({ status }: { readonly status: Status }) {
  return <ResultMark tone={STATUS_TONES[status]} word={status} />;
}

export function VerdictMark({ verdict }: { readonly verdict: Verdict }) {
  return <ResultMark tone={VERDICTS[verdict].tone} word={verdict.replace('_', ' ')} />;
}

export function ProgressBar({ fraction, width }: { readonly fraction: number; readonly width: number }) {
  const filled = Math.round(Math.max(0, Math.min(1, fraction)) * width);
  return (
    <Span>
      <Span tone="accent">{'━'.repeat(filled)}</Span>
      <Dim>{'─'.repeat(width - filled)}</Dim>
    </Span>
  );
}

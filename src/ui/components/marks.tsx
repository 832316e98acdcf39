// Every state has a glyph and a word, so that none depends on colour.
import type { Status, Verdict } from '../../model/result.ts';
import { STATUS_TONES, type Tone, VERDICTS } from '../../present/display/tones.ts';
import { Dim, Span } from './text.tsx';

const GLYPHS: Record<Tone, string> = { good: '✓', warn: '!', bad: '✗', unknown: '!' };

export const VERDICT_WIDTH = 14;
export const STATUS_WIDTH = 9;

function Mark({ tone, word }: { readonly tone: Tone; readonly word: string }) {
  return <Span tone={tone}>{`${GLYPHS[tone]} ${word}`}</Span>;
}

export function StatusMark({ status }: { readonly status: Status }) {
  return <Mark tone={STATUS_TONES[status]} word={status} />;
}

export function VerdictMark({ verdict }: { readonly verdict: Verdict }) {
  return <Mark tone={VERDICTS[verdict].tone} word={verdict.replace('_', ' ')} />;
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

// Every state has a glyph and a word, so that none depends on colour.

import type { Status, Verdict } from '../../model/result.ts';
import { STATUS_TONES, type Tone, VERDICTS } from '../../present/display/tones.ts';
import { keyOf } from '../keys.ts';
import type { Task } from '../state/task.ts';
import { BLANK, dim, type Line, type Span, toned, wrap } from '../text/line.ts';

const GLYPHS: Record<Tone, string> = { good: '✓', warn: '!', bad: '✗', unknown: '!' };

export const VERDICT_WIDTH = 14;
export const STATUS_WIDTH = 9;

const mark = (tone: Tone, word: string) => toned(tone, `${GLYPHS[tone]} ${word}`);

export function statusMark(status: Status): Span {
  return mark(STATUS_TONES[status], status);
}

export function verdictMark(verdict: Verdict): Span {
  return mark(VERDICTS[verdict].tone, verdict.replace('_', ' '));
}

export function errorLines(message: string, width: number): Line[] {
  return wrap(message, width, { tone: 'bad', lead: [toned('bad', '✗ ')] });
}

/** Stands in for a task's answer until there is one. */
export function taskLines(task: Task<unknown>, doing: string, width: number): Line[] {
  if (task.error === undefined) return task.running ? [[dim(`${doing}...`)]] : [];
  return [...errorLines(task.error, width), BLANK, [`Press ${keyOf('rerun')} to try again.`]];
}

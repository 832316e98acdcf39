// Every state has a glyph and a word, so that none depends on colour.
import { plural } from '../../model/format.ts';
import type { Status, Verdict } from '../../model/result.ts';
import { keyOf } from '../keys.ts';
import type { Task } from '../state/task.ts';
import { BLANK, dim, type Line, type Span, type Tone, toned, wrap } from '../text/line.ts';

const GLYPHS: Partial<Record<Tone, string>> = { good: '✓', warn: '!', bad: '✗' };

export const STATUS_TONES: Record<Status, Tone> = {
  PASS: 'good',
  WARN: 'warn',
  FAIL: 'bad',
  TIMEOUT: 'warn',
  ERROR: 'warn',
};

export const VERDICTS: Record<Verdict, { readonly tone: Tone; readonly meaning: string }> = {
  equal: { tone: 'good', meaning: 'Shared rows and totals are the same' },
  rounding: { tone: 'good', meaning: 'They agree within the tolerance' },
  cardinality: { tone: 'warn', meaning: 'Shared rows agree; totals differ because rows were added or lost' },
  not_compared: { tone: 'warn', meaning: 'It could not be compared, which is never a pass' },
  values: { tone: 'bad', meaning: 'Shared rows differ, though no total shows it' },
  tails: { tone: 'bad', meaning: 'The sum differs and the trimmed sum agrees: a few outliers' },
  systemic: { tone: 'bad', meaning: 'The trimmed sum differs' },
  missing: { tone: 'bad', meaning: 'The column is on one side only' },
};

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

const AGES = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

export function ago(moment: string): string {
  const seconds = (Date.now() - Date.parse(moment)) / 1000;
  const [unit, length] = AGES.find(([, length]) => seconds >= length) ?? [];
  return unit ? `${plural(Math.floor(seconds / length), unit)} ago` : 'just now';
}

export function momentText(moment: string): string {
  return moment.replace(/^(\d{4}-\d\d-\d\d)T(\d\d:\d\d).*Z$/, '$1 $2 UTC');
}

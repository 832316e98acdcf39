import type { Status, Verdict } from '../../model/result.ts';

/** How a reader should take something. Each front end has its own colours and glyphs for it. */
export type Tone = 'good' | 'warn' | 'bad' | 'unknown';

export const STATUS_TONES: Record<Status, Tone> = {
  PASS: 'good',
  WARN: 'warn',
  FAIL: 'bad',
  TIMEOUT: 'unknown',
  ERROR: 'unknown',
};

export const VERDICTS: Record<Verdict, { readonly tone: Tone; readonly meaning: string }> = {
  equal: { tone: 'good', meaning: 'Shared rows and totals are the same' },
  rounding: { tone: 'good', meaning: 'They agree within the tolerance' },
  cardinality: { tone: 'warn', meaning: 'Shared rows agree; totals differ because rows were added or lost' },
  not_compared: { tone: 'unknown', meaning: 'It could not be compared, which is never a pass' },
  values: { tone: 'bad', meaning: 'Shared rows differ, though no total shows it' },
  tails: { tone: 'bad', meaning: 'The sum differs and the trimmed sum agrees: a few outliers' },
  systemic: { tone: 'bad', meaning: 'The trimmed sum differs' },
  missing: { tone: 'bad', meaning: 'The column is on one side only' },
};

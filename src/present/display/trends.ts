// How a table moves from run to run, and from round to round of a watch.
import { pointText } from '../../model/format.ts';
import type { TrendPoint, WatchEnd } from '../../model/gate.ts';
import type { TableResult } from '../../model/result.ts';
import type { Tone } from './tones.ts';

type Change = NonNullable<TableResult['change']>;

export type TonedText = { readonly text: string; readonly tone: Tone };

const TREND_STEPS = 5;

export function changeText({ kind, text }: Change): string {
  return kind === 'same' ? 'no change' : [kind, text].filter(Boolean).join(', ');
}

/** Its change since the last run, if there is one to tell. */
export function movement({ change }: TableResult): TonedText | undefined {
  if (!change || change.kind === 'same') return undefined;
  return { text: changeText(change), tone: change.kind === 'fixed' || change.kind === 'better' ? 'good' : 'bad' };
}

/** The latest points, oldest first: `2.97% → 0.41% → PASS`. */
export function trendText(points: readonly TrendPoint[]): string {
  return points.slice(-TREND_STEPS).map(pointText).join(' → ');
}

export const WATCH_ENDS: Record<WatchEnd, TonedText> = {
  passed: { tone: 'good', text: 'Watch ended: nothing is left to fix' },
  empty: { tone: 'warn', text: 'Watch ended: only tables with no rows are left' },
  budget: { tone: 'warn', text: 'Watch ended: another round would pass the scan budget' },
  rounds: { tone: 'warn', text: 'Watch ended: that was the last round' },
  stopped: { tone: 'warn', text: 'Watch stopped' },
};

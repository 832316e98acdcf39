// Wording shared by the explorer, the reports and the engine's sentences.
import type { TrendPoint } from './gate.ts';
import type { Cost, SideCost, TableResult } from './result.ts';
import { type Both, both } from './sides.ts';

/** Stands for a value under `mask`. */
export const MASK = '•••';

/** Groups digits by hand: the first use of Intl costs more than a small comparison. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** A share as a percentage that never rounds a difference away to 0% or 100%. */
export function formatShare(share: number): string {
  const percent = Math.abs(share) * 100;
  const sign = share < 0 ? '-' : '';
  if (percent === 0) return '0%';
  if (percent > 99.9 && percent < 100) return `${sign}99.9%`;
  if (percent < 0.0001) return `${sign}${percent.toExponential(0)}%`;
  return `${sign}${Number(percent.toPrecision(percent < 0.01 ? 1 : 3))}%`;
}

export function formatGap(gap: number): string {
  return `${gap > 0 ? '+' : ''}${formatShare(gap)}`;
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];
  const step = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** step).toPrecision(3))} ${units[step]}`;
}

const NAMED_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Spells out characters that would move the cursor, reorder text or not show at all. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\u00a0\u00ad\u200b\u2060\ufeff]/gu,
    (char) => NAMED_ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A cell for people to read: NULL, 'NULL', '' and ' ' all look different. */
export function showValue(value: string | null): string {
  if (value === null) return 'NULL';
  return /^$|^\s|\s$|^NULL$|^'.*'$/s.test(value) ? `'${printable(value)}'` : printable(value);
}

/** Cuts text to at most `limit` characters, and marks the cut. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/\p{Cs}$/u, '')}…`;
}

/** Shows two long values around the first place where they differ, so that cutting never makes them look alike. */
export function showPair(values: Both<string | null>, limit: number): Both<string> {
  const shown = both((side) => showValue(values[side]));
  if (shown.old.length <= limit && shown.new.length <= limit) return shown;
  let shared = 0;
  while (shared < shown.old.length && shown.old[shared] === shown.new[shared]) shared++;
  const start = shared < limit - 1 || shown.old === shown.new ? 0 : shared - Math.floor(limit / 2);
  return both((side) => clip(start ? `…${shown[side].slice(start).replace(/^\p{Cs}/u, '')}` : shown[side], limit));
}

export function formatEstimate(count: number, estimated: boolean): string {
  return `${estimated ? '≈' : ''}${formatCount(count)}`;
}

export function formatSeconds(seconds: number): string {
  if (seconds < 59.5) return `${Number(seconds.toPrecision(2))} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

export function formatUsd(usd: number): string {
  return usd > 0 && usd < 0.01 ? 'under 0.01 USD' : `${usd.toFixed(2)} USD`;
}

/** What some tables cost together. Bytes and price appear only where a service counts them. */
export function formatCost(costs: readonly Cost[]): string {
  const total = (figure: keyof SideCost | 'usd') => costs.reduce((sum, cost) => sum + cost[figure], 0);
  const parts = [
    `${formatCount(total('queries'))} ${total('queries') === 1 ? 'query' : 'queries'}`,
    `${plural(total('rows_fetched'), 'row')} fetched`,
  ];
  if (total('bytes_scanned') > 0) parts.push(`${formatBytes(total('bytes_scanned'))} scanned`);
  if (total('usd') > 0) parts.push(formatUsd(total('usd')));
  return parts.join(', ');
}

/** The ways in which a result covers or shows less than the whole table. */
export function scopeLabels({ sample, filters, masked }: TableResult): string[] {
  const labels = sample !== undefined && sample < 1 ? [`sampled ${formatShare(sample)}`] : [];
  if (filters.length > 0) labels.push('filtered');
  if (masked) labels.push('masked');
  return labels;
}

/** A point of a trend in a word: `2.97%`, or the status when there is no difference to measure. */
export function pointText({ status, drift, empty }: TrendPoint): string {
  if (empty) return 'no rows';
  return drift?.share ? formatShare(drift.share) : status;
}

// Wording shared by the explorer, the reports and the engine's sentences.
import { writeFigure } from './figure.ts';
import type { TrendPoint } from './gate.ts';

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

export function formatEstimate(count: number, estimated: boolean): string {
  return writeFigure(formatCount(count), estimated);
}

/** A point of a trend in a word: `2.97%`, or the status when there is no difference to measure. */
export function pointText({ status, drift, empty }: TrendPoint): string {
  if (empty) return 'no rows';
  return drift?.share ? formatShare(drift.share) : status;
}

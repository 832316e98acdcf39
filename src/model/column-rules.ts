// The rules with which a user says that a kind of difference is intended.
import { MICROS } from './values.ts';

export const RULE_NAMES = [
  'unordered',
  'json',
  'trimmed',
  'caseless',
  'unicode',
  'empty_is_null',
  'relabelled',
] as const;
export type RuleName = (typeof RULE_NAMES)[number];

const MICROS_IN = { ms: MICROS.millisecond, s: MICROS.second, m: MICROS.minute, h: MICROS.hour, d: MICROS.day };
export const DURATION = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)$/;
export const ABS_TOLERANCE_HINT = 'an amount (0.005) or a time (500ms, 2s, 5m, 1h, 1d)';

export function durationMicros(duration: string): number {
  const [, amount, unit] = DURATION.exec(duration) ?? [];
  return Math.round(Number(amount) * MICROS_IN[unit as keyof typeof MICROS_IN]);
}

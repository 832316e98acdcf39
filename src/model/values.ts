// Turns values as the engines send them (see `plainValue`) into text that is the same whichever engine sent it.

import { INFINITE_TICKS, type TimeType, ticksPerDay } from './column-type.ts';
import type { NumberRule, Rule } from './rule.ts';
import { otherSide, type Side } from './sides.ts';
import { asWritten, IN_MILLIS } from './written.ts';

export type Raw = string | null;
export type Nested = Raw | readonly Nested[];

export function parseFloating(raw: string): number {
  const value = Number(raw);
  if (!Number.isNaN(value)) return value;
  return /inf/i.test(raw) ? (raw.startsWith('-') ? -Infinity : Infinity) : Number.NaN;
}

export function parseNested(raw: string): Nested {
  return JSON.parse(raw.replace(/[^ -\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`));
}

export function floorDivide(a: bigint, b: bigint): bigint {
  return (a < 0n ? a - b + 1n : a) / b;
}

/** Microseconds in each unit, the largest first. */
export const MICROS = { day: 864e8, hour: 36e8, minute: 6e7, second: 1e6, millisecond: 1000, microsecond: 1 };

const MS_PER_DAY = 86_400_000;
const LAST_DAY = 100_000_000;

export function dayText(day: number): string {
  if (Math.abs(day) >= LAST_DAY) return day > 0 ? 'infinity' : '-infinity';
  return new Date(day * MS_PER_DAY).toISOString().slice(0, -14);
}

export function dayNumber(text: string): number {
  return Date.parse(text.slice(0, 10)) / MS_PER_DAY;
}

export const NANOS_PER_DAY = 86_400_000_000_000n;

export function nanosOf(raw: string, type: TimeType): bigint {
  const ticks = BigInt(raw.endsWith(IN_MILLIS) ? raw.slice(0, -IN_MILLIS.length) : raw);
  const infinite = INFINITE_TICKS[type.family];
  if (ticks === infinite || ticks === -infinite) return (ticks / infinite) * INFINITE_TICKS.date * NANOS_PER_DAY;
  return ticks * (NANOS_PER_DAY / ticksPerDay(type));
}

function showTime(raw: string, type: TimeType): string {
  const nanos = nanosOf(raw, type);
  const day = floorDivide(nanos, NANOS_PER_DAY);
  if (type.family === 'date' || Math.abs(Number(day)) >= LAST_DAY) return dayText(Number(day));
  const inDay = nanos - day * NANOS_PER_DAY;
  const clock = new Date(Number(inDay / 1_000_000n)).toISOString().slice(11, 19);
  const fraction = String(inDay % 1_000_000_000n)
    .padStart(9, '0')
    .replace(/(000)+$/, '');
  return `${dayText(Number(day))} ${clock}${fraction && `.${fraction}`}`;
}

/** The fewest digits that give the same 32-bit number back. */
function shortestSingle(value: number): number {
  const candidates = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return candidates.find((short) => Math.fround(short) === value) ?? value;
}

/** Text is read with places to spare. Those that are zero, and that the other side lacks, are left off. */
export function withoutSparePlaces({ types, written }: NumberRule, side: Side, digits: string): string {
  if (!written?.stored[side]) return digits;
  const other = types[otherSide(side)];
  const kept = other.family === 'exact' && !written.stored[otherSide(side)] ? other.scale : 0;
  return digits.replace(new RegExp(`(\\.\\d{${kept},}?)0*$`), '$1').replace(/\.$/, '');
}

export function show(rule: Rule, side: Side, raw: Raw): Raw {
  if (raw === null) return null;
  const text = asWritten(rule, side, raw);
  if (text !== undefined) return text;
  switch (rule.kind) {
    case 'number': {
      const type = rule.types[side];
      if (type.family === 'exact') return withoutSparePlaces(rule, side, raw.replace(/^(-?)\./, '$10.'));
      return String(type.single ? shortestSingle(parseFloating(raw)) : parseFloating(raw));
    }
    case 'time':
      return showTime(raw, rule.types[side]);
    case 'boolean':
      return String(raw === '1');
    case 'text':
      return raw;
    default:
      return showNested(rule, side, parseNested(raw));
  }
}

export function showNested(rule: Rule, side: Side, value: Nested | undefined): string {
  if (value === null || value === undefined) return 'NULL';
  if (typeof value === 'string') {
    const shown = String(show(rule, side, value));
    return rule.kind === 'text' || asWritten(rule, side, value) !== undefined ? JSON.stringify(shown) : shown;
  }
  if (rule.kind === 'array') return `[${value.map((item) => showNested(rule.element, side, item)).join(', ')}]`;
  const entries =
    rule.kind === 'map'
      ? value.map((entry) => `${showNested(rule.key, side, entry?.[0])}: ${showNested(rule.value, side, entry?.[1])}`)
      : (rule.kind === 'struct' ? rule.fields : []).map(
          (field, index) => `${field.names.old}: ${showNested(field.rule, side, value[index])}`,
        );
  return `{${entries.join(', ')}}`;
}

// Reads text as the array, map or struct that the other side holds.

import { bracedArrayJson } from './braced-array.ts';
import { ticksPerDay } from './column-type.ts';
import { Decimal } from './decimal.ts';
import { type Json, jsonSpelling, parseJson } from './json-content.ts';
import { dropsDigits, isNested, mayBeInMillis, type NumberRule, type Rule, type TimeRule } from './rule.ts';
import { otherSide, type Side } from './sides.ts';
import { unquotedJson } from './unquoted.ts';
import { dayNumber, dayText, floorDivide, NANOS_PER_DAY, type Nested } from './values.ts';
import { IN_MILLIS, NOT_FINITE, SPELLINGS } from './written.ts';

const whole = (pattern: string) => new RegExp(`^(?:${pattern})$`);
const [FRACTION, MOMENT, UUID] = [whole(SPELLINGS.fraction), whole(SPELLINGS.moment), whole(SPELLINGS.uuid)];

/** Leaves are as `plainValue` would give them. `undefined` if the text is no such value. */
export function readNested(rule: Rule, side: Side, text: string): Nested | undefined {
  // The text `null` is not NULL.
  const read = (json: Json | undefined) => readPart(rule, side, json) ?? undefined;
  const fromJson = read(parseJson(text));
  if (!rule.written?.unquoted) return fromJson;
  return fromJson ?? read(unquotedJson(rule, text)) ?? read(bracedArrayJson(rule, text));
}

const allRead = (parts: readonly (Nested | undefined)[]) =>
  parts.includes(undefined) ? undefined : (parts as Nested[]);

function readPart(rule: Rule, side: Side, json: Json | undefined): Nested | undefined {
  if (json === undefined || json === null) return json;
  if (!isNested(rule)) return readLeaf(rule, side, json);
  if (rule.kind === 'array') {
    return Array.isArray(json) ? allRead(json.map((item) => readPart(rule.element, side, item))) : undefined;
  }
  if (!(json instanceof Map)) return undefined;
  if (rule.kind === 'map') {
    // JSON has only strings for keys.
    const keyOf = (key: string) => (rule.key.kind === 'text' ? key : unquotedJson(rule.key, key));
    return allRead(
      [...json].map(([key, value]) =>
        allRead([readPart(rule.key, side, keyOf(key)), readPart(rule.value, side, value)]),
      ),
    );
  }
  // Writers leave out the fields that are NULL.
  const left = new Map([...json].map(([name, value]) => [name.toLowerCase(), value]));
  if (left.size < json.size || rule.kind !== 'struct') return undefined;
  const fields = rule.fields.map((field) => {
    const name = field.names[side].toLowerCase();
    const value = left.get(name) ?? null;
    left.delete(name);
    return readPart(field.rule, side, value);
  });
  return left.size === 0 ? allRead(fields) : undefined;
}

function readLeaf(rule: Rule, side: Side, json: NonNullable<Json>): string | undefined {
  if (rule.kind === 'boolean') return typeof json === 'boolean' ? String(Number(json)) : undefined;
  if (rule.kind === 'number') return readNumber(rule, side, json);
  const type = rule.kind === 'text' ? rule.types[otherSide(side)] : undefined;
  if (type?.family === 'text' && type.json) return jsonSpelling(json);
  if (typeof json !== 'string') return undefined;
  if (rule.kind === 'time') return readTime(rule, side, json);
  if (type?.family !== 'text') return undefined;
  if (type.uuid) return UUID.test(json) ? json.toLowerCase() : undefined;
  return type.padded ? json.replace(/ +$/, '') : json;
}

function readNumber(rule: NumberRule, side: Side, json: NonNullable<Json>): string | undefined {
  const type = rule.types[otherSide(side)];
  const bare = typeof json === 'object' && 'number' in json ? json.number : undefined;
  if (bare === undefined || !FRACTION.test(bare)) {
    const word = (typeof json === 'string' ? json : (bare ?? '')).toLowerCase();
    return type.family === 'float' ? Object.entries(NOT_FINITE).find(([, all]) => all.includes(word))?.[0] : undefined;
  }
  if (type.family === 'exact') {
    const value = new Decimal(bare);
    return rule.whole && !value.isInteger() ? undefined : value.toFixed();
  }
  const held = type.single ? Math.fround(Number(bare)) : Number(bare);
  if (!Number.isFinite(held)) return undefined;
  // An id that lost digits in a float.
  return /^-?\d{1,20}$/.test(bare) && BigInt(bare) !== BigInt(held) ? undefined : bare;
}

function readTime(rule: TimeRule, side: Side, text: string): string | undefined {
  const [, date = '', hour, minute, second, fraction = '', sign, zoneHour, zoneMinute] = MOMENT.exec(text) ?? [];
  const day = dayNumber(date);
  if (Number.isNaN(day) || dayText(day) !== date) return undefined;
  const minutes = (hours = '0', rest = '0') => 60 * Number(hours) + Number(rest);
  const utcMinutes = minutes(hour, minute) - (sign === '-' ? -1 : 1) * minutes(zoneHour, zoneMinute);
  const seconds = 86_400 * day + 60 * utcMinutes + Number(second ?? 0);
  const nanos = BigInt(seconds) * 1_000_000_000n + BigInt(fraction.padEnd(9, '0'));
  const unit = NANOS_PER_DAY / ticksPerDay(rule.types[side]);
  if (nanos % unit !== 0n && !dropsDigits(rule)) return undefined;
  return `${floorDivide(nanos, unit)}${fraction.length === 3 && mayBeInMillis(rule, side) ? IN_MILLIS : ''}`;
}

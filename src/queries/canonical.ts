// A value rounded into its cell, as SQL: the form in which it enters a hash.

import { INFINITE_TICKS, ticksPerDay } from '../model/column-type.ts';
import { dropsDigits, isNested, mayBeInMillis, numberElement, type Rule, type TimeRule } from '../model/rule.ts';
import { otherSide, SIDES } from '../model/sides.ts';
import { AS_WRITTEN } from '../model/written.ts';
import { canonicalNumber, numberRoundedAway } from './canonical-number.ts';
import type { Canonical, Hashing } from './hashing.ts';
import { jsonProof } from './json-proof.ts';
import type { Quantization } from './quantization.ts';
import { isInMillis, readValue } from './reading.ts';
import { inline } from './select.ts';
import { asBigint, commaJoined, floorDivide } from './sql.ts';
import { textInForms } from './text-forms.ts';
import { isWritten, nestedText, type OnSide, plainValue, typedValue, unreadText } from './values.ts';

type Context = OnSide & { readonly hashing: Hashing };

/** Two values agree if all their parts are equal. */
export function canonical(on: Context, rule: Rule, stored: string, quantization: Quantization): Canonical[] {
  const word = listWord(on, rule, stored, quantization);
  if (word) return [{ as: 'bigint', sql: word }];
  if (!rule.written || rule.kind === 'text') return partsOf(on, rule, stored, quantization);
  if (isNested(rule)) return [{ as: 'text', sql: on.bind(jsonProof(on, rule, stored)) }];
  const { parts, unread } = readParts(on, rule, stored, quantization);
  return [...parts, { as: 'bigint', sql: on.bind(on.hashing.textWord(unread)) }];
}

/** An array of numbers as one integer, if the hashing can make one without printing them. */
export function listWord(on: Context, rule: Rule, stored: string, quantization: Quantization): string | undefined {
  const element = numberElement(rule);
  if (!element || !on.hashing.listWord) return undefined;
  const parts = canonicalNumber({ ...on, bind: inline }, element, 'item', quantization);
  return on.bind(on.hashing.listWord(stored, 'item', parts));
}

/** What a written cell reads as, and its text if it does not: that keeps it apart from NULL, and from other such cells. */
function readParts(on: Context, rule: Rule, stored: string, quantization: Quantization) {
  const side = quantization.millis && SIDES.find((each) => rule.written?.stored[each] && mayBeInMillis(rule, each));
  if (!side || rule.kind !== 'time') {
    return { parts: partsOf(on, rule, stored, quantization), unread: unreadText(on, rule, stored) };
  }
  const millis = { family: 'timestamp', precision: 3, zoned: false } as const;
  const coarse = { ...rule, types: { ...rule.types, [side]: millis } };
  const read = typedValue(on, rule, stored);
  const perMilli = String(ticksPerDay(rule.types[side]) / ticksPerDay(millis));
  const ticks = on.bind(
    on.side === side ? `CASE WHEN ${isInMillis(on, rule, stored)} THEN ${on.dialect.divide(read, perMilli)} END` : read,
  );
  const parts: Canonical[] = [{ as: 'bigint', sql: commonTicks(on, coarse, ticks, quantization) }];
  return { parts, unread: unreadText(on, rule, stored, ticks) };
}

const numberIn = (on: OnSide, rule: Rule, stored: string) =>
  isWritten(on, rule) ? readValue(on, rule, stored) : stored;

/** A part of a nested value, as one text that is NULL only for NULL. */
function leafText(outer: Context, leaf: Rule, stored: string, quantization: Quantization): string {
  const on = { ...outer, bind: inline };
  const joined = (parts: readonly Canonical[]) =>
    commaJoined(
      on.dialect,
      parts
        .map((part) => on.hashing.asText(part, inline))
        .map((text, index) => (index ? `coalesce(${text}, '')` : text)),
    );
  if (!leaf.written || leaf.kind === 'text') return joined(partsOf(on, leaf, stored, quantization));
  const { parts, unread } = readParts(on, leaf, stored, quantization);
  return `CASE WHEN ${stored} IS NOT NULL THEN coalesce('${AS_WRITTEN}' || ${unread}, ${joined(parts)}) END`;
}

/** The first part is NULL only for NULL, and for a cell that does not read. */
function partsOf(on: Context, rule: Rule, stored: string, quantization: Quantization): Canonical[] {
  const typed = () => on.bind(typedValue(on, rule, stored));
  switch (rule.kind) {
    case 'number':
      return canonicalNumber(on, rule, numberIn(on, rule, stored), quantization);
    case 'time':
      return [{ as: 'bigint', sql: commonTicks(on, rule, typed(), quantization) }];
    case 'boolean':
      return [{ as: 'bigint', sql: on.bind(asBigint(typed())) }];
    case 'text':
      return [{ as: 'text', sql: on.bind(textInForms(on.dialect, on.bind(plainValue(on, rule, stored)), rule.forms)) }];
    default: {
      const text = nestedText(on, rule, stored, (leaf, sql) => leafText(on, leaf, sql, quantization), true);
      return [{ as: 'text', sql: on.bind(text) }];
    }
  }
}

/** A number that is not zero in a row whose value the finest cells change; none if they change no value on this side. */
export function roundedAway(on: Context, rule: Rule, stored: string): string | undefined {
  if (rule.kind === 'number') return numberRoundedAway(on, rule, numberIn(on, rule, stored));
  if (rule.kind !== 'time' || !dropsDigits(rule)) return undefined;
  return `abs(sign(${on.bind(typedValue(on, rule, stored))} % ${ticksPerCommonTick(on, rule)}))`;
}

function ticksPerCommonTick({ side }: Pick<OnSide, 'side'>, rule: TimeRule): bigint {
  const ratio = ticksPerDay(rule.types[side]) / ticksPerDay(rule.types[otherSide(side)]);
  return ratio > 1n ? ratio : 1n;
}

function commonTicks(on: Context, rule: TimeRule, ticks: string, quantization: Quantization): string {
  const { dialect, side, bind } = on;
  if (!dropsDigits(rule)) {
    // A date is midnight in the other side's ticks.
    const factor = ticksPerCommonTick({ side: otherSide(side) }, rule);
    if (factor === 1n) return ticks;
    // Nanoseconds end in 2262. A later date, like 9999-12-31, gets a stand-in that meets no timestamp.
    const beyond = `${asBigint(`sign(${ticks})`)} * ${INFINITE_TICKS.timestamp} + ${ticks} % ${INFINITE_TICKS.date}`;
    return bind(`CASE WHEN abs(${ticks}) <= ${2n ** 63n / factor} THEN ${ticks} * ${factor} ELSE ${beyond} END`);
  }
  const unit = ticksPerCommonTick(on, rule);
  if (unit === 1n) return ticks;
  const shifted = bind(`${ticks} + ${quantization.cut ? 0n : unit / 2n}`);
  const common = floorDivide(dialect, shifted, unit);
  return bind(`CASE WHEN abs(${ticks}) = ${INFINITE_TICKS.timestamp} THEN ${ticks} ELSE ${common} END`);
}

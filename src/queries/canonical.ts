// A value rounded into its cell, as SQL: the form in which it enters a hash.

import { INFINITE_TICKS, ticksPerDay } from '../model/column-type.ts';
import { dropsDigits, type Rule, type TimeRule } from '../model/rule.ts';
import { otherSide } from '../model/sides.ts';
import { canonicalNumber, numberRoundedAway } from './canonical-number.ts';
import type { Canonical, Hashing } from './hashing.ts';
import type { Quantization } from './quantization.ts';
import { type Bind, inline } from './select.ts';
import { asBigint, commaJoined, floorDivide } from './sql.ts';
import { textInForms } from './text-forms.ts';
import { nestedText, type OnSide, plainValue } from './values.ts';

type Context = OnSide & { readonly hashing: Hashing; readonly bind: Bind };

/** Two values agree if all their parts are equal. The first part is NULL only for NULL. */
export function canonical(on: Context, rule: Rule, stored: string, quantization: Quantization): Canonical[] {
  const plain = () => on.bind(plainValue(on, rule, stored));
  switch (rule.kind) {
    case 'number':
      return canonicalNumber(on, rule, stored, quantization);
    case 'time':
      return [{ as: 'bigint', sql: commonTicks(on, rule, plain(), quantization) }];
    case 'boolean':
      return [{ as: 'bigint', sql: on.bind(asBigint(plain())) }];
    case 'text':
      return [{ as: 'text', sql: on.bind(textInForms(on.dialect, plain(), rule.forms)) }];
    default: {
      const leafText = (leaf: Rule, sql: string) => {
        const texts = canonical({ ...on, bind: inline }, leaf, sql, quantization).map((part) =>
          on.hashing.asText(part, inline),
        );
        return commaJoined(
          on.dialect,
          texts.map((text, index) => (index ? `coalesce(${text}, '')` : text)),
        );
      };
      return [{ as: 'text', sql: on.bind(nestedText(on, rule, stored, leafText, true)) }];
    }
  }
}

/** A number that is not zero in a row whose value the finest cells change; none if they change no value on this side. */
export function roundedAway(on: Context, rule: Rule, stored: string): string | undefined {
  if (rule.kind === 'number') return numberRoundedAway(on, rule, stored);
  if (rule.kind !== 'time' || !dropsDigits(rule)) return undefined;
  return `abs(sign(${on.bind(plainValue(on, rule, stored))} % ${ticksPerCommonTick(on, rule)}))`;
}

function ticksPerCommonTick({ side }: OnSide, rule: TimeRule): bigint {
  const ratio = ticksPerDay(rule.types[side]) / ticksPerDay(rule.types[otherSide(side)]);
  return ratio > 1n ? ratio : 1n;
}

function commonTicks(on: Context, rule: TimeRule, ticks: string, quantization: Quantization): string {
  const { dialect, side, bind } = on;
  if (!dropsDigits(rule)) {
    // A date is midnight in the other side's ticks.
    const factor = ticksPerCommonTick({ dialect, side: otherSide(side) }, rule);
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

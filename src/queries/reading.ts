// Reads a written side's cells as the other side's type. One that does not read, or would lose something, gives NULL.
import { type ColumnType, type ExactType, isNumber, ticksPerDay } from '../model/column-type.ts';
import { dropsDigits, type NumberRule, type Rule, type TimeRule } from '../model/rule.ts';
import { otherSide } from '../model/sides.ts';
import { NOT_FINITE, SPELLINGS } from '../model/written.ts';
import type { Dialect } from './dialect.ts';
import type { OnSide } from './on-side.ts';
import { asBigint } from './sql.ts';
import { storedText, textInForms } from './text-forms.ts';

const when = (condition: string, value: string) => `CASE WHEN ${condition} THEN ${value} END`;
const isOneOf = (text: string, words: readonly string[]) => `lower(${text}) IN ('${words.join("', '")}')`;

/** The cell as text. */
export function writtenText({ dialect, side, bind }: OnSide, { written }: Rule, stored: string): string {
  const type = written?.stored[side] as ColumnType;
  const text = storedText(dialect, stored, type);
  const unpadded = type.family === 'text' && type.padded ? dialect.trimTrailingSpaces(text) : text;
  return bind(textInForms(dialect, unpadded, written?.trimmed ? ['trimmed'] : []));
}

/** In the form that `typedValue` gives. */
export function readValue(on: OnSide, rule: Rule, stored: string): string {
  const { dialect, bind } = on;
  if (isNumber(rule.written?.stored[on.side] as ColumnType)) {
    return bind(`CASE WHEN ${stored} = 0 THEN 0 WHEN ${stored} = 1 THEN 1 END`);
  }
  const text = writtenText(on, rule, stored);
  switch (rule.kind) {
    case 'number': {
      const type = rule.types[on.side];
      return bind(type.family === 'exact' ? readExact(dialect, rule, type, text) : readFloat(on, rule, text));
    }
    case 'time':
      return bind(readTicks(on, rule, text));
    case 'boolean':
      return bind(
        `CASE WHEN ${isOneOf(text, ['false', 'f', '0'])} THEN 0 WHEN ${isOneOf(text, ['true', 't', '1'])} THEN 1 END`,
      );
    default:
      return bind(when(dialect.matches(text, SPELLINGS.uuid), `lower(${text})`));
  }
}

/** A condition: the cell is a timestamp with exactly three decimals. */
export function isInMillis(on: OnSide, rule: Rule, stored: string): string {
  return on.dialect.matches(writtenText(on, rule, stored), '.{19}[.][0-9]{3}([^0-9].*)?');
}

function readExact(dialect: Dialect, rule: NumberRule, type: ExactType, text: string): string {
  if (type.scale === 0) {
    return when(dialect.matches(text, SPELLINGS.integer), dialect.tryCast(dialect.regexRemove(text, '[.]0+'), type));
  }
  const reads = dialect.matches(text, SPELLINGS.fraction);
  // The cast rounds, which only a tolerance forgives.
  const fits = dialect.matches(text, `[-0-9]*([.][0-9]{0,${type.scale}}0*)?([eE][+]?[0-9]+)?`);
  return when(rule.tolerance > 0 ? reads : `${reads} AND ${fits}`, dialect.tryCast(text, type));
}

const BIGINT: ExactType = { family: 'exact', precision: 19, scale: 0, machine: true };

function readFloat({ dialect, side, bind }: OnSide, rule: NumberRule, text: string): string {
  const value = bind(when(dialect.matches(text, SPELLINGS.fraction), dialect.tryCast(text, rule.types[side])));
  const other = rule.types[otherSide(side)];
  const held = other.family === 'float' && other.single ? dialect.asDouble(dialect.asSingle(value)) : value;
  // An id that loses digits in a float. Past a BIGINT, it has more than a DOUBLE is ever printed with.
  const changes = `${dialect.tryCast(text, BIGINT)} <> ${dialect.tryBigint(held)}`;
  const tooLong = dialect.matches(text, '-?[0-9]{17,}[1-9]0*');
  const loses = `CASE WHEN ${dialect.matches(text, '-?[0-9]{8,38}')} THEN coalesce(${changes}, ${tooLong}) ELSE FALSE END`;
  const words = Object.entries(NOT_FINITE).map(
    ([name, spellings]) => `WHEN ${isOneOf(text, spellings)} THEN ${dialect.asDouble(`'${name}'`)}`,
  );
  return `CASE WHEN ${dialect.isFinite(value)} THEN ${when(`NOT ${loses}`, value)} ${words.join(' ')} END`;
}

const MIDNIGHT = '00:00:00.000000000';

/** By arithmetic on its digits, since each engine's cast takes other spellings, and some drop the zone. */
function readTicks({ dialect, side, bind }: OnSide, rule: TimeRule, text: string): string {
  const moment = bind(when(dialect.matches(text, SPELLINGS.moment), text));
  const day = asBigint(
    dialect.ticks(dialect.tryCast(`substr(${moment}, 1, 10)`, { family: 'date' }), { family: 'date' }),
  );
  const given = bind(dialect.regexRemove(`substr(${moment}, 12)`, '[^0-9:.].*'));
  const clock = bind(`${given} || substr('${MIDNIGHT}', length(${given}) + 1)`);
  const zone = bind(`replace(${dialect.regexRemove(`substr(${moment}, 12)`, '^[^-+]+')}, ':', '') || '00000'`);
  const digits = (source: string, from: number, count: number) => asBigint(`substr(${source}, ${from}, ${count})`);
  const offset = `CASE WHEN substr(${zone}, 1, 1) = '-' THEN -60 ELSE 60 END * (${digits(zone, 2, 2)} * 60 + ${digits(zone, 4, 2)})`;
  const seconds = bind(
    `${day} * 86400 + ${digits(clock, 1, 2)} * 3600 + ${digits(clock, 4, 2)} * 60 + ${digits(clock, 7, 2)} - ${offset}`,
  );

  const type = rule.types[side];
  const places = type.family === 'date' ? 0 : type.precision;
  const noMore = places === 9 || dropsDigits(rule) ? 'TRUE' : `${digits(clock, 10 + places, 9)} = 0`;
  if (type.family === 'date') return when(`${noMore} AND ${seconds} % 86400 = 0`, dialect.divide(seconds, '86400'));
  const perSecond = ticksPerDay(type) / 86_400n;
  const fits = `abs(${seconds}) < ${(2n ** 63n - 1n) / perSecond}`;
  return when(`${noMore} AND ${fits}`, `${seconds} * ${perSecond} + ${digits(clock, 10, places)}`);
}

import { ticksPerDay } from '../model/column-type.ts';
import { isNested, type NumberRule, type Rule, type TextRule, type TimeRule } from '../model/rule.ts';
import { SIDES, type Side } from '../model/sides.ts';
import type { Dialect } from './dialect.ts';
import { asBigint, commaJoined, double } from './sql.ts';

export type OnSide = { readonly dialect: Dialect; readonly side: Side };

/**
 * A stored value as something that every engine prints without loss: a number, ticks for a time, 0 or 1 for a
 * boolean, text, or JSON-like text with quoted leaves for a nested value.
 */
export function plainValue(on: OnSide, rule: Rule, stored: string): string {
  const { dialect, side } = on;
  switch (rule.kind) {
    case 'number':
      return rule.types[side].family === 'float' ? dialect.asDouble(stored) : stored;
    case 'time':
      return asBigint(dialect.ticks(stored, rule.types[side]));
    case 'boolean':
      return `CAST(${stored} AS INTEGER)`;
    case 'text':
      return plainText(on, rule, stored);
    default:
      return nestedText(on, rule, stored, (leaf, sql) => dialect.text(plainValue(on, leaf, sql)));
  }
}

/** A number or a time as the DOUBLE that `allowedGaps` is about. */
export function measureOf(on: OnSide, rule: NumberRule | TimeRule, stored: string): string {
  if (rule.kind === 'number') return on.dialect.asDouble(stored);
  const secondsPerTick = 86_400 / Number(ticksPerDay(rule.types[on.side]));
  return `${on.dialect.asDouble(plainValue(on, rule, stored))} * ${double(secondsPerTick)}`;
}

function plainText({ dialect, side }: OnSide, rule: TextRule, stored: string): string {
  if (rule.types[side].family === 'binary') return dialect.lowerHex(stored);
  const text = dialect.text(stored);
  if (rule.numeric) return withoutTrailingZeros(dialect, text);
  const padded = SIDES.map((each) => rule.types[each]).some((type) => type.family === 'text' && type.padded);
  return padded ? dialect.trimTrailingSpaces(text) : text;
}

export function withoutTrailingZeros(dialect: Dialect, text: string): string {
  const isFraction = `${dialect.regexRemove(text, '^-?[0-9]+\\.[0-9]+$')} = ''`;
  return `CASE WHEN ${isFraction} THEN ${dialect.regexRemove(text, '\\.?0*$')} ELSE ${text} END`;
}

/** In double quotes, with JSON's escapes for the two characters that could end it. */
export function quotedText(dialect: Dialect, text: string): string {
  const escaped = ['\\', '"'].reduce(
    (sql, char) => `replace(${sql}, ${dialect.string(char)}, ${dialect.string(`\\${char}`)})`,
    text,
  );
  return `'"' || ${escaped} || '"'`;
}

/** Arrays and structs become lists, and maps sorted lists of pairs. NULL at the top stays NULL. */
export function nestedText(
  on: OnSide,
  root: Rule,
  stored: string,
  leafText: (leaf: Rule, sql: string) => string,
  sortsUnordered = false,
): string {
  const { dialect, side } = on;
  const list = (inside: string) => dialect.concat(["'['", inside, "']'"]);
  const listOf = (texts: string) => list(`coalesce(${dialect.array.join(texts, "','")}, '')`);

  function part(rule: Rule, sql: string, depth: number): string {
    return `coalesce(${isNested(rule) ? whole(rule, sql, depth) : quotedText(dialect, leafText(rule, sql))}, 'null')`;
  }

  function contents(rule: Rule, sql: string, depth: number): string {
    const item = `item${depth}`;
    if (rule.kind === 'array') {
      const elements = dialect.array.map(sql, item, part(rule.element, item, depth + 1));
      return listOf(rule.unordered && sortsUnordered ? dialect.array.sort(elements) : elements);
    }
    if (rule.kind === 'map') {
      const [key, value] = dialect.mapEntry(item);
      const pair = list(commaJoined(dialect, [part(rule.key, key, depth + 1), part(rule.value, value, depth + 1)]));
      return listOf(dialect.array.sort(dialect.array.map(dialect.mapEntries(sql), item, pair)));
    }
    const fields = rule.kind === 'struct' ? rule.fields : [];
    return list(
      commaJoined(
        dialect,
        fields.map((field) => part(field.rule, dialect.field(sql, field.names[side]), depth)),
      ),
    );
  }

  function whole(rule: Rule, sql: string, depth: number): string {
    return `CASE WHEN ${sql} IS NOT NULL THEN ${contents(rule, sql, depth)} END`;
  }

  return whole(root, stored, 0);
}

// What the dialects' type parsers share: the shape of a type's spelling, and the names of standard SQL.
import { type ColumnType, PLAIN_TEXT } from '../../model/column-type.ts';

/** `DECIMAL(18, 2)` has the name `decimal` and two arguments; `array<int>` has one. */
export type Spelling = { readonly text: string; readonly name: string; readonly args: readonly string[] };

export function readSpelling(written: string): Spelling {
  const text = written.trim().replace(/\s+(not null|collate [\w.]+)$/i, '');
  const [, word = '', inside] = /^(\w+)\s*(?:[(<](.*)[)>])?/s.exec(text) ?? [];
  return { text, name: word.toLowerCase(), args: inside === undefined ? [] : splitArguments(inside) };
}

export const TEXT: ColumnType = PLAIN_TEXT;
export const JSON_TEXT: ColumnType = { ...PLAIN_TEXT, json: true };
export const UUID: ColumnType = { ...PLAIN_TEXT, uuid: true };
export const ONLY_NULL: ColumnType = { ...PLAIN_TEXT, onlyNull: true };

export function integerType(digits: number): ColumnType {
  return { family: 'exact', precision: digits, scale: 0, machine: digits <= 19 };
}

/** A type that no rule is known for is `other`. So is a DECIMAL with no precision, which each engine reads its own way. */
export function standardType({ text, name, args: [first, second = '0'] }: Spelling): ColumnType {
  switch (name) {
    case 'smallint':
      return integerType(5);
    case 'int':
    case 'integer':
      return integerType(10);
    case 'bigint':
      return integerType(19);
    case 'decimal':
    case 'numeric':
      if (!first) break;
      return { family: 'exact', precision: Number(first), scale: Number(second), machine: false };
    case 'double':
    case 'real':
      return { family: 'float', single: name === 'real' };
    case 'char':
    case 'varchar':
      return { family: 'text', padded: name === 'char' };
    case 'boolean':
      return { family: 'boolean' };
    case 'date':
      return { family: 'date' };
    case 'timestamp':
      if (Number(first) > 9) break;
      return { family: 'timestamp', precision: Number(first ?? 6), zoned: /with time zone/i.test(text) };
  }
  return { family: 'other', name: text.toLowerCase() };
}

const QUOTED_FIELD = /^(?<quote>["`])(?<name>(?:\1\1|(?!\1).)*)\1\s*:?(?<type>.*)$/s;

/** `unquoted` finds the groups `name` and `type` in a field whose name is not in quotes. */
export function structType(
  fields: readonly string[],
  unquoted: RegExp,
  parseType: (spelling: string) => ColumnType,
): ColumnType {
  const parseField = (field: string) => {
    const { quote, name = '', type = '' } = (QUOTED_FIELD.exec(field) ?? unquoted.exec(field))?.groups ?? {};
    return { name: quote ? name.replaceAll(quote + quote, quote) : name.trim(), type: parseType(type) };
  };
  return { family: 'struct', fields: fields.map(parseField) };
}

function splitArguments(inside: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of inside.matchAll(/"[^"]*"|`[^`]*`|'[^']*'|./gs)) {
    if (token === '(' || token === '<') depth++;
    if (token === ')' || token === '>') depth--;
    if (token === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim());
}

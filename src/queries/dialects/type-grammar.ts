import type { ColumnType } from '../../model/column-type.ts';
import type { Dialect } from '../dialect.ts';

const INTEGER_DIGITS: Record<string, number> = {
  tinyint: 3,
  utinyint: 3,
  smallint: 5,
  usmallint: 5,
  int: 10,
  integer: 10,
  uinteger: 10,
  bigint: 19,
  ubigint: 20,
  hugeint: 39,
  uhugeint: 39,
};

/** Reads the spellings of DuckDB, Trino and Hive or Spark: `INT[]`, `array(int)` and `array<int>` are one type. */
export function parseType(spelling: string, dialect: Dialect): ColumnType {
  const written = spelling.trim().replace(/\s+(not null|collate [\w.]+)$/i, '');
  const text = dialect.typeAliases[written.toLowerCase()] ?? written;
  const element = /^(.*)\[\d*\]$/s.exec(text)?.[1];
  if (element) return { family: 'array', element: parseType(element, dialect) };

  const [, word = '', inside = ''] = /^(\w+)\s*(?:[(<](.*)[)>])?/s.exec(text) ?? [];
  const name = word.toLowerCase();
  const [first = '', second = ''] = splitArguments(inside);
  const digits = INTEGER_DIGITS[name];
  if (digits) return { family: 'exact', precision: digits, scale: 0, machine: digits <= 19 };
  switch (name) {
    case 'decimal':
    case 'numeric':
      return { family: 'exact', precision: Number(first || 38), scale: Number(second), machine: false };
    case 'double':
    case 'float':
    case 'real':
      return { family: 'float', single: name !== 'double' };
    case 'char':
    case 'varchar':
    case 'string':
    case 'uuid':
    case 'enum':
      return { family: 'text', padded: name === 'char' };
    case 'boolean':
    case 'date':
      return name === 'date' ? { family: 'date' } : { family: 'boolean' };
    case 'binary':
    case 'varbinary':
    case 'blob':
      return { family: 'binary' };
    case 'timestamp':
      if (Number(first) > 9) break;
      return { family: 'timestamp', precision: Number(first || 6), zoned: /with time zone/i.test(text) };
    case 'array':
      return { family: 'array', element: parseType(first, dialect) };
    case 'map':
      return { family: 'map', key: parseType(first, dialect), value: parseType(second, dialect) };
    case 'struct':
    case 'row':
      return { family: 'struct', fields: splitArguments(inside).map((field) => parseField(field, dialect)) };
  }
  return { family: 'other', name: text.toLowerCase() };
}

/** `"a b" INT`, `a b:int`, or Trino's `a b integer`, where only the shape of a type tells where the name ends. */
const FIELD_SPELLINGS = [
  /^(?<quote>["`])(?<name>(?:\1\1|(?!\1).)*)\1\s*:?(?<type>.*)$/s,
  /^(?<name>[^:(<]+):(?<type>.*)$/s,
  /^(?<name>.*?)\s+(?<type>\w+(?:\(.*\))?(?: with time zone)?(?:\[\d*\])*)$/is,
];

function parseField(field: string, dialect: Dialect): { name: string; type: ColumnType } {
  const { quote, name = '', type = '' } = FIELD_SPELLINGS.map((each) => each.exec(field)).find(Boolean)?.groups ?? {};
  return {
    name: quote ? name.replaceAll(quote + quote, quote) : name.trim(),
    type: parseType(type.replace(/\s+comment '.*'$/is, ''), dialect),
  };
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

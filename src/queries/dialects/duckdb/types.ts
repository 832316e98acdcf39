import type { ColumnType } from '../../../model/column-type.ts';
import { integerType, JSON_TEXT, readSpelling, standardType, structType, TEXT, UUID } from '../type-grammar.ts';

const INTEGER_DIGITS = new Map(
  Object.entries({ tinyint: 3, utinyint: 3, usmallint: 5, uinteger: 10, ubigint: 20, hugeint: 39, uhugeint: 39 }),
);

const STANDARD_SPELLINGS = new Map(
  Object.entries({
    float: 'real',
    time_ns: 'time',
    timestamp_s: 'timestamp(0)',
    timestamp_ms: 'timestamp(3)',
    timestamp_ns: 'timestamp(9)',
    timestamptz: 'timestamp with time zone',
    timestamptz_ns: 'timestamp(9) with time zone',
  }),
);

/** DuckDB quotes every name that holds a space. */
const FIELD = /^(?<name>\S+)\s+(?<type>.*)$/s;

export function parseType(written: string): ColumnType {
  const spelling = readSpelling(written);
  const element = /^(.*)\[\d*\]$/s.exec(spelling.text)?.[1];
  if (element) return { family: 'array', element: parseType(element) };
  const digits = INTEGER_DIGITS.get(spelling.name);
  if (digits) return integerType(digits);
  const [first = '', second = ''] = spelling.args;
  switch (spelling.name) {
    case 'json':
    case 'variant':
      return JSON_TEXT;
    case 'uuid':
      return UUID;
    case 'enum':
      return TEXT;
    case 'blob':
      return { family: 'binary' };
    case 'map':
      return { family: 'map', key: parseType(first), value: parseType(second) };
    case 'struct':
      return structType(spelling.args, FIELD, parseType);
    default:
      return standardType(readSpelling(STANDARD_SPELLINGS.get(spelling.name) ?? written));
  }
}

import type { ColumnType } from '../../../model/column-type.ts';
import { integerType, JSON_TEXT, ONLY_NULL, readSpelling, standardType, structType, TEXT } from '../type-grammar.ts';

const STANDARD_SPELLINGS = new Map(
  Object.entries({
    short: 'smallint',
    long: 'bigint',
    float: 'real',
    timestamp_ntz: 'timestamp',
    timestamp_ltz: 'timestamp',
  }),
);

const FIELD = /^(?<name>[^:]+):(?<type>.*)$/s;

export function parseType(written: string): ColumnType {
  const spelling = readSpelling(written);
  const [first = '', second = ''] = spelling.args;
  switch (spelling.name) {
    case 'tinyint':
    case 'byte':
      return integerType(3);
    case 'string':
      return TEXT;
    case 'variant':
      return JSON_TEXT;
    case 'void':
      return ONLY_NULL;
    case 'binary':
      return { family: 'binary' };
    case 'array':
      return { family: 'array', element: parseType(first) };
    case 'map':
      return { family: 'map', key: parseType(first), value: parseType(second) };
    case 'struct':
      return structType(spelling.args, FIELD, (type) => parseType(type.replace(/\s+comment '.*'$/is, '')));
    default:
      return standardType(readSpelling(STANDARD_SPELLINGS.get(spelling.name) ?? written));
  }
}

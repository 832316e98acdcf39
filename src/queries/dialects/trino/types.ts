import type { ColumnType } from '../../../model/column-type.ts';
import { integerType, JSON_TEXT, ONLY_NULL, readSpelling, standardType, structType, UUID } from '../type-grammar.ts';

/** A name may hold spaces without being quoted, so only the shape of a type tells where it ends. */
const FIELD = /^(?<name>.*?)\s+(?<type>\w+(?:\(.*\))?(?: with time zone)?)$/is;

export function parseType(written: string): ColumnType {
  const spelling = readSpelling(written);
  const [first = '', second = ''] = spelling.args;
  switch (spelling.name) {
    case 'tinyint':
      return integerType(3);
    case 'uuid':
      return UUID;
    case 'json':
      return JSON_TEXT;
    case 'unknown':
      return ONLY_NULL;
    case 'varbinary':
      return { family: 'binary' };
    case 'timestamp':
      return standardType({ ...spelling, args: [first || '3'] });
    case 'array':
      return { family: 'array', element: parseType(first) };
    case 'map':
      return { family: 'map', key: parseType(first), value: parseType(second) };
    case 'row':
      return structType(spelling.args, FIELD, parseType);
    default:
      return standardType(spelling);
  }
}

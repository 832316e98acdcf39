// A side whose type changed in the move is *written*: its cells are read, strictly, as the other side's type.
import { type ColumnType, isInteger, isNumber, PLAIN_TEXT } from './column-type.ts';
import { type Both, SIDES, type Side } from './sides.ts';

export type Written = {
  /** What each written side stores. The rule's own types are what it is read as. */
  readonly stored: Partial<Both<ColumnType>>;
  /** Blanks around a cell do not count. */
  readonly trimmed?: boolean;
  /** A nested value may be spelled `[a, b]`, `{k=1}` or `{a,b}`, as well as in JSON. */
  readonly unquoted?: boolean;
};

/** Goes before a cell that arrives as it was written: one that does not read, and any text for a nested value. */
export const AS_WRITTEN = '?';
/** Follows the ticks of a timestamp that was written with exactly three decimals. */
export const IN_MILLIS = 'ms';

export function asWritten(rule: { readonly written?: Written }, side: Side, raw: string | null): string | undefined {
  return rule.written?.stored[side] && raw?.startsWith(AS_WRITTEN) ? raw.slice(AS_WRITTEN.length) : undefined;
}

const DIGITS = '(0|[1-9][0-9]*)';
const CLOCK = '([01][0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9])(?:[.]([0-9]{1,9}))?)?';
const ZONE = 'Z|UTC|([-+])(0[0-9]|1[0-4])(?::?([0-5][0-9]))?';

/** What reads, as patterns for a whole cell that JavaScript and every engine take alike. */
export const SPELLINGS = {
  integer: `-?${DIGITS}([.]0+)?`,
  fraction: `-?(${DIGITS}([.][0-9]+)?|[.][0-9]+)([eE][-+]?([0-2]?[0-9]?[0-9]|3[0-2][0-9]))?`,
  moment: `([0-9]{4}-[01][0-9]-[0-3][0-9])(?:[T ]${CLOCK}(?: ?(?:${ZONE}))?)?`,
  uuid: '[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}',
};

/** In lower case, by the text that a cast reads. */
export const NOT_FINITE = {
  NaN: ['nan'],
  Infinity: ['inf', 'infinity'],
  '-Infinity': ['-inf', '-infinity'],
};

/** The side that can be read as the other's type, if there is one. */
export function writtenSide(types: Both<ColumnType>): Side | undefined {
  return SIDES.find((side) => {
    const [own, other] = side === 'old' ? [types.old, types.new] : [types.new, types.old];
    if (own.family !== 'text') return isNumber(own) && other.family === 'boolean';
    if (own.uuid) return other.family === 'binary';
    return other.family !== 'text' || other.uuid;
  });
}

const WIDEST = 38;
const MOST_PLACES = 18;
/** With fewer places, reading would round away more than noise. */
const FEWEST_PLACES = 12;
/** From this scale on, half of a DECIMAL's last place is forgiven. */
export const FORGIVING_SCALE = 6;

/**
 * What text is read as to meet `type`: wider, so that what `type` would lose still shows. With `fractions`, text between
 * two integers or two midnights reads too.
 */
export function readingType(type: ColumnType, fractions = false): ColumnType | undefined {
  switch (type.family) {
    case 'exact': {
      if (isInteger(type) && !fractions) return { ...type, precision: type.machine ? 19 : WIDEST };
      const room = Math.min(MOST_PLACES, WIDEST - (type.precision - type.scale));
      const scale = Math.max(room, type.scale < FORGIVING_SCALE ? FEWEST_PLACES : type.scale);
      return { family: 'exact', precision: WIDEST, scale, machine: false };
    }
    case 'float':
      return { family: 'float', single: false };
    case 'date':
      return fractions ? { family: 'timestamp', precision: 6, zoned: false } : type;
    // One digit more tells rounding from cutting, and seven still reach the year 9999.
    case 'timestamp':
      return { ...type, precision: Math.min(9, Math.max(6, type.precision + 1)) };
    case 'boolean':
      return type;
    case 'text':
      return { ...type, ...PLAIN_TEXT };
    case 'array': {
      const element = readingType(type.element, fractions);
      return element && { ...type, element };
    }
    case 'map': {
      const [key, value] = [readingType(type.key), readingType(type.value, fractions)];
      return key && value && { ...type, key, value };
    }
    case 'struct': {
      const fields = type.fields.flatMap(({ name, type: own }) => {
        const read = readingType(own, fractions);
        return read ? [{ name, type: read }] : [];
      });
      return fields.length === type.fields.length ? { ...type, fields } : undefined;
    }
    default:
      return undefined;
  }
}

import type { Dialect } from '../../dialect.ts';
import { asBigint, doubleQuoted, repeatedByGrouping, singleQuoted } from '../../sql.ts';
import { STANDARD_SYNTAX } from '../../written/tokens.ts';
import { common } from '../common.ts';
import { parseType } from './types.ts';

const EPOCH = "TIMESTAMP '1970-01-01 00:00:00'";

const xxhash64 = (bytes: string) => `from_big_endian_64(xxhash64(${bytes}))`;

export const trino: Dialect = {
  ...common,
  name: 'trino',
  maxStatementBytes: 262_144,
  syntax: STANDARD_SYNTAX,
  corners: async () => (await import('./corners.ts')).corners,
  parseType,
  anyValue: (value) => `arbitrary(${value})`,

  identifier: doubleQuoted,
  string: singleQuoted,
  text: (sql) => `CAST(${sql} AS VARCHAR)`,
  character: (code) => `chr(${code})`,
  lowerHex: (binary) => `lower(to_hex(${binary}))`,
  trimTrailingSpaces: (text) => `rtrim(${text}, ' ')`,
  trim: (text, characters) => `trim(${text}, ${singleQuoted(characters)})`,
  regexRemove: (text, pattern) => `regexp_replace(${text}, ${singleQuoted(pattern)})`,
  matches: (text, pattern) => `regexp_like(${text}, ${singleQuoted(`\\A(?:${pattern})\\z`)})`,
  jsonText: (json) => `json_format(${json})`,

  xor: (a, b) => `bitwise_xor(${a}, ${b})`,
  lowBits: (integer, bits) => `bitwise_and(${integer}, ${2n ** BigInt(bits) - 1n})`,
  shiftRight: (integer, bits) => `bitwise_right_shift(${integer}, ${bits})`,
  divide: (a, b) => `((${a}) / ${b})`,
  round: (value) => `round(${value})`,
  // The cast rounds by itself, and TRY_CAST is slow.
  nearestBigint: (value) => `CASE WHEN abs(${value}) < 9e18 THEN ${asBigint(value)} END`,
  isFinite: (value) => `is_finite(${value})`,
  unscaled: (decimal, scale) => asBigint(`${decimal} * DECIMAL '${10n ** BigInt(scale)}'`),
  ticks(time, type) {
    if (type.family === 'date') return `date_diff('day', DATE '1970-01-01', ${time})`;
    const { precision, zoned } = type;
    const utc = `CAST(${zoned ? `${time} AT TIME ZONE 'UTC'` : time} AS TIMESTAMP(${precision}))`;
    if (precision <= 3) return `date_diff('millisecond', ${EPOCH}, ${utc}) / ${10 ** (3 - precision)}`;
    // Only its text shows the digits below a millisecond.
    const fraction = asBigint(`substr(CAST(${utc} AS VARCHAR), -${precision})`);
    return `date_diff('second', ${EPOCH}, date_trunc('second', ${utc})) * ${10 ** precision} + ${fraction}`;
  },

  exactSum: (value, type) => `sum(${type.machine && type.precision > 10 ? `CAST(${value} AS DECIMAL(19, 0))` : value})`,
  approxDistinct: (value) => `approx_distinct(${value})`,
  collect: (value, condition = 'TRUE') => `array_agg(${value}) FILTER (WHERE ${condition} AND ${value} IS NOT NULL)`,
  collectText: (text, present = `${text} IS NOT NULL`) =>
    `array_join(array_agg(${text}) FILTER (WHERE ${present}), ',')`,
  concatInOrder: (text, order) => `array_join(array_agg(${text} ORDER BY ${order}), '')`,
  distinctBelow64: (integer) =>
    `bit_count(bitwise_or_agg(bitwise_left_shift(${asBigint('1')}, CAST(${integer} AS INTEGER))), 64)`,
  extremes: (end, value, count) => `${end}(${value}, ${count})`,
  maxExtremes: 10_000,

  array: {
    length: (array) => `cardinality(${array})`,
    first: (array, count) => `slice(${array}, 1, ${count})`,
    sort: (array) => `array_sort(${array})`,
    reverse: (array) => `reverse(${array})`,
    map: (array, variable, body) => `transform(${array}, ${variable} -> ${body})`,
    largestOfPairs: (a, b, body) => `array_max(zip_with(${a}, ${b}, (one, other) -> ${body('one', 'other')}))`,
    join: (texts, separator) => `array_join(${texts}, ${separator})`,
    numbersText: (numbers) => `array_join(${numbers}, ',')`,
  },
  field: (struct, name) => `${struct}.${doubleQuoted(name)}`,
  mapEntry: (entry) => [`${entry}[1]`, `${entry}[2]`],

  unstack: (stacks, select) =>
    select.multiply(
      1 + stacks.length,
      ([level, ...values]) =>
        `CROSS JOIN UNNEST(${stacks.map((stack) => `ARRAY[${stack.join(', ')}]`).join(', ')}) WITH ORDINALITY AS stacked (${[...values, level].join(', ')})`,
    ),
  // Short stacks are padded to the tallest. On a large table that costs more than compiling further stacks does.
  stacking: { mostUnstacked: 16, width: (rows) => (rows < 500_000 ? 4 : 12), maxLevels: 50 },

  numbers: (commaSeparated) => `SELECT ${asBigint('n')} FROM UNNEST(split('${commaSeparated}', ',')) AS listed (n)`,
  repeated: repeatedByGrouping,

  md5: (text) => `md5(to_utf8(${text}))`,
  leadingBits: (md5) => `bitwise_right_shift(from_big_endian_64(substr(${md5}, 1, 8)), 4)`,
  xxhash64: {
    text: (text) => xxhash64(`to_utf8(${text})`),
    double: (double) => xxhash64(`reverse(to_ieee754_64(${double}))`),
  },
};

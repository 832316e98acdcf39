import { INFINITE_TICKS, ticksPerDay } from '../../../model/column-type.ts';
import type { Dialect } from '../../dialect.ts';
import { asBigint, double, doubleQuoted, repeatedByGrouping, singleQuoted } from '../../sql.ts';
import { common } from '../common.ts';
// DuckDB took its quotes and comments from PostgreSQL.
import { syntax } from '../duckdb/syntax.ts';
import { asDouble, asSingle, INFINITY, tryBigint, tryCast } from './casts.ts';
import { survey } from './survey.ts';
import { parseType } from './types.ts';

/** A column's own collation may take `a` for `A`, and sorts by a language's rules. */
const text = (sql: string) => `(CAST(${sql} AS TEXT) COLLATE "C")`;

/** Its own `round` sends ties to even. */
const round = (value: string) => `trunc(${value} + sign(${value}) * 0.49999999999999994)`;

/** The largest values are added apart and scaled down, so that no sum fails. */
function doubleSum(value: string): string {
  const [large, scale] = ['1e290', double(2 ** 64)];
  const ordinary = `sum(${value}) FILTER (WHERE abs(${value}) < ${large})`;
  const rest = `sum(${value} / ${scale}) FILTER (WHERE abs(${value}) >= ${large})`;
  const scaledUp = `CASE WHEN abs(${rest}) < ${double(1.797e308 / 2 ** 64)} THEN ${rest} * ${scale} ELSE ${rest} * ${INFINITY} END`;
  return `coalesce(${scaledUp} + coalesce(${ordinary}, 0), ${ordinary})`;
}

/** Gives NULL for NULL. In a select list, `unnest` keeps a composite whole. */
const map = (array: string, variable: string, body: string) =>
  `CASE WHEN ${array} IS NOT NULL THEN ARRAY(SELECT ${body} FROM (SELECT unnest(${array}) AS ${variable}) items) END`;

export const postgres: Dialect = {
  ...common,
  name: 'postgres',
  maxStatementBytes: 64_000_000,
  syntax,
  corners: async () => (await import('./corners.ts')).corners,
  parseType,
  survey,
  typeOf: (value) =>
    `(SELECT CASE typtype WHEN 'e' THEN 'enum(' || typname || ')' ELSE format_type(coalesce(nullif(typbasetype, 0), oid), NULL) END FROM pg_catalog.pg_type WHERE oid = pg_typeof(${value}))`,

  identifier: doubleQuoted,
  // No text in PostgreSQL holds a NUL.
  string: (value) => (value.includes('\0') ? text('NULL') : singleQuoted(value)),
  isNull: (value) => `(${value} IS NOT DISTINCT FROM NULL)`,
  text,
  character: (code) => `chr(CAST(${code} AS INTEGER))`,
  concat: (texts) => (texts.length ? `(${texts.map((each) => `(${each})`).join(' || ')})` : "''"),
  lowerCase: (value) => text(`lower((${value}) COLLATE "und-x-icu")`),
  lowerHex: (binary) => text(`encode(${binary}, 'hex')`),
  trimTrailingSpaces: (value) => `rtrim(${value}, ' ')`,
  trim: (value, characters) => `btrim(${value}, ${singleQuoted(characters)})`,
  regexRemove: (value, pattern) => `regexp_replace(${value}, ${singleQuoted(pattern)}, '')`,
  matches: (value, pattern) => `((${value}) ~ ${singleQuoted(`^(?:${pattern})$`)})`,
  jsonText: text,
  tryCast,
  hexPrefix: '\\x',

  asDouble,
  asSingle,
  tryBigint,
  timestampLiteral: (moment, zoned) => (zoned ? `TIMESTAMPTZ '${moment} UTC'` : `TIMESTAMP '${moment}'`),
  infinity: INFINITY,
  failsOnOverflow: true,

  xor: (a, b) => `((${a}) # ${b})`,
  lowBits: (integer, bits) => `((${integer}) & ${2n ** BigInt(bits) - 1n})`,
  shiftRight: (integer, bits) => `((${integer}) >> ${bits})`,
  divide: (a, b) => `((${a}) / ${b})`,
  round,
  nearestBigint: (value) => `CASE WHEN abs(${value}) < 9e18 THEN ${asBigint(round(value))} END`,
  // NaN sorts above the infinity.
  isFinite: (value) => `(abs(${value}) < ${INFINITY})`,
  isWhole: (value) => `trunc(${value}) = ${value}`,
  powerOfTwo: (exponent) => `power(${asDouble('2')}, ${exponent})`,
  unscaled: (decimal, scale) => asBigint(`${decimal} * ${10n ** BigInt(scale)}`),
  ticks(time, type) {
    // The session's zone is UTC.
    const days = asBigint(`CAST(${time} AS DATE) - DATE '1970-01-01'`);
    const inDay = (precision: number) => asBigint(`date_part('epoch', CAST(${time} AS TIME)) * 1e${precision}`);
    const ticks = type.family === 'date' ? days : `${days} * ${ticksPerDay(type)} + ${inDay(type.precision)}`;
    const endless = INFINITE_TICKS[type.family];
    return `CASE WHEN isfinite(${time}) THEN ${ticks} WHEN ${time} > 'epoch' THEN ${endless} WHEN ${time} < 'epoch' THEN -${endless} END`;
  },

  exactSum: (value) => `sum(${value})`,
  doubleSum,
  // It has no estimate, and hashes sort faster than long texts.
  approxDistinct: (value) => `count(DISTINCT hashtextextended(${text(value)}, 0))`,
  collect: (value, condition = 'TRUE') => `array_agg(${value}) FILTER (WHERE ${condition} AND ${value} IS NOT NULL)`,
  collectText: (value) => `string_agg(${value}, ',')`,
  concatInOrder: (value, order) => `string_agg(${value}, '' ORDER BY ${order})`,
  maxExtremes: 0,

  array: {
    length: (array) => `cardinality(${array})`,
    first: (array, count) => `(${array})[1:${count}]`,
    sort: (array) => `ARRAY(SELECT unnest(${array}) ORDER BY 1)`,
    reverse: (array) =>
      `ARRAY(SELECT item FROM unnest(${array}) WITH ORDINALITY AS items (item, place) ORDER BY place DESC)`,
    map,
    largestOfPairs: (a, b, body) =>
      `(SELECT max(${body('one', 'other')}) FROM unnest(${a}, ${b}) AS pairs (one, other))`,
    join: (texts, separator) => `array_to_string(${texts}, ${separator})`,
    numbersText: (numbers) => `array_to_string(${numbers}, ',')`,
  },
  field: (struct, name) => `(${struct}).${doubleQuoted(name)}`,
  // An hstore's own functions are in a schema that is not on the path, and its cast is not in any.
  mapEntries: (hstore) => `ARRAY(SELECT json_build_array(key, value) FROM json_each_text(CAST(${hstore} AS JSON)))`,
  mapEntry: (entry) => [`(${entry} ->> 0)`, `(${entry} ->> 1)`],

  unstack(stacks, select) {
    const levels = Math.max(...stacks.map((stack) => stack.length));
    const rows = Array.from({ length: levels }, (_, level) => [
      level + 1,
      ...stacks.map((stack) => stack[level] ?? 'NULL'),
    ]);
    const values = rows.map((row) => `(${row.join(', ')})`).join(', ');
    return select.multiply(
      1 + stacks.length,
      (names) => `CROSS JOIN LATERAL (VALUES ${values}) AS stacked (${names.join(', ')})`,
    );
  },
  subSelectEnd: 'OFFSET 0',

  // The planner takes this function to give few rows, so it hashes them however many there are.
  numbers: (commaSeparated) =>
    `SELECT ${asBigint('n')} FROM json_array_elements_text('[${commaSeparated}]') AS listed (n)`,
  unjoined: (condition) => `coalesce(${condition}, FALSE)`,
  repeated: repeatedByGrouping,

  md5: (value) => text(`md5(convert_to(${value}, 'UTF8'))`),
  leadingBits: (md5) => asBigint(`CAST('x' || substr(${md5}, 1, 15) AS BIT(60))`),
};

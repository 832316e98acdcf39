import type { Dialect } from '../../dialect.ts';
import { asBigint, repeatedByGrouping } from '../../sql.ts';
import { common } from '../common.ts';
import { trino } from '../trino/dialect.ts';
import { syntax } from './syntax.ts';
import { parseType } from './types.ts';

/** The one BIGINT whose XXH64 with seed 42 is 0. */
const HASHES_TO_ZERO = '-365884300664092260L';

/** Spark seeds with 42, and each further argument with the hash so far. It skips a NULL. */
const xxhash64 = (value: string) => `CASE WHEN ${value} IS NOT NULL THEN xxhash64(${HASHES_TO_ZERO}, ${value}) END`;

export const spark: Dialect = {
  ...common,
  name: 'spark',
  maxStatementBytes: 16_000_000,
  syntax,
  corners: async () => (await import('./corners.ts')).corners,
  parseType,

  identifier: (name) => `\`${name.replaceAll('`', '``')}\``,
  // Spark fills in `${name}` even inside a literal, so the dollar sign goes as an escape.
  string: (text) => `'${text.replace(/['\\]/g, '\\$&').replace(/\$(?=\{)/g, '\\u0024')}'`,
  text: (sql) => `CAST(${sql} AS STRING)`,
  character: (code) => `chr(${code})`,
  lowerHex: (binary) => `lower(hex(${binary}))`,
  trimTrailingSpaces: (text) => `rtrim(${text})`,
  trim: (text, characters) => `btrim(${text}, ${spark.string(characters)})`,
  regexRemove: (text, pattern) => `regexp_replace(${text}, ${spark.string(pattern)}, '')`,
  matches: (text, pattern) => `regexp_like(${text}, ${spark.string(`\\A(?:${pattern})\\z`)})`,
  jsonText: (json) => `to_json(${json})`,

  xor: (a, b) => `((${a}) ^ ${b})`,
  lowBits: (integer, bits) => `(${integer} & ${2n ** BigInt(bits) - 1n})`,
  shiftRight: (integer, bits) => `shiftright(${integer}, ${bits})`,
  divide: (a, b) => `((${a}) DIV ${b})`,
  // `round` goes through BigDecimal for every row. `rint` sends ties to even, so they are nudged outward first.
  round: (value) => `rint(${value} * 1.0000000000000002e0)`,
  nearestBigint: (value) => common.tryBigint(spark.round(value)),
  isFinite: (value) => `abs(${value}) <= 1.7976931348623157e308`,
  unscaled(decimal, scale, bind) {
    // Multiplying a DECIMAL is slow. Up to 14 digits, a DOUBLE's error is far too small to reach the next integer.
    const units = bind(`${common.asDouble(decimal)} * 1e${scale}`);
    const quick = `CASE WHEN abs(${units}) < 1e14 THEN ${asBigint(`rint(${units})`)} END`;
    return `coalesce(${quick}, ${asBigint(`${decimal} * ${10n ** BigInt(scale)}BD`)})`;
  },
  ticks: (time, type) => (type.family === 'date' ? `unix_date(${time})` : `unix_micros(CAST(${time} AS TIMESTAMP))`),

  exactSum(value, type, bind) {
    if (type.precision <= (type.machine ? 10 : 8) || (!type.machine && type.precision > 18)) return `sum(${value})`;
    // A sum of over 18 digits is slow, and three of 22 bits are not.
    const digits = type.machine ? value : bind(spark.unscaled(value, type.scale, bind));
    const pieces = [
      spark.lowBits(digits, 22),
      spark.lowBits(spark.shiftRight(digits, 22), 22),
      spark.shiftRight(digits, 44),
    ];
    const sums = pieces.map((piece, at) => `CAST(sum(${piece}) AS DECIMAL(20, 0)) * ${2n ** BigInt(22 * at)}BD`);
    return `concat(${spark.text(sums.join(' + '))}, 'e-${type.scale}')`;
  },
  approxDistinct: (value) => `approx_count_distinct(${value})`,
  collect: (value, condition) => `collect_list(${value})${condition ? ` FILTER (WHERE ${condition})` : ''}`,
  collectText: (text) => `array_join(collect_list(${text}), ',')`,
  concatInOrder: (text, order) =>
    `array_join(sort_array(collect_list(named_struct('place', ${order}, 'text', ${text}))).text, '')`,
  distinctBelow64: (integer) => `bit_count(bit_or(shiftleft(1L, CAST(${integer} AS INT))))`,
  maxExtremes: 0,

  array: {
    ...trino.array,
    sort: (array) => `sort_array(${array})`,
    numbersText: (numbers) => `array_join(CAST(${numbers} AS ARRAY<STRING>), ',')`,
  },
  field: (struct, name) => `${struct}.${spark.identifier(name)}`,
  mapEntry: (entry) => [`${entry}.key`, `${entry}.value`],

  unstack(stacks, select) {
    // No code is generated for a step that takes over 100 fields, as `stack` would. An array is one field.
    const arrays = stacks.map((stack) => select.bind(`array(${stack.join(', ')})`));
    const levels = Array.from({ length: Math.max(...stacks.map((stack) => stack.length)) }, (_, index) => index + 1);
    const [level = ''] = select.multiply(
      1,
      ([name]) => `LATERAL VIEW explode(array(${levels.join(', ')})) stacked AS ${name}`,
    );
    return [level, ...arrays.map((array) => select.bind(`try_element_at(${array}, ${level})`))];
  },
  // A row's work becomes one method, and the JVM compiles none of over 8,000 bytes.
  stacking: { mostUnstacked: 12, width: () => 4, maxLevels: 50 },
  mostKeyColumns: 8,

  opaque: (value) => `explode(array(${value}))`,

  numbers: (commaSeparated) => `SELECT ${asBigint('n')} FROM explode(split('${commaSeparated}', ',')) AS listed (n)`,
  repeated: repeatedByGrouping,

  md5: (text) => `md5(${text})`,
  leadingBits: (md5) => asBigint(`conv(substr(${md5}, 1, 15), 16, 10)`),
  xxhash64: { text: (text) => xxhash64(`CAST(${text} AS BINARY)`), double: xxhash64 },
};

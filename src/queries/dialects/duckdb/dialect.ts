import type { ColumnType } from '../../../model/column-type.ts';
import { SPELLINGS } from '../../../model/written.ts';
import type { Dialect } from '../../dialect.ts';
import type { Canonical, Hashing, KeyHash } from '../../hashing.ts';
import { asBigint, doubleQuoted, singleQuoted } from '../../sql.ts';
import { common } from '../common.ts';
import { syntax } from './syntax.ts';
import { parseType } from './types.ts';

/**
 * `hash` alone is too weak twice over. It maps a million 16-digit strings to 855,328 values, so text of over 12
 * bytes is also hashed four bytes along. And it folds the halves of a 128-bit number together, so that -1 meets 0.
 */
function hashArguments(value: Canonical): string {
  if (value.as === 'text')
    return `${value.sql}, CASE WHEN strlen(${value.sql}) > 12 THEN hash('four' || ${value.sql}) END`;
  return value.as === 'decimal' && value.precision > 18 ? `${value.sql}, ${common.asDouble(value.sql)}` : value.sql;
}

const hashOfParts = (parts: readonly Canonical[]) => `hash(${parts.map(hashArguments).join(', ')})`;

/**
 * `hash(a, b)` ends in an XOR with `hash(b)`. Without this second, salted round, a key's last column and a value could
 * trade places unseen.
 */
const keyId = (parts: readonly Canonical[]) => `hash(xor(${hashOfParts(parts)}, 11400714819323198485::UBIGINT))`;

const keyBound = (key: KeyHash, parts: readonly Canonical[]) => `hash(xor(${key.id}, ${hashOfParts(parts)}))`;

// A DECIMAL(18, s) hashes as the BIGINT that holds its digits, so the two forms meet without a conversion.
const nativeHashing: Hashing = {
  identify: (parts) => ({ id: keyId(parts), hashOf: (id) => asBigint(`${id} >> 4`) }),
  digest: (key, parts, bind) => bind(asBigint(`${keyBound(key, parts)} >> 33`)),
  checksumOfUnique: (key, parts, kept) =>
    `bit_xor(${keyBound(key, parts)}${kept ? ` * CAST(${kept} AS UBIGINT)` : ''})`,
  textWord: (text) => `CASE WHEN ${text} IS NOT NULL THEN hash(${hashArguments({ as: 'text', sql: text })}) END`,
  listWord(array, variable, parts) {
    // The length tells an empty array from one NULL.
    const word = keyId([
      { as: 'bigint', sql: duckdb.array.map(array, variable, hashOfParts(parts)) },
      { as: 'bigint', sql: `len(${array})` },
    ]);
    return `CASE WHEN ${array} IS NOT NULL THEN ${asBigint(`${word} >> 1`)} END`;
  },
  asText(value, bind) {
    if (value.as === 'decimal' && value.precision <= 18)
      return duckdb.text(duckdb.unscaled(value.sql, value.scale, bind));
    // Adding zero turns -0 into 0.
    return duckdb.text(
      value.as === 'double' ? `CASE WHEN isnan(${value.sql}) THEN 'nan' ELSE ${value.sql} + 0 END` : value.sql,
    );
  },
};

function whenHex(text: string, prefix: string): string {
  const digits = `substr(${text}, ${prefix.length + 1})`;
  return `WHEN starts_with(${text}, ${singleQuoted(prefix)}) AND ${duckdb.matches(digits, '([0-9a-fA-F]{2})*')} THEN unhex(${digits})`;
}

function respelled(text: string, declared: ColumnType, { hexPrefix }: Dialect): string {
  if (declared.family === 'binary') {
    const uuid = `WHEN ${duckdb.matches(text, SPELLINGS.uuid)} THEN unhex(replace(${text}, '-', ''))`;
    const hex = hexPrefix ? whenHex(text, hexPrefix) : '';
    return `CASE ${uuid} ${hex} ELSE coalesce(TRY_CAST(${text} AS BLOB), encode(${text})) END`;
  }
  const isClock = declared.family === 'other' && declared.name === 'time';
  return isClock ? `regexp_replace(${text}, '(\\.\\d*[1-9])0+$|\\.0+$', '\\1')` : text;
}

export const duckdb: Dialect = {
  ...common,
  name: 'duckdb',
  maxStatementBytes: 64_000_000,
  syntax,
  corners: async () => (await import('./corners.ts')).corners,
  parseType,

  identifier: doubleQuoted,
  string: (text) => singleQuoted(text).replaceAll('\0', "' || chr(0) || '"),
  text: (sql) => `CAST(${sql} AS VARCHAR)`,
  character: (code) => `chr(CAST(${code} AS INTEGER))`,
  lowerHex: (binary) => `lower(hex(${binary}))`,
  trimTrailingSpaces: (text) => `rtrim(${text}, ' ')`,
  trim: (text, characters) => `trim(${text}, ${singleQuoted(characters)})`,
  regexRemove: (text, pattern) => `regexp_replace(${text}, ${singleQuoted(pattern)}, '')`,
  matches: (text, pattern) => `regexp_full_match(${text}, ${singleQuoted(pattern)})`,
  jsonText: (json) => duckdb.text(`CAST(${json} AS JSON)`),
  respelled,

  exactLiteral: (digits, type) =>
    type.precision > 38 ? `CAST('${digits}' AS BIGNUM)` : common.exactLiteral(digits, type),

  xor: (a, b) => `xor(${a}, ${b})`,
  lowBits: (integer, bits) => `(${integer} & ${2n ** BigInt(bits) - 1n})`,
  shiftRight: (integer, bits) => `(${integer} >> ${bits})`,
  divide: (a, b) => `((${a}) // ${b})`,
  round: (value) => `round(${value})`,
  nearestBigint: (value) => common.tryBigint(duckdb.round(value)),
  isFinite: (value) => `isfinite(${value})`,
  unscaled: (decimal, scale) => asBigint(`CAST(${decimal} AS DECIMAL(38, ${scale})) * ${10n ** BigInt(scale)}`),
  ticks(time, type) {
    if (type.family === 'date') return `(${time} - DATE '1970-01-01')`;
    const [read, digits] = type.precision > 6 ? ['epoch_ns', 9] : ['epoch_us', 6];
    const ticks = `${read}(${time})${type.precision === digits ? '' : ` // ${10 ** (digits - type.precision)}`}`;
    // The epoch functions give NULL for an infinity.
    return `CASE WHEN isfinite(${time}) THEN ${ticks} WHEN ${time} > 'epoch' THEN 9e18::BIGINT WHEN ${time} < 'epoch' THEN -9e18::BIGINT END`;
  },

  exactSum: (value) => `sum(${value})`,
  approxDistinct: (value) => `approx_count_distinct(${value})`,
  collect: (value, condition = 'TRUE') => `list(${value}) FILTER (WHERE ${condition} AND ${value} IS NOT NULL)`,
  collectText: (text) => `string_agg(${text}, ',')`,
  concatInOrder: (text, order) => `string_agg(${text}, '' ORDER BY ${order})`,
  distinctBetween: (integer, min, max) =>
    `bit_count(bitstring_agg(${integer}, ${asBigint(`'${min}'`)}, ${asBigint(`'${max}'`)}))`,
  extremes: (end, value, count) => `${end}(${value}, ${count})`,
  maxExtremes: 999_999,

  array: {
    length: (array) => `len(${array})`,
    first: (array, count) => `list_slice(${array}, 1, ${count})`,
    sort: (array) => `list_sort(${array})`,
    reverse: (array) => `list_reverse(${array})`,
    map: (array, variable, body) => `list_transform(${array}, lambda ${variable}: ${body})`,
    largestOfPairs: (a, b, body) =>
      `list_max(list_transform(list_zip(${a}, ${b}), lambda pair: ${body('pair[1]', 'pair[2]')}))`,
    join: (texts, separator) => `array_to_string(${texts}, ${separator})`,
    numbersText: (numbers) => duckdb.text(numbers),
  },
  field: (struct, name) => `struct_extract(${struct}, ${singleQuoted(name)})`,
  mapEntry: (entry) => [duckdb.field(entry, 'key'), duckdb.field(entry, 'value')],

  unstack: (stacks, select) =>
    select.multiply(1 + stacks.length, ([level, ...values]) => {
      const lists = stacks.map((stack, index) => `unnest([${stack.join(', ')}]) AS ${values[index]}`);
      const levels = Math.max(...stacks.map((stack) => stack.length));
      return `CROSS JOIN LATERAL (SELECT unnest(range(1, ${levels + 1})) AS ${level}, ${lists.join(', ')}) stacked`;
    }),

  numbers: (commaSeparated) => `SELECT ${asBigint(`unnest(string_split('${commaSeparated}', ','))`)}`,
  // Sorting takes less than half the time and memory of grouping when nearly every id is new.
  repeated: (rows) =>
    `SELECT id, count(*) AS surplus FROM (SELECT id, lag(id) OVER (ORDER BY id) AS previous FROM (${rows}) r) s WHERE id = previous GROUP BY id`,

  md5: (text) => `md5(${text})`,
  leadingBits: (md5) => asBigint(`'0x' || substr(${md5}, 1, 15)`),
  nativeHashing,
};

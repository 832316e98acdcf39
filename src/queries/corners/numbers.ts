// Athena reads `2.7` as a DOUBLE and Trino as a DECIMAL, so every fractional literal here states its type.
import { type Corner, castTo, everywhere, over } from './corner.ts';

const DECIMAL = "CAST('2.7' AS DECIMAL(2,1))";
const ONE = 'CAST(1 AS DECIMAL(10,2))';
const TWO_DECIMALS = ['CAST(1 AS DECIMAL(5,0))', 'CAST(2 AS DECIMAL(5,0))'];
const STAMP = "TIMESTAMP '2026-02-15 14:32:01.120'";
const TO_INTEGER = castTo(/tinyint|smallint|int|integer|bigint|long/);
const TO_TEXT = castTo(/varchar|string|text/);

export const numberCorners: readonly Corner[] = [
  {
    id: 'integer_division',
    group: 'division',
    title: 'One integer over another',
    sql: everywhere('7 / 2'),
    rewrites: { spark: ['7 DIV 2'], trino: ['CAST(7 AS DOUBLE) / 2'], duckdb: ['7 // 2'] },
    advice: 'Trino drops the remainder when it divides integers and Spark keeps it; use `a DIV b`.',
    spots: [
      { code: /(?<!\/)\/(?!\/)/g, unlessLineHas: /\d\.\d|\de\d|(?:\bas\s+|::)(?:double|real|float|decimal|numeric)\b/ },
    ],
    causes: ['truncated'],
  },
  {
    id: 'decimal_division',
    group: 'division',
    title: 'A DECIMAL(10,2) over 3',
    sql: everywhere(`${ONE} / 3`),
    rewrites: {
      spark: [`round(${ONE} / 3, 2)`, `CAST(${ONE} AS DOUBLE) / 3`],
      trino: [`CAST(${ONE} AS DECIMAL(14,6)) / 3`, `CAST(${ONE} AS DOUBLE) / 3`],
      duckdb: [`round(${ONE} / 3, 2)`, `round(${ONE} / 3, 6)`],
    },
    advice: "Trino rounds a DECIMAL quotient to its operands' scale and Spark keeps six places; use `round(a / b, 2)`.",
    spots: [{ code: /(?<=\b(?:decimal|numeric)\s?\([\d\s,]{1,9}\)\s?\)?\s{0,9})\//g }],
    causes: ['rounded'],
  },
  {
    id: 'division_by_zero',
    group: 'division',
    title: 'A DOUBLE over zero',
    sql: everywhere('1e0 / 0e0'),
    rewrites: { spark: ['1e0 * power(0e0, -1)'], trino: [], duckdb: [] },
    advice:
      'Trino divides a DOUBLE by zero into Infinity and Spark fails; `a * power(b, -1)` matches, `try_divide(a, b)` gives NULL.',
    spots: [{ code: /(?<=\b(?:double|real|float)\s?\)?\s{0,9})\/(?!\s*(?:nullif\b|\d))/g }],
    causes: ['became_null'],
    refusedBy: ['spark'],
  },
  {
    id: 'decimal_average',
    group: 'division',
    title: 'The average of the DECIMALs 1 and 2',
    sql: everywhere(over(TWO_DECIMALS, 'avg(x)')),
    rewrites: { ...everywhere([over(TWO_DECIMALS, 'round(avg(x), 0)')]), trino: [over(TWO_DECIMALS, 'avg(x * 1e0)')] },
    advice:
      "Trino rounds the average of a DECIMAL to the column's scale and Spark does not; use `round(avg(x), scale)`.",
    spots: [{ calls: ['avg'] }],
    causes: ['rounded'],
  },
  {
    id: 'decimal_to_integer',
    group: 'casts',
    title: 'The DECIMAL 2.7 cast to INTEGER',
    sql: everywhere(`CAST(${DECIMAL} AS INTEGER)`),
    rewrites: {
      spark: [`CAST(round(${DECIMAL}) AS INTEGER)`],
      trino: [`CAST(truncate(${DECIMAL}) AS INTEGER)`],
      duckdb: [`CAST(trunc(${DECIMAL}) AS INTEGER)`],
    },
    advice: 'A cast to an integer rounds on Trino and cuts on Spark; use `CAST(round(x) AS INT)`.',
    spots: [TO_INTEGER, { code: /::\s*(?:tinyint|smallint|int|integer|bigint)\b/g }],
    causes: ['truncated'],
  },
  {
    id: 'bare_decimal',
    group: 'casts',
    title: '2.7 cast to DECIMAL with no scale',
    sql: everywhere(`CAST(${DECIMAL} AS DECIMAL)`),
    rewrites: { ...everywhere([`CAST(${DECIMAL} AS DECIMAL(18,3))`]), duckdb: [`CAST(${DECIMAL} AS DECIMAL(38,0))`] },
    advice: 'A bare DECIMAL is (38,0) on Trino, (10,0) on Spark and (18,3) on DuckDB; state precision and scale.',
    spots: [castTo(/decimal|numeric/)],
    causes: ['rounded'],
  },
  {
    id: 'varchar_length',
    group: 'casts',
    title: 'Six letters cast to VARCHAR(3)',
    sql: everywhere("CAST('abcdef' AS VARCHAR(3))"),
    rewrites: { ...everywhere(["substr('abcdef', 1, 3)"]), trino: ["CAST('abcdef' AS VARCHAR)"] },
    advice: 'A cast to VARCHAR(n) cuts the text on Trino and keeps it whole on Spark; use `substr(s, 1, n)`.',
    spots: [castTo(/varchar ?\( ?\d+ ?\)/)],
    causes: ['truncated'],
  },
  {
    id: 'text_to_boolean',
    group: 'casts',
    title: "'yes' cast to BOOLEAN",
    sql: everywhere("TRY_CAST('yes' AS BOOLEAN)"),
    rewrites: {
      ...everywhere([
        "CASE WHEN lower('yes') IN ('true', 't', '1', 'false', 'f', '0') THEN TRY_CAST('yes' AS BOOLEAN) END",
      ]),
      trino: ["CASE lower('yes') WHEN 'yes' THEN true WHEN 'no' THEN false ELSE TRY_CAST('yes' AS BOOLEAN) END"],
    },
    advice: "Spark casts 'yes' and 'no' to BOOLEAN and Trino does not; list the accepted words in a CASE.",
    spots: [castTo(/boolean/)],
    causes: [],
  },
  {
    id: 'double_as_text',
    group: 'casts',
    title: 'The DOUBLE ten million as text',
    sql: everywhere('1e7'),
    rewrites: {
      ...everywhere(['CAST(1e7 AS DECIMAL(38,1))']),
      duckdb: ["regexp_replace(printf('%.1E', 1e7), 'E\\+0?', 'E')"],
    },
    advice: 'Each engine spells a DOUBLE its own way; cast it to a DECIMAL before it becomes text.',
    spots: [{ calls: ['cast'], args: { 0: /\bdouble\b.* as (varchar|string|text)$/ } }],
    causes: [],
    spelling: true,
  },
  {
    id: 'real_as_text',
    group: 'casts',
    title: 'The REAL 0.1 as text',
    sql: everywhere('CAST(0.1e0 AS REAL)'),
    rewrites: {
      spark: ["regexp_replace(format_string('%.1E', CAST(0.1e0 AS REAL)), 'E(-?)[+]?0?', 'E$1')"],
      trino: ['CAST(CAST(0.1e0 AS REAL) AS DECIMAL(38,1))'],
      duckdb: ["regexp_replace(printf('%.1E', CAST(0.1e0 AS REAL)), 'E(-?)[+]?0?', 'E\\1')"],
    },
    advice: 'Trino spells every REAL and DOUBLE with an exponent; cast it to a DECIMAL before it becomes text.',
    spots: [{ calls: ['cast'], args: { 0: /\b(real|float)\b.* as (varchar|string|text)$/ } }],
    causes: [],
    spelling: true,
  },
  {
    id: 'timestamp_as_text',
    group: 'casts',
    title: 'A timestamp that ends in .120, as text',
    sql: everywhere(STAMP),
    rewrites: {
      spark: [`date_format(${STAMP}, 'yyyy-MM-dd HH:mm:ss.SSS')`],
      trino: [`regexp_replace(CAST(${STAMP} AS VARCHAR), '\\.0+$|(\\.\\d*[1-9])0*$', '$1')`],
      duckdb: [`strftime(${STAMP}, '%Y-%m-%d %H:%M:%S.%g')`],
    },
    advice:
      "Spark drops a timestamp's trailing zeros, which changes text and hashes built from it; use `date_format(ts, 'yyyy-MM-dd HH:mm:ss.SSS')`.",
    spots: [TO_TEXT],
    causes: [],
  },
  {
    id: 'half_to_integer',
    group: 'rounding',
    title: 'The DOUBLE 2.5 cast to INTEGER',
    sql: everywhere('CAST(2.5e0 AS INTEGER)'),
    rewrites: { ...everywhere(['CAST(round(2.5e0) AS INTEGER)']), trino: ['CAST(truncate(2.5e0) AS INTEGER)'] },
    advice: 'A DOUBLE cast to an integer rounds half up on Trino and is cut on Spark; use `CAST(round(x) AS INT)`.',
    spots: [{ calls: ['cast'], args: { 0: /(\bdouble\b|\de\d).* as (smallint|int|integer|bigint)$/ } }],
    causes: ['truncated', 'constant_offset'],
  },
  {
    id: 'round_double',
    group: 'rounding',
    title: 'The DOUBLE 1.005 rounded to two places',
    sql: everywhere('round(1.005e0, 2)'),
    rewrites: { ...everywhere(['round(CAST(1.005e0 AS DECIMAL(38,9)), 2)']), spark: ['round(1.005e0 * 100) / 100'] },
    advice: "Spark rounds a DOUBLE's printed digits and Trino its binary value; use `round(x * 100) / 100`.",
    spots: [{ calls: ['round'], arity: 2 }],
    causes: [],
  },
  {
    id: 'double_to_decimal',
    duckdbOnly: true,
    group: 'rounding',
    title: 'The DOUBLE 1.005 cast to DECIMAL(10,2)',
    sql: everywhere('CAST(1.005e0 AS DECIMAL(10,2))'),
    rewrites: {
      ...everywhere(['CAST(round(1.005e0 * 100) / 100 AS DECIMAL(10,2))']),
      duckdb: ['CAST(CAST(1.005e0 AS VARCHAR) AS DECIMAL(10,2))'],
    },
    advice: "A cast to DECIMAL rounds a DOUBLE's printed digits on Trino and Spark, and its binary value on DuckDB.",
    spots: [castTo(/(?:decimal|numeric) ?\([\d ]+, ?[1-5] ?\)/)],
    causes: [],
  },
  {
    id: 'logarithm',
    group: 'rounding',
    title: 'The logarithm of 100',
    sql: { ...everywhere('round(log(100), 6)'), trino: 'round(log(10, 100), 6)' },
    rewrites: { ...everywhere(['round(ln(100), 6)']), spark: ['round(log10(100), 6)'] },
    advice: "Spark's one-argument log is the natural logarithm; use `log10(x)`.",
    spots: [{ calls: ['log'], arity: 1 }],
    causes: [],
  },
];

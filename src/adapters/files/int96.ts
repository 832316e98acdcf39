// INT96 timestamps hold nanoseconds in any year. DuckDB's hold microseconds, or nanoseconds from 1677 to 2262. So
// they are read as a day and a time, and each column becomes whichever type loses none of its values.
import type { SourceColumn } from '../../engine/driver.ts';
import type { ColumnType } from '../../model/column-type.ts';
import { duckdb } from '../../queries/dialects/duckdb/dialect.ts';
import type { Run } from '../local/session.ts';
import { fileList, identifier } from '../local/sql.ts';

export const AS_DAY_AND_TIME = ", int96_as = 'struct'";
const AS_NANOS = ", int96_as = 'timestamp_ns'";
/** The type that DuckDB gives under `AS_DAY_AND_TIME`. */
export const DAY_AND_TIME = 'STRUCT(date DATE, "time" TIME_NS)';

export type StoredColumn = SourceColumn & { readonly readAs: string; readonly hasInt96: boolean };

type Convert = (value: string) => string;

const nanosOfDay: Convert = (value) => `epoch_ns(${value}.time)`;
const days: Convert = (value) => `CAST(${value}.date - DATE '1970-01-01' AS BIGINT)`;
const asNanos: Convert = (value) => `make_timestamp_ns(${days(value)} * 86400000000000 + ${nanosOfDay(value)})`;
const asMicros: Convert = (value) => `make_timestamp(${days(value)} * 86400000000 + ${nanosOfDay(value)} // 1000)`;
const lastDigits: Convert = (value) => `${nanosOfDay(value)} % 1000`;
const isFar: Convert = (value) => `(${value}.date NOT BETWEEN DATE '1677-09-22' AND DATE '2262-04-10')`;

const LEAF = JSON.stringify(duckdb.parseType(DAY_AND_TIME));

/** SQL for a value with every timestamp in it converted. Where `convert` could make two keys of a map one, pass `keys`. */
function converted(type: ColumnType, sql: string, convert: Convert, keys = convert, depth = 0): string {
  const spelling = JSON.stringify(type);
  if (spelling === LEAF) return convert(`(${sql})`);
  if (!spelling.includes(LEAF)) return sql;
  const item = `item${depth}`;
  const inner = (part: ColumnType, value: string, how = convert) => converted(part, value, how, keys, depth + 1);
  if (type.family === 'array') return duckdb.array.map(sql, item, inner(type.element, item));
  if (type.family === 'map') {
    const [key, value] = duckdb.mapEntry(item);
    const entry = `{key: ${inner(type.key, key, keys)}, value: ${inner(type.value, value)}}`;
    return `map_from_entries(${duckdb.array.map(`map_entries(${sql})`, item, entry)})`;
  }
  const fields = (type.family === 'struct' ? type.fields : []).map(
    (field) => `${identifier(field.name)} := ${inner(field.type, duckdb.field(sql, field.name))}`,
  );
  return `CASE WHEN ${sql} IS NOT NULL THEN struct_pack(${fields.join(', ')}) END`;
}

const columnSql = ({ type, readAs }: StoredColumn, convert: Convert, keys?: Convert) =>
  converted(duckdb.parseType(type), identifier(readAs), convert, keys);

/** An aggregate that says whether `test` is true of any timestamp in the column. */
function anyIn(column: StoredColumn, test: Convert): string {
  const marked = (mark: Convert) => columnSql(column, mark, (value) => `{value: ${value}, mark: ${mark(value)}}`);
  return `bool_or(${marked((value) => `coalesce(${test(value)}, false)`)} <> ${marked(() => 'false')})`;
}

/** Spark's timestamps are microseconds, whatever it writes them as. */
export async function writtenBySpark(files: readonly string[], run: Run): Promise<boolean> {
  // Arrow keeps Spark's key when it rewrites a file, but not the name of the writer.
  const [[count] = []] = await run(`SELECT count(DISTINCT file_name) FROM parquet_kv_metadata(${fileList(files)})
    JOIN parquet_file_metadata(${fileList(files)}) USING (file_name)
    WHERE key = 'org.apache.spark.version'::BLOB AND created_by LIKE 'parquet-mr%'`);
  return Number(count) === files.length;
}

/** Reads the INT96 columns once to see what they need. `readWith` gives the table's reader under one more option. */
export async function withTimestamps(readWith: (option: string) => string, stored: readonly StoredColumn[], run: Run) {
  const reader = readWith(AS_DAY_AND_TIME);
  const int96 = stored.filter(({ hasInt96 }) => hasInt96);
  const tests = int96.flatMap((column) => [
    anyIn(column, isFar),
    anyIn(column, (value) => `${lastDigits(value)} <> 0`),
  ]);
  const [found = []] = await run(`SELECT ${tests.join(', ')} FROM ${reader}`);
  const far = int96.filter((_, index) => found[2 * index] === 'true');
  const split = int96.filter((column, index) => far.includes(column) && found[2 * index + 1] === 'true');

  const digitsName = ({ readAs }: StoredColumn) => `${readAs} (nanoseconds)`;
  const values = int96.map(
    (column) => `${columnSql(column, far.includes(column) ? asMicros : asNanos)} AS ${identifier(column.readAs)}`,
  );
  const digits = split.map((column) => `, ${columnSql(column, lastDigits)} AS ${identifier(digitsName(column))}`);
  const typed = ({ type }: StoredColumn, leaf: string) => type.replaceAll(DAY_AND_TIME, leaf);
  return {
    // DuckDB's own conversion is twice as fast, but it applies to every column.
    relation:
      far.length === 0
        ? readWith(AS_NANOS)
        : `(SELECT * REPLACE (${values.join(', ')})${digits.join('')} FROM ${reader})`,
    columns: [
      ...stored.map((column) =>
        column.hasInt96
          ? { ...column, type: typed(column, far.includes(column) ? 'TIMESTAMP' : 'TIMESTAMP_NS') }
          : column,
      ),
      ...split.map((column) => ({ name: digitsName(column), type: typed(column, 'BIGINT') })),
    ],
    notes: split.map(
      (column) =>
        `${column.name} has both nanoseconds and dates outside 1677 to 2262, so its last three digits are compared as the column ${digitsName(column)}.`,
    ),
  };
}

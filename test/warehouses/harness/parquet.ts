import { randomUUID } from 'node:crypto';
import { cp, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { DuckDBInstance, type DuckDBType, DuckDBTypeId } from '@duckdb/node-api';
import { duckdb } from '../../../src/queries/dialects/duckdb/dialect.ts';
import { spark } from '../../../src/queries/dialects/spark/dialect.ts';
import { trino } from '../../../src/queries/dialects/trino/dialect.ts';

export type LoadOptions = {
  /** Trino only: make an Iceberg table, which keeps microseconds and zones where a Hive table has neither. */
  iceberg?: boolean;
  /** Types to declare in place of the files' own, in the engine's spelling: `{ code: 'char(6)' }`. */
  types?: Record<string, string>;
};

const HIVE_TYPES = {
  FLOAT: 'real',
  BLOB: 'varbinary',
  UUID: 'varbinary',
  JSON: 'varchar',
  UTINYINT: 'smallint',
  USMALLINT: 'integer',
  UINTEGER: 'bigint',
};

function hiveType(type: DuckDBType, timestamp: string): string {
  const inner = (part: DuckDBType) => hiveType(part, timestamp);
  if (type.typeId === DuckDBTypeId.LIST) return `array(${inner(type.valueType)})`;
  if (type.typeId === DuckDBTypeId.MAP) return `map(${inner(type.keyType)}, ${inner(type.valueType)})`;
  if (type.typeId === DuckDBTypeId.STRUCT) {
    return `row(${type.entryNames.map((name, at) => `${trino.identifier(name)} ${inner(type.entryTypes[at])}`)})`;
  }
  return String(type).startsWith('TIMESTAMP') ? timestamp : (HIVE_TYPES[String(type)] ?? String(type));
}

/** Copies a Parquet file, or a folder of them, into `folder`, and reads its columns. Partition columns come last. */
export async function stage(path: string, folder: string) {
  const location = join(folder, 'tables', randomUUID());
  await cp(path, (await stat(path)).isDirectory() ? location : join(location, 'data.parquet'), { recursive: true });
  const first = (await readdir(location, { recursive: true })).find((file) => file.endsWith('.parquet')) ?? '';
  const partitions = [...first.matchAll(/([^/=]+)=[^/]*\//g)].map(([, name]) => name);
  const database = await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' });
  const connection = await database.connect();
  try {
    const result = await connection.run(`FROM read_parquet(${duckdb.string(`${location}/**/*.parquet`)}) LIMIT 0`);
    const columns = result.columnNames().map((name, at) => ({ name, type: result.columnType(at) }));
    columns.sort((a, b) => partitions.indexOf(a.name) - partitions.indexOf(b.name));
    return { location: `file://${location}`, partitions, columns };
  } finally {
    connection.closeSync();
    database.closeSync();
  }
}

type Staged = Awaited<ReturnType<typeof stage>>;

export function trinoStatements(schema: string, table: string, staged: Staged, { iceberg, types }: LoadOptions) {
  const { location, partitions, columns } = staged;
  const path = (catalog: string, name: string) => [catalog, schema, name].map(trino.identifier).join('.');
  const [catalog, external, timestamp] = iceberg
    ? ['microseconds', `${table}_files`, 'timestamp(6)']
    : ['awsdatacatalog', table, 'timestamp(3)'];
  const declared = columns.map(
    ({ name, type }) => `${trino.identifier(name)} ${types?.[name] ?? hiveType(type, timestamp)}`,
  );
  const partitionedBy = `partitioned_by = ARRAY[${partitions.map((name) => trino.string(name.toLowerCase()))}]`;
  const statements = [
    `DROP TABLE IF EXISTS ${path('awsdatacatalog', table)}`,
    `CREATE TABLE ${path(catalog, external)} (${declared})
     WITH (format = 'PARQUET', external_location = ${trino.string(location)}, ${partitionedBy})`,
  ];
  if (partitions.length > 0) {
    const names = [schema, external.toLowerCase()].map(trino.string);
    statements.push(`CALL ${catalog}.system.sync_partition_metadata(${names}, 'ADD', false)`);
  }
  if (iceberg) {
    const select = columns.map(({ name, type }) => {
      const column = trino.identifier(name);
      return type.typeId === DuckDBTypeId.TIMESTAMP_TZ ? `with_timezone(${column}, 'UTC') AS ${column}` : column;
    });
    statements.push(
      `CREATE TABLE ${path('iceberg', table)} AS SELECT ${select} FROM ${path(catalog, external)}`,
      `DROP TABLE ${path(catalog, external)}`,
    );
  }
  return statements;
}

export async function sparkStatements(table: string, staged: Staged, { types }: LoadOptions, execute) {
  const { location, partitions } = staged;
  const name = spark.identifier(table);
  let declared = '';
  if (types) {
    const found = await execute(`DESCRIBE QUERY SELECT * FROM parquet.${spark.identifier(location)}`);
    const quoteFields = (type: string) => type.replace(/[^<>,:]+(?=:)/g, spark.identifier);
    declared = `(${found.map(([column, type]) => `${spark.identifier(column)} ${types[column] ?? quoteFields(type)}`)})`;
  }
  const partitionedBy = types && partitions.length > 0 ? `PARTITIONED BY (${partitions.map(spark.identifier)})` : '';
  return [
    `DROP TABLE IF EXISTS ${name}`,
    `CREATE TABLE ${name} ${declared} USING parquet ${partitionedBy} LOCATION ${spark.string(location)}`,
    ...(partitions.length > 0 ? [`MSCK REPAIR TABLE ${name}`] : []),
  ];
}

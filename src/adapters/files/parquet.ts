import type { SourceColumn, TableSource } from '../../engine/driver.ts';
import { isProblem, messageOf } from '../../model/errors.ts';
import { groupBy } from '../../model/group-by.ts';
import { badFile, shown } from '../local/paths.ts';
import { columnsOf, type Run } from '../local/session.ts';
import { fileList, identifier, string } from '../local/sql.ts';
import { AS_DAY_AND_TIME, DAY_AND_TIME, type StoredColumn, withTimestamps, writtenBySpark } from './int96.ts';
import type { OpenedTable, TableFiles, Workspace } from './opened-table.ts';
import { encodingProblem, footerProblem } from './parquet-faults.ts';
import { FILE_COLUMN, notAmong, partitionOptions, partitionsOf } from './partitions.ts';
import type { TextColumn } from './text/guess.ts';

/** A top-level column as the file declares it, which DuckDB's view of it does not always show. */
type Field = {
  readonly name: string;
  readonly millis: boolean;
  readonly tooPrecise: boolean;
  /** It is an INT96 timestamp, or has one inside. */
  hasInt96: boolean;
  /** The type that DuckDB reads it as, if it is an ordinary single value. */
  readonly plainType: string | undefined;
};
type FileColumn = StoredColumn & { readonly file: string };

const PLAIN_TYPE =
  /^(U?(TINY|SMALL|BIG)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*|BOOLEAN|VARCHAR|DATE|TIMESTAMP( WITH TIME ZONE)?)$/;

/** The schema is a tree, listed depth first after its root. */
async function topLevelFields(file: string, run: Run): Promise<Field[]> {
  const [, ...nodes] =
    await run(`SELECT name, num_children, repetition_type, converted_type, logical_type, "precision", duckdb_type, type
    FROM parquet_schema(${fileList([file])}) ORDER BY column_id`);
  let descendants = 0;
  const fields: Field[] = [];
  for (const [name, children, repetition, converted, logical, precision, type, physical] of nodes) {
    const isTop = descendants === 0;
    descendants += Number(children) - (isTop ? 0 : 1);
    if (isTop) {
      const isPlain = name && type && PLAIN_TYPE.test(type) && repetition !== 'REPEATED';
      fields.push({
        name: name ?? '',
        millis: converted === 'TIMESTAMP_MILLIS' || /^Timestamp.*MilliSeconds/.test(logical ?? ''),
        tooPrecise: Number(precision) > 38,
        hasInt96: false,
        plainType: isPlain ? type : undefined,
      });
    }
    if (physical === 'INT96') (fields.at(-1) as Field).hasInt96 = true;
  }
  return fields;
}

/** Most files need no second statement to say how DuckDB names and types their columns. */
async function columnsAsRead(
  file: string,
  fields: readonly Field[],
  options: string,
  run: Run,
): Promise<SourceColumn[]> {
  const plain = fields.flatMap(({ name, plainType }) => (plainType ? { name, type: plainType } : []));
  const names = new Set(plain.map(({ name }) => name.toLowerCase()));
  if (!options && names.size > 0 && names.size === fields.length) return plain;
  return columnsOf(`read_parquet(${fileList([file])}, hive_partitioning = false${options})`, run);
}

async function fileColumns(file: string, run: Run, options = ''): Promise<FileColumn[]> {
  const explained = (error: unknown) => {
    throw isProblem(error, 'query') ? footerProblem(file, error) : error;
  };
  const fields = await topLevelFields(file, run).catch(explained);
  const read = await columnsAsRead(file, fields, options, run).catch(explained);
  return read.map((asRead, index) => {
    const { name, type, sql } = asRead;
    const field = fields[index];
    const column = {
      ...asRead,
      file,
      readAs: name,
      hasInt96: field?.hasInt96 ?? false,
      type: field?.millis ? type.replace(/^TIMESTAMP\b(?!\[)/, 'TIMESTAMP(3)') : type,
    };
    // DuckDB would read it as a DOUBLE.
    if (field?.tooPrecise)
      return { ...column, sql: "CAST(error('A decimal of over 38 digits cannot be read exactly.') AS DOUBLE)" };
    // DuckDB renames the second of two columns that differ only in case.
    const renamed = field?.name && field.name !== name && !read.some((other) => other.name === field.name);
    return renamed ? { ...column, name: field.name, sql: sql ?? identifier(name) } : column;
  });
}

/** One file for each schema that occurs among the parts. */
async function oneOfEachSchema({ root, files }: TableFiles, run: Run): Promise<readonly string[]> {
  if (files.length === 1) return files;
  const rows = await run(`SELECT min(file_name) FROM (
    SELECT file_name, list((name, type, num_children, converted_type, scale, "precision", logical_type) ORDER BY column_id) AS fields
    FROM parquet_schema(${fileList(files)}) GROUP BY file_name) GROUP BY fields ORDER BY 1`).catch(async (error) => {
    if (!isProblem(error, 'query')) throw error;
    // DuckDB does not always say which file it choked on.
    for (const file of files) await fileColumns(file, run);
    throw badFile(root, `cannot be read: ${messageOf(error)}`, error);
  });
  return rows.map(([file]) => file ?? '');
}

/** A column that some parts lack is NULL there. One whose type varies is refused, since DuckDB would cast it. */
function mergeSchemas(schemas: readonly FileColumn[][]): FileColumn[] {
  if (schemas.length === 1) return schemas.flat();
  const storedType = ({ type }: FileColumn) => type.replace('TIMESTAMP(3)', 'TIMESTAMP');
  const worded = ({ type }: FileColumn) => type.replaceAll(DAY_AND_TIME, 'INT96');
  return groupBy(schemas.flat(), ({ readAs }) => readAs.toLowerCase()).map((versions) => {
    const [first] = versions;
    const odd = versions.find((version) => storedType(version) !== storedType(first));
    if (odd) {
      throw badFile(
        odd.file,
        `has ${odd.name} as ${worded(odd)}, but ${shown(first.file)} has it as ${worded(first)}. The parts of a table must agree on types.`,
      );
    }
    return versions.find((version) => version.type === storedType(version)) ?? first;
  });
}

async function withPartitions(
  table: TableFiles,
  stored: TableSource,
  partitions: readonly TextColumn[],
  run: Run,
): Promise<TableSource> {
  if (partitions.length === 0) return stored;
  const { guessTypes, valueSql } = await import('./text/guess.ts');
  const paths = `(SELECT unnest([${table.files.map(string).join(', ')}]) AS ${FILE_COLUMN})`;
  const guessed = await guessTypes({ path: table.root, from: paths, columns: partitions }, table.options, run);
  const values = guessed.map((column) => `${valueSql(column)} AS ${identifier(column.name)}`);
  return {
    ...stored,
    relation: `(SELECT *, ${values.join(', ')} FROM ${stored.relation})`,
    columns: [
      ...stored.columns,
      ...guessed.map(({ name, text, reading, blank }) => ({
        name,
        type: reading?.type ?? 'VARCHAR',
        textSql: text,
        blank,
      })),
    ],
  };
}

export async function openParquet(table: TableFiles, { run, name }: Workspace): Promise<OpenedTable> {
  const samples = await oneOfEachSchema(table, run);
  const schemasUnder = (options: string) => Promise.all(samples.map((file) => fileColumns(file, run, options)));
  const usual = await schemasUnder('');
  const nanos = usual.flat().some(({ hasInt96 }) => hasInt96) && !(await writtenBySpark(table.files, run));
  const columns = mergeSchemas(nanos ? await schemasUnder(AS_DAY_AND_TIME) : usual);

  const partitions = notAmong(
    partitionsOf(table.root, table.files),
    columns.map(({ name }) => name),
  );
  const union = samples.length > 1 ? ', union_by_name = true' : '';
  const readWith = (option: string) =>
    `read_parquet(${fileList(table.files)}, ${partitionOptions(partitions)}${union}${option})`;
  const stored = nanos ? await withTimestamps(readWith, columns, run) : { relation: readWith(''), columns };
  const source = await withPartitions(table, stored, partitions, run);
  const explain: OpenedTable['explain'] = (failure, run) => encodingProblem(table, failure, run);
  if (table.files.length === 1) return { source, explain };
  // The view keeps a list of thousands of files out of every statement and out of the SQL log.
  await run(`CREATE VIEW ${name} AS SELECT * FROM ${source.relation}`);
  return {
    source: { ...source, relation: name, publicRelation: source.relation },
    explain,
    dropSql: `DROP VIEW IF EXISTS ${name};`,
  };
}

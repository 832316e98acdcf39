import type { Row, SourceColumn } from '../../engine/driver.ts';
import { isProblem, messageOf } from '../../model/errors.ts';
import type { OpenedTable, TableFiles, Workspace } from './opened-table.ts';
import { FILE_COLUMN, notAmong, partitionOptions, partitionsOf } from './partitions.ts';
import { badFile, shown } from './paths.ts';
import { columnsOf, type Run } from './session.ts';
import { fileList, groupBy, identifier, string } from './sql.ts';

/** A top-level column as the file declares it, which DuckDB's view of it does not always show. */
type Field = { readonly name: string; readonly millis: boolean; readonly tooPrecise: boolean };
type FileColumn = SourceColumn & { readonly file: string; readonly readAs: string };

/** `nodes` is the schema tree, depth first, after its root. */
function topLevelFields(nodes: readonly Row[]): Field[] {
  let descendants = 0;
  return nodes.flatMap(([name, children, millis, precision]) => {
    const isTop = descendants === 0;
    descendants += Number(children) - (isTop ? 0 : 1);
    return isTop ? { name: name ?? '', millis: millis === 'true', tooPrecise: Number(precision) > 38 } : [];
  });
}

async function fileColumns(file: string, run: Run): Promise<FileColumn[]> {
  const [read, nodes] = await Promise.all([
    columnsOf(`read_parquet(${fileList([file])}, hive_partitioning = false)`, run),
    run(`SELECT name, num_children::VARCHAR,
      (converted_type = 'TIMESTAMP_MILLIS' OR logical_type LIKE 'Timestamp%MilliSeconds%')::VARCHAR, "precision"::VARCHAR
      FROM parquet_schema(${fileList([file])}) WHERE column_id > 0 ORDER BY column_id`),
  ]).catch((error) => {
    throw isProblem(error, 'query') ? badFile(file, `is a damaged Parquet file: ${messageOf(error)}`, error) : error;
  });
  const fields = topLevelFields(nodes);
  return read.map(({ name, type, sql }, index) => {
    const field = fields[index];
    const column = {
      file,
      readAs: name,
      name,
      sql,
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
  return groupBy(schemas.flat(), ({ readAs }) => readAs.toLowerCase()).map((versions) => {
    const [first] = versions;
    const odd = versions.find((version) => storedType(version) !== storedType(first));
    if (odd) {
      throw badFile(
        odd.file,
        `has ${odd.name} as ${odd.type}, but ${shown(first.file)} has it as ${first.type}. The parts of a table must agree on types.`,
      );
    }
    return versions.find((version) => version.type === storedType(version)) ?? first;
  });
}

async function withPartitions(table: TableFiles, stored: readonly SourceColumn[], union: string, run: Run) {
  const partitions = notAmong(
    partitionsOf(table.root, table.files),
    stored.map(({ name }) => name),
  );
  const reader = `read_parquet(${fileList(table.files)}, ${partitionOptions(partitions)}${union})`;
  if (partitions.length === 0) return { relation: reader, columns: stored };
  const { guessTypes, valueSql } = await import('./text/guess.ts');
  const paths = `(SELECT unnest([${table.files.map(string).join(', ')}]) AS ${FILE_COLUMN})`;
  const guessed = await guessTypes({ path: table.root, from: paths, columns: partitions }, table.options, run);
  const values = guessed.map((column) => `${valueSql(column)} AS ${identifier(column.name)}`);
  return {
    relation: `(SELECT *, ${values.join(', ')} FROM ${reader})`,
    columns: [
      ...stored,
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
  const schemas = await Promise.all((await oneOfEachSchema(table, run)).map((file) => fileColumns(file, run)));
  const stored = mergeSchemas(schemas).map(({ file, readAs, ...column }) => column);
  const source = await withPartitions(table, stored, schemas.length > 1 ? ', union_by_name = true' : '', run);
  if (table.files.length === 1) return { source };
  // The view keeps a list of thousands of files out of every statement and out of the SQL log.
  await run(`CREATE VIEW ${name} AS SELECT * FROM ${source.relation}`);
  return {
    source: { ...source, relation: name, publicRelation: source.relation },
    dropSql: `DROP VIEW IF EXISTS ${name};`,
  };
}

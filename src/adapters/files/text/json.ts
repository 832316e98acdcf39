import { isProblem, messageOf, type Problem } from '../../../model/errors.ts';
import { groupBy } from '../../../model/group-by.ts';
import { badFile } from '../../local/paths.ts';
import { columnsOf, type Run } from '../../local/session.ts';
import { fileList, string } from '../../local/sql.ts';
import type { TableFiles } from '../opened-table.ts';
import { FILE_COLUMN, notAmong, partitionOptions, partitionsOf } from '../partitions.ts';
import type { TextColumn } from './guess.ts';
import { compressionOption, ENCODING_ADVICE, type TextFile } from './text-file.ts';
import type { TextReader } from './text-reader.ts';

const LONGEST_RECORD_MB = 64;
const MOST_KEYS = 10_000;
const DEEPEST_NESTING = 64;
/** Objects with more keys than this describes are maps, and make no sense as a struct. */
const LONGEST_STRUCTURE = 20_000;

// DuckDB's JSON parser rounds long numbers to a DOUBLE. So each is first made a string that starts with a noncharacter.
const MARK = '\ufdd0';
const LONG_DIGITS = '[1-9](?:\\.?\\d){17,}';
const STRING_OR_LONG_NUMBER = `("(?:[^"\\\\]|\\\\.)*")|(-?(?:0\\.0*)?${LONG_DIGITS}(?:[eE][-+]?\\d+)?)`;
const EXACT_JSON = `CASE WHEN regexp_matches(json, '${LONG_DIGITS}') THEN CAST(replace(replace(replace(
  regexp_replace(json, '${STRING_OR_LONG_NUMBER}', '\\1' || chr(1) || '\\2' || chr(2), 'g'),
  chr(1) || chr(2), ''), chr(1), '"${MARK}'), chr(2), '"') AS JSON) ELSE json END`;

const unmarked = (sql: string) => `regexp_replace(${sql}, '"${MARK}([^"]*)"', '\\1', 'g')`;

const KIND = `CASE WHEN type IN ('OBJECT', 'ARRAY') THEN 'nested' WHEN type = 'VARCHAR' THEN 'string'
  WHEN type = 'BOOLEAN' THEN 'boolean' WHEN type <> 'NULL' THEN 'number' END`;

/** Every key of any record, with the kinds of value that it has. */
async function keysOf(root: string, records: string, run: Run) {
  const rows = await run(`SELECT key, string_agg(DISTINCT ${KIND}, ' '), bool_or(repeated)::VARCHAR FROM (
      SELECT unnest(keys) AS key, unnest(types) AS type, unnest(range(len(keys))) AS position,
        list_unique(keys) < len(keys) AS repeated
      FROM (SELECT DISTINCT json_type(json, '$.*') AS types,
        CASE WHEN starts_with(json, '{') THEN json_keys(json) ELSE error('a record is not an object') END AS keys
        FROM ${records}))
    GROUP BY key ORDER BY max(position), key LIMIT ${MOST_KEYS + 1}`);
  if (rows.length === 0) throw badFile(root, 'holds no records, so its columns are unknown.');
  if (rows.length > MOST_KEYS) throw badFile(root, `has more than ${MOST_KEYS} different keys, the limit for columns.`);
  if (rows.some(([, , repeated]) => repeated === 'true')) throw badFile(root, 'has a record that repeats a key.');
  return rows.map(([key, kinds]) => ({ key: key ?? '', kinds: kinds?.split(' ').sort().join(' ') ?? '' }));
}

function depthOf(structure: unknown): number {
  return typeof structure === 'object' && structure ? 1 + Math.max(0, ...Object.values(structure).map(depthOf)) : 0;
}

/** Arrays and objects become lists and structs where one type holds them all exactly, and otherwise text with sorted keys. */
async function nestedColumn(root: string, name: string, value: string, from: string, run: Run): Promise<TextColumn> {
  const asText = { name, text: unmarked(`json_normalize(${value})`), only: 'text' } as const;
  const [[structure, hasLongNumber] = []] = await run(
    `SELECT json_group_structure(${value})::VARCHAR, bool_or(contains(${value}, '${MARK}'))::VARCHAR FROM ${from}`,
  );
  if (!structure || structure.length > LONGEST_STRUCTURE) return asText;
  if (depthOf(JSON.parse(structure)) > DEEPEST_NESTING) {
    throw badFile(root, `nests ${name} more than ${DEEPEST_NESTING} levels deep, which is the limit.`);
  }
  if (hasLongNumber === 'true' || /"JSON"|"":/.test(structure)) return asText;
  const wanted = string(
    structure.replace(/"(UBIGINT|HUGEINT)"(?!:)/g, '"BIGINT"').replace(/"NULL"(?!:)/g, '"VARCHAR"'),
  );
  const typed = (text: string) => `json_transform(${text}, ${wanted})`;
  try {
    const [column] = await columnsOf(`(SELECT ${typed("'null'")})`, run);
    return column ? { ...asText, known: { type: column.type, pattern: '', value: typed } } : asText;
  } catch (error) {
    // Such as keys that differ only in case.
    if (isProblem(error, 'query')) return asText;
    throw error;
  }
}

/** Spark writes NaN and the infinities as strings. */
async function stringsAreNumbers(value: string, from: string, run: Run): Promise<boolean> {
  const words =
    await run(`SELECT 'word' FROM ${from} WHERE starts_with(${value}, '"') AND NOT contains(${value}, '${MARK}')
    AND ${value}::VARCHAR NOT IN ('"NaN"', '"Infinity"', '"-Infinity"') LIMIT 1`);
  return words.length === 0;
}

async function scalarColumn(name: string, value: string, kinds: string, from: string, run: Run): Promise<TextColumn> {
  const content = `(${value} ->> '$')`;
  if (kinds === 'string') return { name, text: content, only: 'moments' };
  if (
    ['', 'number', 'boolean'].includes(kinds) ||
    (kinds === 'number string' && (await stringsAreNumbers(value, from, run)))
  ) {
    return {
      name,
      text: `CASE WHEN starts_with(${value}, '"') THEN ltrim(${content}, '${MARK}') ELSE ${value}::VARCHAR END`,
    };
  }
  // Among other kinds, a string that reads as one of them keeps its quotes: "1" is not 1.
  const bare = `starts_with(${value}, '"') AND NOT json_valid(${content}) AND NOT contains(${value}, '${MARK}')`;
  return {
    name,
    text: `CASE WHEN ${bare} THEN ${content} ELSE ${unmarked(`json_normalize(${value})`)} END`,
    only: 'text',
  };
}

function complaint(root: string, files: readonly TextFile[], failure: Problem): Problem {
  const detail = messageOf(failure.cause).split('\n')[0] ?? '';
  const path = files.find(({ readable }) => detail.includes(`"${readable}"`))?.path ?? root;
  const line = /in (line|record\/value) (\d+)/.exec(detail);
  // DuckDB counts one too many.
  const where = line ? ` near ${line[1] === 'line' ? 'line' : 'record'} ${Number(line[2]) - 1}` : '';
  if (/utf-?8/i.test(detail)) return badFile(path, `is not UTF-8${where}. ${ENCODING_ADVICE}`, failure);
  if (detail.includes('maximum_object_size'))
    return badFile(path, `has a record of over ${LONGEST_RECORD_MB} MB.`, failure);
  const reason = detail.replace(/^.*?Error: (Malformed JSON.*?\d: )?/, '').replace(/\.?\s*(Try .*)?$/, '');
  return badFile(path, `is not valid JSON Lines${where}: ${reason}.`, failure);
}

export async function jsonReader(
  table: TableFiles,
  files: readonly TextFile[],
  run: Run,
  longRecords = false,
): Promise<TextReader> {
  const { root } = table;
  const allPartitions = partitionsOf(root, table.files);
  const carried = allPartitions.length > 0 ? `, ${FILE_COLUMN}` : '';
  const size = longRecords ? `, maximum_object_size = ${LONGEST_RECORD_MB * 1024 * 1024}` : '';
  const formatOf = ({ head }: TextFile) =>
    /^\s*\[/.test(head) ? 'array' : /^\s*\{\s*\n/.test(head) ? 'unstructured' : 'newline_delimited';
  const optionsOf = (file: TextFile) => `format = '${formatOf(file)}', ${compressionOption(file)}${size}`;
  const records = (pathOf: (file: TextFile) => string) => {
    const reads = groupBy(files, optionsOf).map(
      (group) => `SELECT json${carried}
        FROM read_json_objects(${fileList(group.map(pathOf))}, ${optionsOf(group[0])}, ${partitionOptions(allPartitions)})`,
    );
    return `(${reads.join(' UNION ALL ')})`;
  };
  try {
    const keys = await keysOf(
      root,
      records(({ readable }) => readable),
      run,
    );
    const pointers = keys.map(({ key }) => string(`/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`));
    const cells = keys.map(
      (_, index) => `CASE WHEN cells[${index + 1}]::VARCHAR <> 'null' THEN cells[${index + 1}] END AS c${index}`,
    );
    const cellsOf = (pathOf: (file: TextFile) => string) =>
      `(SELECT ${cells.join(', ')}${carried} FROM (SELECT json_extract(${EXACT_JSON}, [${pointers.join(', ')}]) AS cells${carried} FROM ${records(pathOf)}))`;
    const from = cellsOf(({ readable }) => readable);
    const columns: TextColumn[] = [];
    for (const [index, { key, kinds }] of keys.entries()) {
      const name = key || `column ${index + 1}`;
      const value = `c${index}`;
      columns.push(
        kinds === 'nested'
          ? await nestedColumn(root, name, value, from, run)
          : await scalarColumn(name, value, kinds, from, run),
      );
    }
    return {
      path: root,
      from,
      publicFrom: cellsOf(({ path }) => path),
      columns: [
        ...columns,
        ...notAmong(
          allPartitions,
          keys.map(({ key }) => key),
        ),
      ],
      recover: (failure) => Promise.reject(complaint(root, files, failure)),
    };
  } catch (error) {
    if (!isProblem(error, 'query')) throw error;
    if (longRecords || !error.message.includes('maximum_object_size')) throw complaint(root, files, error);
    return jsonReader(table, files, run, true);
  }
}

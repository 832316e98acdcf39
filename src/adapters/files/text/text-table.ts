import { statSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { SourceColumn } from '../../../engine/driver.ts';
import { isProblem, Problem } from '../../../model/errors.ts';
import { badFile, onDisk, shown } from '../../local/paths.ts';
import type { Run } from '../../local/session.ts';
import { identifier, string } from '../../local/sql.ts';
import { inTurn } from '../../local/turns.ts';
import type { OpenedTable, TableFiles, Workspace } from '../opened-table.ts';
import { type GuessedColumn, guessTypes, valueSql } from './guess.ts';
import { copyPath, isJson, openTextFile, type TextFile } from './text-file.ts';
import type { TextReader } from './text-reader.ts';

const LARGE_BYTES = 4_000_000;
const BLANK_ROW = 'driftscope_blank_row';

async function readerFor(table: TableFiles, workspace: Workspace): Promise<TextReader> {
  const files: TextFile[] = [];
  for (const path of table.files) {
    const copyTo = () => copyPath(join(workspace.folder, 'utf-8'), table.root, path);
    const file = await openTextFile(path, table.options.encoding, copyTo, workspace.signal);
    if (file.head !== '') files.push(file);
  }
  const [first, ...rest] = files;
  if (!first) throw badFile(table.root, 'is empty.');
  const odd = rest.find((file) => isJson(file) !== isJson(first));
  if (odd)
    throw badFile(odd.path, `is not in the same format as ${shown(first.path)}, so they are not parts of one table.`);
  if (isJson(first)) return (await import('./json.ts')).jsonReader(table, files, workspace.run);
  return (await import('./csv.ts')).csvReader(table, [first, ...rest], workspace);
}

async function checkDateFormat(format: string, run: Run): Promise<void> {
  const advice = `${format} is not a date format. Give a strptime pattern such as %d/%m/%Y.`;
  if (!format.includes('%')) throw new Problem('input', advice);
  await run(`SELECT try_strptime('', ${string(format)})::VARCHAR`).catch((error) => {
    throw isProblem(error, 'query') ? new Problem('input', advice, { cause: error }) : error;
  });
}

/** DuckDB does not tell names apart by case, so the later of two such columns is stored under its position. */
function storedNames({ columns }: TextReader): string[] {
  const taken = new Set<string>();
  return columns.map(({ name }, index) => {
    const repeated = taken.has(name.toLowerCase());
    taken.add(name.toLowerCase());
    return identifier(repeated ? `driftscope_column_${index}` : name);
  });
}

function selectSql(
  reader: TextReader,
  from: string,
  values: readonly string[],
  extras: readonly string[] = [],
): string {
  const selected = storedNames(reader).map((name, index) => `${values[index]} AS ${name}`);
  return `SELECT ${[...selected, ...extras].join(', ')} FROM ${from}`;
}

/** Removes the rows that are only layout, and says how many there were. */
async function dropBlankRows(reader: TextReader, name: string, run: Run): Promise<number> {
  if (!reader.blankRow) return 0;
  const [[count] = []] = await run(`SELECT count(*)::VARCHAR FROM ${name} WHERE ${BLANK_ROW}`);
  if (count !== '0') await run(`DELETE FROM ${name} WHERE ${BLANK_ROW}`);
  return Number(count);
}

async function doubtNotes(reader: TextReader, guessed: readonly GuessedColumn[], name: string, run: Run) {
  const stored = storedNames(reader);
  const texts = guessed.flatMap(({ name, reading }, index) => (reading ? [] : { name, sql: `${stored[index]}` }));
  const notes: string[] = [];
  for (const { test, note } of (texts.length > 0 && reader.doubts) || []) {
    const [found = []] = await run(`SELECT ${texts.map(({ sql }) => `bool_or(${test(sql)})::VARCHAR`)} FROM ${name}`);
    const names = texts.filter((_, index) => found[index] === 'true').map(({ name }) => name);
    if (names.length > 0) notes.push(`${shown(reader.path)}: ${note(names.join(', '))}`);
  }
  return notes;
}

function loaded(reader: TextReader, guessed: readonly GuessedColumn[], blankRows: number, name: string): OpenedTable {
  const stored = storedNames(reader);
  const textPrefix = `${name}text_`;
  const columns = guessed.flatMap(({ name, reading, blank }, index): SourceColumn[] => {
    if (blank && reader.unnamed?.includes(name)) return [];
    const sql = stored[index] === identifier(name) ? undefined : stored[index];
    return [
      { name, type: reading?.type ?? 'VARCHAR', sql, textSql: reading ? textPrefix + index : stored[index], blank },
    ];
  });
  const texts = guessed.flatMap(({ text, reading }, index) => (reading ? `${text} AS ${textPrefix}${index}` : []));
  const withTexts = (from: string) =>
    selectSql(reader, blankRows > 0 ? `${from} WHERE NOT (${reader.blankRow})` : from, guessed.map(valueSql), texts);
  const notes = [...(reader.notes ?? [])];
  if (blankRows > 0)
    notes.push(
      `${shown(reader.path)}: ${blankRows} ${blankRows === 1 ? 'row' : 'rows'} with nothing but delimiters left out.`,
    );

  // The text of typed cells takes several times their room and is seldom wanted, so it is loaded on first use.
  const turns = pLimit(1);
  let hasTexts = false;
  const prepare = async (sql: string, signal: AbortSignal, run: Run) => {
    if (hasTexts || !sql.includes(textPrefix)) return;
    await inTurn(turns, signal, async () => {
      if (!hasTexts) await run(`CREATE OR REPLACE TABLE ${name} AS ${withTexts(reader.from)}`);
      hasTexts = true;
    });
  };
  const source = {
    relation: name,
    publicRelation: `(${withTexts(reader.publicFrom)})`,
    columns,
    notes,
    unnamed: reader.headerless,
  };
  return { source, prepare, dropSql: `DROP TABLE IF EXISTS ${name};` };
}

/** Parses CSV or JSON Lines once, into a table that the comparison's statements then scan. */
export async function openText(table: TableFiles, workspace: Workspace): Promise<OpenedTable> {
  const { run, name } = workspace;
  if (table.options.date_format) await checkDateFormat(table.options.date_format, run);
  let reader = await readerFor(table, workspace);
  const large = table.files.reduce((bytes, file) => bytes + onDisk(file, () => statSync(file).size), 0) > LARGE_BYTES;
  for (;;) {
    const extras = reader.blankRow ? [`${reader.blankRow} AS ${BLANK_ROW}`] : [];
    const load = (values: readonly string[]) =>
      run(`CREATE TABLE ${name} AS ${selectSql(reader, reader.from, values, extras)}`);
    try {
      const guessed = await guessTypes({ ...reader, large }, table.options, run, load);
      const notes = [...(reader.notes ?? []), ...(await doubtNotes(reader, guessed, name, run))];
      return loaded({ ...reader, notes }, guessed, await dropBlankRows(reader, name, run), name);
    } catch (error) {
      if (workspace.signal.aborted || !isProblem(error, 'query')) throw error;
      reader = await reader.recover(error);
    }
  }
}

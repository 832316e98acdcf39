import { relative } from 'node:path';
import { formatOf } from '../local/formats.ts';
import { badFile, shown } from '../local/paths.ts';
import { leftOutNotes } from './entries.ts';
import type { OpenedTable, Workspace } from './opened-table.ts';
import { openParquet } from './parquet.ts';
import type { Parts } from './parts.ts';
import type { TextFileOptions } from './settings.ts';

/** Hands a table's files to the reader of their format. */
export async function openTable(
  root: string,
  { files, leftOut }: Parts,
  options: TextFileOptions,
  workspace: Workspace,
): Promise<OpenedTable> {
  const all = files.map((path) => ({ path, format: formatOf(path) }));
  const parts = all.filter(({ format }) => format !== 'empty');
  const empty = all.flatMap(({ path, format }) => (format === 'empty' ? path : []));
  const named = (what: string, paths: readonly string[]) =>
    leftOutNotes(
      root,
      what,
      paths.map((path) => relative(root, path)),
    );
  const notes = [...named('not part of the table', leftOut), ...named('empty', empty)];
  if (parts.length === 0)
    throw badFile(root, files[0] === root ? 'is empty.' : ['holds no data files.', ...notes].join(' '));

  const database = parts.find(({ format }) => format === 'duckdb');
  if (database) throw badFile(database.path, 'is a DuckDB database. Give it a connection of type duckdb.');
  const text = parts.filter(({ format }) => format !== 'parquet');
  if (text[0] && text.length < parts.length) {
    throw badFile(text[0].path, `is not Parquet, unlike the other files of ${shown(root)}.`);
  }
  const open = text[0] ? (await import('./text/text-table.ts')).openText : openParquet;
  const opened = await open({ root, files: parts.map(({ path }) => path), options }, workspace);
  return { ...opened, source: { ...opened.source, notes: [...notes, ...(opened.source.notes ?? [])] } };
}

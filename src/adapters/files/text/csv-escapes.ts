// Which escapes each part has. A flag holds for both sides, so `escape` only settles what a file leaves open.
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { shown } from '../../local/paths.ts';
import type { TableFiles, Workspace } from '../opened-table.ts';
import { fromQuoted, fromUnquoted, type Seen } from './backslashes.ts';
import { type CsvHeader, restyled } from './csv-header.ts';
import { type CsvStyle, isSparkPart } from './csv-style.ts';
import { bytesOf, copyPath, headOf, holds, type TextFile, unreadable } from './text-file.ts';

export type CsvFile = TextFile &
  CsvHeader & {
    /** The style of the user's file, if `readable` is a copy in another. */
    readonly original?: Pick<CsvStyle, 'quotes' | 'backslashes'>;
    /** The line that rules out backslash escapes. */
    readonly misfit?: number;
  };

async function readThrough(file: CsvFile, signal: AbortSignal, read: (bytes: Readable) => Promise<void>) {
  await read(await bytesOf(file.readable, file.gzip)).catch((error) => {
    signal.throwIfAborted();
    throw unreadable(file, error);
  });
}

async function seenIn(file: CsvFile, signal: AbortSignal): Promise<Seen> {
  const seen: Seen = {};
  if (!file.quotes || !(await holds(file, '\\', signal))) return seen;
  await readThrough(file, signal, async (bytes) => {
    for await (const _ of fromQuoted(bytes, file, seen)) signal.throwIfAborted();
  });
  return seen;
}

/** A copy in plain CSV, if DuckDB cannot read the file's escapes. */
async function readable(file: CsvFile, root: string, { folder, signal }: Workspace): Promise<CsvFile> {
  if (!file.backslashes || (file.quotes && !file.nullText.includes('\\'))) return file;
  const copy = await copyPath(join(folder, 'unescaped'), root, file.path);
  const plain = file.quotes ? fromQuoted : fromUnquoted;
  await readThrough(file, signal, (bytes) => pipeline(plain(bytes, file), createWriteStream(copy), { signal }));
  const head = new TextDecoder().decode(await headOf(copy, false));
  const original = { quotes: file.quotes, backslashes: true };
  return restyled({ ...file, readable: copy, gzip: false, head, original }, { quotes: true, backslashes: false });
}

function doubtNote({ path, backslashes }: CsvFile): string {
  const [taken, count, setting] = backslashes ? ['escapes', 'two', 'doubled'] : ['text', 'one', 'backslash'];
  return `${shown(path)}: backslashes in quoted cells were read as ${taken}. If \\\\ stands for ${count} of them, give --escape ${setting} (escape in driftscope.yml).`;
}

export async function withEscapes(
  { root, options }: TableFiles,
  parts: readonly CsvFile[],
  workspace: Workspace,
): Promise<{ files: CsvFile[]; notes: string[] }> {
  const looks: { part: CsvFile; seen: Seen }[] = [];
  for (const part of parts) looks.push({ part, seen: await seenIn(part, workspace.signal) });
  const shows = ({ misfit, escapedQuote }: Seen) => (misfit ? 'doubled' : escapedQuote ? 'backslash' : undefined);
  const [evident, rival] = new Set(looks.flatMap(({ seen }) => shows(seen) ?? []));
  const settled = (rival ? undefined : evident) ?? options.escape;

  const files: CsvFile[] = [];
  let doubtful: CsvFile | undefined;
  for (const { part, seen } of looks) {
    const known = shows(seen) ?? (seen.otherEscape ? settled : 'doubled');
    const backslashes = known ? known === 'backslash' : isSparkPart(part.path);
    const file = backslashes ? restyled(part, { backslashes }) : { ...part, misfit: seen.misfit };
    if (!known) doubtful ??= file;
    files.push(await readable(file, root, workspace));
  }
  return { files, notes: doubtful ? [doubtNote(doubtful)] : [] };
}

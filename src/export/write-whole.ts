// For a file too large to hold as text. `atomically` cannot serve: DuckDB needs a path, and it installs signal handlers.
import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { open, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileProblem } from '../config/files.ts';
import { Problem } from '../model/errors.ts';

export function refuseExisting(path: string): void {
  if (existsSync(path)) throw new Problem('input', `${path} exists already. Choose another name.`);
}

/** Has `write` fill a temporary file, which then takes the place of `path`: through symbolic links, with its mode. */
export async function writeWhole(
  path: string,
  overwrite: boolean,
  write: (temporary: string) => Promise<void>,
): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const temporary = join(dirname(target), `.driftscope-${randomUUID()}.tmp`);
  const remove = () => rmSync(temporary, { force: true });
  // A second Ctrl+C exits without unwinding.
  process.on('exit', remove);
  try {
    const mode = (await stat(target).catch(() => undefined))?.mode;
    await writeFile(temporary, '', { flag: 'wx', mode });
    await write(temporary);
    const written = await open(temporary, 'r+');
    await written.sync().finally(() => written.close());
    if (!overwrite) refuseExisting(path);
    await rename(temporary, target);
  } catch (error) {
    if (existsSync(temporary)) remove();
    throw error instanceof Error && 'syscall' in error ? fileProblem('write', path, error) : error;
  } finally {
    process.off('exit', remove);
  }
}

import { access, constants, rm, stat, writeFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { messageOf, Problem } from '../model/errors.ts';

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** "Could not save x.yml: no space left on device.", without Node's error code and temporary file name. */
export function fileProblem(action: string, path: string, error: unknown): Problem {
  const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
  return new Problem('input', `Could not ${action} ${path}: ${reason}.`, { cause: error });
}

/** Writes a file that must not exist yet. A part of it would pass for the whole, so a failure leaves none. */
export async function createFile(path: string, text: string): Promise<void> {
  try {
    await writeFile(path, text, { flag: 'wx' });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall !== 'open') await rm(path, { force: true });
    throw fileProblem('write', path, error);
  }
}

/** Replaces a file whole or not at all, through symbolic links, keeping its mode and owner. */
export async function replaceFile(path: string, text: string): Promise<void> {
  const atomically = await import('atomically');
  try {
    // A rename would get past a read-only file's mode.
    const existing = await stat(path).catch(() => undefined);
    if (existing && (existing.mode & 0o222) === 0) throw new Error('it is read-only');
    if (existing) await access(path, constants.W_OK);
    // Given a string, the library takes a short write on a full disk for success. It also retries EACCES by default.
    await atomically.writeFile(path, Readable.from([text]), { timeout: process.platform === 'win32' ? undefined : 0 });
  } catch (error) {
    throw fileProblem('write', path, error);
  }
}

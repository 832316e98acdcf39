import { lstatSync, statSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { messageOf, Problem } from '../../model/errors.ts';

/** A path as messages show it: from the working folder when it lies inside. */
export function shown(path: string): string {
  const near = relative(process.cwd(), path);
  return near === '' || near.startsWith('..') || isAbsolute(near) ? path : near;
}

export function badFile(path: string, complaint: string, cause?: unknown): Problem {
  return new Problem('input', `${shown(path)} ${complaint}`, { cause });
}

/** For a complaint in fixed words, which `mask` can show. The path goes, since a partition folder's name is a value. */
export function unusableFile(path: string, complaint: string, withoutValues = `A file ${complaint}`): Problem {
  return new Problem('input', `${shown(path)} ${complaint}`, { withoutValues });
}

/** Turns a failure of the file system into a `Problem` that names the path. */
export function onDisk<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof Problem) throw error;
    const { code, errno = 0, path: failed = path } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') {
      const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() && failed === path;
      throw badFile(failed, isLink ? 'is a link to something that does not exist.' : 'does not exist.', error);
    }
    throw badFile(failed, `cannot be read: ${getSystemErrorMap().get(errno)?.[1] ?? messageOf(error)}.`, error);
  }
}

/** Differs once the file is rewritten or replaced, even by a tool that keeps the modification time. */
export function stampOf(path: string): string {
  const { dev, ino, size, mtimeNs, ctimeNs } = onDisk(path, () => statSync(path, { bigint: true }));
  return [dev, ino, size, mtimeNs, ctimeNs].join(':');
}

/** Whether `stamp` has moved on from `before`. What can no longer be read has changed. */
export function changedSince(before: string, stamp: () => string): () => Promise<boolean> {
  return async () => {
    try {
      return stamp() !== before;
    } catch {
      return true;
    }
  };
}

import { readdirSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { Problem } from '../../model/errors.ts';

export type Layout =
  | { readonly kind: 'table'; readonly name: string; readonly isFile: boolean }
  | { readonly kind: 'folder'; readonly tables: ReadonlyMap<string, string> };

export function readLayout(path: string): Layout {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Problem('input', `${path} does not exist.`);
  if (!stats.isDirectory()) return { kind: 'table', name: parse(path).name, isFile: true };
  const names = readdirSync(path).filter((name) => !/^[._]/.test(name));
  if (names.some((name) => /^part-|=/.test(name))) return { kind: 'table', name: parse(path).name, isFile: false };
  return { kind: 'folder', tables: new Map(names.map((name) => [parse(name).name, join(path, name)])) };
}

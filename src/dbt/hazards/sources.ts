import { readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { Problem } from '../../model/errors.ts';
import { formatBytes } from '../../model/format.ts';
import type { Manifest } from '../manifest.ts';

export const MAX_SQL_BYTES = 5e6;

export type SqlSource = { readonly file: string; readonly sql: string; readonly firstLine: number };

type Origin = { readonly package_name?: string | null; readonly original_file_path?: string | null };

export function isFromPackage({ package_name }: Origin, { projectName }: Manifest): boolean {
  return Boolean(package_name && projectName && package_name !== projectName);
}

function refuseIfLarge(file: string, bytes: number): void {
  if (bytes <= MAX_SQL_BYTES) return;
  throw new Problem('limit', `${file} is ${formatBytes(bytes)} of SQL; the limit is ${formatBytes(MAX_SQL_BYTES)}.`);
}

/** The dbt project is the folder above the manifest's (`target/`), or the manifest's own. */
function readBeside(manifest: Manifest, file: string): string | undefined {
  if (isAbsolute(file) || file.split('/').includes('..')) return undefined;
  for (const path of [join(dirname(manifest.path), '..', file), join(dirname(manifest.path), file)]) {
    try {
      const found = statSync(path);
      if (!found.isFile()) continue;
      refuseIfLarge(file, found.size);
      return new TextDecoder().decode(readFileSync(path));
    } catch (error) {
      if (error instanceof Problem) throw error;
    }
  }
  return undefined;
}

/**
 * The SQL of a model, snapshot or macro. The manifest's copy has lost its leading blank lines, or is one block of a
 * longer file, so the file itself gives the line numbers where it is at hand.
 */
export function sqlSourceOf(
  origin: Origin,
  copy: string | null | undefined,
  manifest: Manifest,
): SqlSource | undefined {
  const own = origin.original_file_path?.replaceAll('\\', '/');
  if (!own?.toLowerCase().endsWith('.sql')) return undefined;
  const file = isFromPackage(origin, manifest) ? `dbt_packages/${origin.package_name}/${own}` : own;
  const sql = (copy ?? '').replace(/\r\n?/g, '\n');
  refuseIfLarge(file, sql.length);
  const whole = readBeside(manifest, file)?.replace(/\r\n?/g, '\n') ?? sql;
  const at = sql ? whole.indexOf(sql) : -1;
  const isBlock = at >= 0 && /\{%-?\s*(?:macro|snapshot)\b/.test(whole);
  return isBlock ? { file, sql, firstLine: whole.slice(0, at).split('\n').length } : { file, sql: whole, firstLine: 1 };
}

// Delta, Iceberg and Hudi: tables whose log, rather than the listing, says which rows are current.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { onDisk, shown, unusableFile } from '../local/paths.ts';

type ManagedTable = { readonly root: string; readonly format: string };

const ICEBERG_METADATA = /^(v?\d|[0-9a-f]{8}-).*\.metadata\.json/;

function isIceberg(folder: string): boolean {
  const metadata = join(folder, 'metadata');
  if (!existsSync(metadata) || !statSync(metadata).isDirectory()) return false;
  return readdirSync(metadata).some((name) => ICEBERG_METADATA.test(name));
}

export function managedTableAt(root: string): ManagedTable | undefined {
  if (existsSync(join(root, '_delta_log'))) return { root, format: 'a Delta' };
  if (existsSync(join(root, '.hoodie'))) return { root, format: 'a Hudi' };
  return isIceberg(root) ? { root, format: 'an Iceberg' } : undefined;
}

function atOrAbove(path: string): ManagedTable | undefined {
  return managedTableAt(path) ?? (dirname(path) === path ? undefined : atOrAbove(dirname(path)));
}

/** The table that `path` is or lies in, as it is spelled or where its links lead. */
export function managedTableAround(path: string): ManagedTable | undefined {
  const real = onDisk(path, () => realpathSync.native(path));
  return atOrAbove(resolve(path)) ?? (real === path ? undefined : atOrAbove(real));
}

export function refuseManaged(path: string, table: ManagedTable | undefined): void {
  if (!table) return;
  const what = table.root === path ? 'is' : `is part of ${shown(table.root)},`;
  const reason = `${table.format} table, whose files also hold deleted and outdated rows. Compare it through its warehouse, or export it to plain Parquet.`;
  throw unusableFile(path, `${what} ${reason}`, `It is or lies in ${reason}`);
}

import { affectedNodes } from '../dbt/changes.ts';
import { readManifest } from '../dbt/manifest.ts';
import { plural } from '../model/format.ts';
import { comparableTables, type Keep } from '../project/dbt-skips.ts';
import { requireDbt } from '../project/dbt-tables.ts';
import type { Project, ProjectTable } from '../project/project.ts';

async function changedSince(
  project: Project,
  tables: readonly ProjectTable[],
  earlier: string,
  say: (message: string) => void,
): Promise<ProjectTable[]> {
  const dbt = requireDbt(project, '--changed-since');
  const affected = new Set<unknown>(affectedNodes(await readManifest(earlier), dbt.manifest));
  const changed = tables.filter(({ spec }) => affected.has(dbt.nodeFor(spec)));
  say(`Changed since ${earlier}, or downstream of a change: ${changed.length} of ${plural(tables.length, 'table')}.`);
  return changed;
}

export async function narrowedByDbt(
  project: Project,
  tables: readonly ProjectTable[],
  options: { readonly table?: readonly string[]; readonly changedSince?: string },
  signal: AbortSignal,
  say: (message: string) => void,
  keep: Keep = (kept) => kept,
): Promise<readonly ProjectTable[]> {
  // Before --changed-since, so that a wrong old side is never mistaken for a change with nothing to compare.
  const comparable = options.table ? tables : await comparableTables(project, tables, signal, say, keep);
  if (options.changedSince === undefined) return comparable;
  return keep(await changedSince(project, comparable, options.changedSince, say), 'unchanged');
}

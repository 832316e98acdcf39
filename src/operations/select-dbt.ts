import { affectedNodes } from '../dbt/changes.ts';
import { readManifest } from '../dbt/manifest.ts';
import { plural } from '../model/format.ts';
import { requireDbt, withoutNewSteps } from '../project/dbt-tables.ts';
import type { Project, ProjectTable } from '../project/project.ts';

async function changedSince(
  project: Project,
  tables: ProjectTable[],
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
  tables: ProjectTable[],
  options: { readonly table?: readonly string[]; readonly changedSince?: string },
  signal: AbortSignal,
  say: (message: string) => void,
): Promise<ProjectTable[]> {
  // Before --changed-since, so that a wrong old side is never mistaken for a change with nothing to compare.
  const comparable = options.table ? tables : await withoutNewSteps(project, tables, signal, say);
  return options.changedSince === undefined ? comparable : changedSince(project, comparable, options.changedSince, say);
}

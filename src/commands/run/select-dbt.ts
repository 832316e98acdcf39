import pLimit from 'p-limit';
import { affectedNodes } from '../../dbt/changes.ts';
import { readManifest } from '../../dbt/manifest.ts';
import { Problem } from '../../model/errors.ts';
import { clip, plural } from '../../model/format.ts';
import { presenceIn, requireDbt } from '../../project/dbt-tables.ts';
import type { Project, ProjectTable } from '../../project/project.ts';
import { say } from '../terminal.ts';
import type { RunOptions } from './options.ts';

const LONGEST_LIST = 500;

async function changedSince(project: Project, tables: ProjectTable[], earlier: string): Promise<ProjectTable[]> {
  const dbt = requireDbt(project, '--changed-since');
  const affected = new Set<unknown>(affectedNodes(await readManifest(earlier), dbt.manifest));
  const changed = tables.filter(({ spec }) => affected.has(dbt.nodeFor(spec)));
  say(`Changed since ${earlier}, or downstream of a change: ${changed.length} of ${plural(tables.length, 'table')}.`);
  return changed;
}

/** Leaves out the steps that only the new pipeline stores, unless the config lists them. */
async function withoutNewSteps(project: Project, tables: ProjectTable[], signal: AbortSignal): Promise<ProjectTable[]> {
  const presence = presenceIn(project, signal);
  const kept = await pLimit(project.concurrency).map(tables, async ({ configured, spec }) => {
    // A table that cannot be looked up stays in, so that its comparison reports why.
    return configured || ((await presence(spec).catch(() => undefined))?.old ?? true);
  });
  const skipped = tables.filter((_, index) => !kept[index]).map(({ spec }) => spec.name);
  if (skipped.length > 0) {
    say(
      `Skipped ${plural(skipped.length, 'dbt table')} that the old side lacks: ${clip(skipped.join(', '), LONGEST_LIST)}`,
    );
  }
  return tables.filter((_, index) => kept[index]);
}

export async function narrowedByDbt(
  project: Project,
  tables: ProjectTable[],
  options: RunOptions,
  signal: AbortSignal,
): Promise<ProjectTable[]> {
  // Before --changed-since, so that a wrong old side is never mistaken for a change with nothing to compare.
  const comparable = options.table ? tables : await withoutNewSteps(project, tables, signal);
  if (comparable.length === 0) {
    throw new Problem('input', `The old side, ${project.drivers.old.label}, has none of the tables that dbt builds.`);
  }
  return options.changedSince === undefined ? comparable : changedSince(project, comparable, options.changedSince);
}

import pLimit from 'p-limit';
import { affectedNodes } from '../dbt/changes.ts';
import { readManifest } from '../dbt/manifest.ts';
import { presenceIn, requireDbt } from './dbt-tables.ts';
import type { Project, ProjectTable } from './project.ts';

export type Selection = {
  readonly tables: readonly ProjectTable[];
  /** dbt's tables that the config does not list and the old side never had. */
  readonly skipped: readonly string[];
};

/** The config's tables, then the other tables that dbt builds. */
export function allTables(project: Project): ProjectTable[] {
  const listed = project.configuredTables();
  const names = new Set(listed.map(({ spec }) => spec.name.toLowerCase()));
  const others = project.dbt?.unlisted.filter(({ table }) => !names.has(table.toLowerCase())) ?? [];
  return [...listed, ...others.map(({ table }) => project.table(table))];
}

/** Keeps the tables whose model changed since an earlier manifest, or lies downstream of one that did. */
export async function changedSince(
  project: Project,
  tables: readonly ProjectTable[],
  earlier: string,
): Promise<ProjectTable[]> {
  const dbt = requireDbt(project, '--changed-since');
  const affected = new Set<unknown>(affectedNodes(await readManifest(earlier), dbt.manifest));
  return tables.filter(({ spec }) => affected.has(dbt.nodeFor(spec)));
}

/** Leaves out the steps that only the new pipeline stores, unless the config asks for them. */
export async function withoutNewSteps(
  project: Project,
  tables: readonly ProjectTable[],
  signal: AbortSignal,
): Promise<Selection> {
  const presence = presenceIn(project, signal);
  // A table that cannot be looked up stays in, so that its comparison reports why.
  const onOldSide = ({ spec }: ProjectTable) =>
    presence(spec).then(
      ({ old }) => old,
      () => true,
    );
  const kept = await pLimit(project.concurrency).map(tables, (table) => table.configured || onOldSide(table));
  return {
    tables: tables.filter((_, index) => kept[index]),
    skipped: tables.filter((_, index) => !kept[index]).map(({ spec }) => spec.name),
  };
}

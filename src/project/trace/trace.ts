// Joins the trace to a project, for the command and the explorer alike.

import type { Sharing } from '../../adapters/registry.ts';
import { withUsableDates } from '../../comparison/batch.ts';
import { createComparison } from '../../comparison/comparison.ts';
import { judge } from '../../comparison/gate.ts';
import { currentManifest, type Manifest } from '../../dbt/manifest.ts';
import { builtBy } from '../../engine/built-by.ts';
import type { Finding } from '../../engine/trace/findings.ts';
import { traceLineage } from '../../engine/trace/trace.ts';
import type { ComparisonEvent } from '../../model/events.ts';
import { type LineageNode, withAncestors } from '../../model/lineage.ts';
import type { Both } from '../../model/sides.ts';
import type { TableSpec } from '../../model/spec.ts';
import type { Bisection, Trace, TraceRoot } from '../../model/trace.ts';
import type { KnownEngines } from '../../queries/corners/advice.ts';
import { cornersFitting } from '../../queries/corners/catalogue.ts';
import { dbtNodeNamed, presenceIn, requireDbt, tableNamer } from '../dbt-tables.ts';
import type { Project, ProjectTable } from '../project.ts';
import { readOldManifest } from './old-manifest.ts';
import type { ReadSql } from './read-sql.ts';

export type TraceTableOptions = {
  readonly signal: AbortSignal;
  /** A fresh snapshot at the start and whenever a step changes state. */
  readonly onChange?: (trace: Trace) => void;
  /** Progress and queries of each table's comparison. */
  readonly onEvent?: (event: ComparisonEvent) => void;
  /** Follow only this column of the table. */
  readonly column?: string;
  /** Settings that name columns, and so fit only the traced table. */
  readonly forTarget?: Pick<TableSpec, 'key' | 'dateColumn'>;
};

/** Traces a table, given by its name in the config or its dbt name. Rejects with a `Problem` if dbt knows neither. */
export async function traceTable(project: Project, name: string, options: TraceTableOptions): Promise<Trace> {
  const { signal, onChange, onEvent, forTarget, column } = options;
  const manifest = await currentManifest(requireDbt(project, 'A trace').manifest);
  const target = dbtNodeNamed(project, manifest, name);
  // A wrong path is reported before anything is scanned.
  const oldManifest = await readOldManifest(project);
  const nameOf = tableNamer(project);
  const lineage = new Map([...manifest.nodes].map(([id, node]) => [id, { ...node, table: nameOf(node) }]));
  const presence = presenceIn(project, signal);
  let reading: Promise<ReadSql> | undefined;
  const readSql = () => (reading ??= import('./read-sql.ts').then((module) => module.readSql(manifest, oldManifest)));
  function tableOf({ id, table }: Pick<LineageNode, 'id' | 'table'>): ProjectTable {
    const own = project.table(table);
    return id === target.id ? { ...own, spec: { ...own.spec, ...forTarget } } : withUsableDates(own);
  }

  const { trace, findings } = await traceLineage({
    lineage,
    target: target.id,
    column,
    readSql,
    concurrency: project.concurrency,
    signal,
    onChange,
    async compare(node) {
      const table = tableOf(node);
      // If it cannot be looked up, the comparison says why, and masks that as the table asks.
      const present = await presence(table.spec).catch(() => ({ old: true, new: true }));
      if (!present.old || !present.new) return { unchecked: whyAbsent(present, project.dbt?.sharesSchema(node.table)) };
      const found = await createComparison(project.drivers, table.spec, onEvent).run(signal);
      return { ...found, waivers: judge(table, found).waivers };
    },
  });

  const engines = builtBy(project.drivers);
  const roots = await Promise.all(trace.roots.map((root) => withHazards(root, manifest, engines)));
  const soFar = (): Trace => ({ ...trace, roots: [...roots] });
  const searchable = roots.filter(({ id }) => manifest.nodes.get(id)?.kind === 'model');
  const sql = oldManifest && searchable.length > 0 ? (await readSql()).sides : undefined;
  if (!sql) return soFar();
  const { searchInside } = await import('./inside.ts');
  for (const root of searchable) {
    const at = roots.indexOf(root);
    const show = (inside: Bisection) => {
      roots[at] = { ...root, inside };
      onChange?.(soFar());
    };
    // A cut can hold a masked table's columns, though the root does not.
    const mask = [...withAncestors(lineage, [root.id])].some((id) => tableOf(lineage.get(id) as LineageNode).spec.mask);
    const search = { project, sql, trace, spec: { ...tableOf(root).spec, mask }, signal, onEvent };
    show(await searchInside({ ...search, onChange: show }, findings.get(root.id) as Finding));
  }
  return soFar();
}

function whyAbsent(present: Both<boolean>, shared: Sharing = 'no'): string {
  if (shared !== 'no') return 'in a schema that both sides may share';
  return present.old || present.new ? `only on the ${present.old ? 'old' : 'new'} side` : 'on neither side';
}

async function withHazards(root: TraceRoot, manifest: Manifest, engines: KnownEngines): Promise<TraceRoot> {
  const { findHazards } = await import('../../dbt/hazards/find.ts');
  const suspects = [root, ...root.unverified].flatMap(({ id }) => manifest.nodes.get(id) ?? []);
  const columns = root.result.columns.filter(({ name }) => root.columns.includes(name));
  const causes = [root.result, ...columns].flatMap((each) => each.causes);
  const found = findHazards(manifest, suspects, engines);
  const likely = new Set(causes.flatMap((cause) => cornersFitting(cause, found)).map(({ id }) => id));
  const hazards = found.map((hazard) => ({ ...hazard, likely: likely.has(hazard.id) }));
  return { ...root, hazards: hazards.sort((a, b) => Number(b.likely) - Number(a.likely)) };
}

// Joins the trace to a project, for the command and the explorer alike.

import { withUsableDates } from '../comparison/batch.ts';
import { createComparison } from '../comparison/comparison.ts';
import type { Manifest } from '../dbt/manifest.ts';
import { builtBy } from '../engine/built-by.ts';
import { traceLineage } from '../engine/trace/trace.ts';
import type { ComparisonEvent } from '../model/events.ts';
import type { TableSpec } from '../model/spec.ts';
import type { Trace, TraceRoot } from '../model/trace.ts';
import type { KnownEngines } from '../queries/corners/advice.ts';
import { cornersCausing } from '../queries/corners/catalogue.ts';
import { dbtNodeNamed, presenceIn, requireDbt, tableNamer } from './dbt-tables.ts';
import type { Project } from './project.ts';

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
  const { signal, onChange, onEvent, forTarget } = options;
  const { manifest } = requireDbt(project, 'A trace');
  const target = dbtNodeNamed(project, manifest, name);
  const nameOf = tableNamer(project);
  const presence = presenceIn(project, signal);
  const trace = await traceLineage({
    lineage: new Map([...manifest.nodes].map(([id, node]) => [id, { ...node, table: nameOf(node) }])),
    target: target.id,
    concurrency: project.concurrency,
    signal,
    onChange,
    async compare({ id, table }) {
      const own = project.table(table);
      // If it cannot be looked up, the comparison says why, and masks that as the table asks.
      const present = await presence(own.spec).catch(() => ({ old: true, new: true }));
      if (!present.old && !present.new) return { unchecked: 'on neither side' };
      if (!present.old || !present.new) return { unchecked: `only on the ${present.old ? 'old' : 'new'} side` };
      const fitted = id === target.id ? { ...own.spec, ...forTarget } : withUsableDates(own).spec;
      return createComparison(project.drivers, fitted, onEvent).run(signal);
    },
  });
  const engines = builtBy(project.drivers);
  return { ...trace, roots: await Promise.all(trace.roots.map((root) => withHazards(root, manifest, engines))) };
}

async function withHazards(root: TraceRoot, manifest: Manifest, engines: KnownEngines): Promise<TraceRoot> {
  const { findHazards } = await import('../dbt/hazards/find.ts');
  const suspects = [root, ...root.unverified].flatMap(({ id }) => manifest.nodes.get(id) ?? []);
  const causes = [root.result, ...root.result.columns].flatMap((each) => each.causes);
  const likely = new Set(causes.flatMap(({ kind }) => cornersCausing(kind)).map(({ id }) => id));
  const found = findHazards(manifest, suspects, engines);
  const hazards = found.map((hazard) => ({ ...hazard, likely: likely.has(hazard.id) }));
  return { ...root, hazards: hazards.sort((a, b) => Number(b.likely) - Number(a.likely)) };
}

// What a trace, or a run, makes of where its findings start.
import { groupBy } from '../../model/group-by.ts';
import { type Lineage, withDescendants } from '../../model/lineage.ts';
import type { TableResult } from '../../model/result.ts';
import type { SqlGraph } from '../../model/sql-graph.ts';
import type { TraceRoot, TraceStep } from '../../model/trace.ts';
import { isSettled } from '../gate/status.ts';
import { Blame, type Link, type SqlEvidence } from './blame.ts';
import { tracedFindings } from './findings.ts';

type Walked = {
  readonly lineage: Lineage;
  readonly graph: SqlGraph;
  readonly steps: ReadonlyMap<string, TraceStep>;
  readonly blame: Blame;
};

/** Each table that some of `origins` are in. */
export function rootsOf(origins: readonly Link[], { lineage, graph, steps, blame }: Walked): TraceRoot[] {
  const all = [...steps.values()];
  return groupBy(origins, ({ finding }) => finding.stage).map((links) => {
    const id = links[0].finding.stage;
    const { table, result } = steps.get(id) as TraceStep & { readonly result: TableResult };
    const findings = links.map(({ finding }) => finding);
    const above = new Set(links.flatMap(({ uses }) => uses.map(({ stage }) => graph.modelOf(stage))));
    const explained = new Set(
      blame.links.filter((link) => link.origins.some(({ stage }) => stage === id)).map(({ finding }) => finding.stage),
    );
    const below = [...withDescendants(lineage, [id])].flatMap((other) => lineage.get(other) ?? []);
    return {
      id,
      table,
      file: lineage.get(id)?.file,
      result,
      columns: findings.flatMap(({ column }) => column?.name ?? []),
      inRows: findings.some(({ column }) => !column),
      explains: all
        .filter((step) => step.id !== id && step.state === 'diverges' && explained.has(step.id))
        .map((step) => step.table),
      downstream: below
        .filter((node) => !node.ephemeral && (steps.get(node.id)?.state ?? 'not_compared') === 'not_compared')
        .map((node) => node.table),
      unverified: all
        .filter((step) => above.has(step.id) && (step.state === 'unchecked' || step.state === 'error'))
        .reverse(),
      cleared: all.filter((step) => above.has(step.id) && step.id !== id && step.state === 'diverges'),
      hazards: [],
    };
  });
}

export function whyCleared({ id, state, result }: TraceStep, { links }: Blame): TraceStep['cleared'] {
  if (!result || state !== 'diverges' || links.some(({ finding }) => finding.stage === id)) return undefined;
  const related = links.flatMap((link) => link.related).filter(({ stage }) => stage === id);
  if (related.length === 0) return 'unrelated';
  return related.every(({ waived }) => waived) ? 'waived' : 'too_small';
}

/** For each table with something left to fix, the first root that a trace would name from these results. */
export function firstRoots(sql: SqlEvidence, results: ReadonlyMap<string, TableResult>): Map<string, string> {
  const blame = new Blame({ ...sql, resultOf: (id) => results.get(id) });
  const roots = [...results].flatMap(([id, result]) => {
    const [origin] = isSettled(result) ? [] : blame.originsOf(tracedFindings(id, result));
    return origin ? [[id, origin.finding.stage] as const] : [];
  });
  return new Map(roots);
}

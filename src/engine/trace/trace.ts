import { closest } from 'fastest-levenshtein';
import pLimit from 'p-limit';
import { messageOf, Problem } from '../../model/errors.ts';
import { type Lineage, type LineageNode, withAncestors } from '../../model/lineage.ts';
import { sameName } from '../../model/names.ts';
import type { TableResult } from '../../model/result.ts';
import { ANY, tableGraph } from '../../model/sql-graph.ts';
import type { Trace, TraceStep } from '../../model/trace.ts';
import { sharesNoKey, unfinishedResult } from '../../model/verdicts.ts';
import { isUnchecked } from '../gate/status.ts';
import { Blame, type SqlEvidence } from './blame.ts';
import { type Finding, isConclusive, stateOf, tracedFindings } from './findings.ts';
import { rootsOf, whyCleared } from './roots.ts';

export type TraceOptions = {
  readonly lineage: Lineage;
  /** A node's id. */
  readonly target: string;
  readonly column?: string;
  /** Called once the target is known not to agree. Without it, each table depends on the whole of its parents. */
  readonly readSql?: () => Promise<SqlEvidence>;
  /** Compares one stored table, or says why it cannot be: "only on the new side". */
  readonly compare: (node: LineageNode) => Promise<TableResult | { readonly unchecked: string }>;
  readonly concurrency: number;
  /** Once aborted, no further comparison starts, and the trace rejects when those under way have ended. */
  readonly signal: AbortSignal;
  /** Gets a fresh snapshot at the start and whenever a step changes state. */
  readonly onChange?: (trace: Trace) => void;
};

/** `findings` has the worst that starts in each root, by the root's id. */
export type TraceOutcome = { readonly trace: Trace; readonly findings: ReadonlyMap<string, Finding> };

/**
 * Compares the tables that the traced columns are made from, and goes on from those that are to blame. Bisecting would
 * compare fewer tables in a long chain, but could blame a difference that never reaches the target.
 */
export async function traceLineage(options: TraceOptions): Promise<TraceOutcome> {
  const { lineage, target, column, compare, signal, onChange } = options;
  const nodeOf = (id: string) => lineage.get(id) as LineageNode;
  const stepOf = ({ id, table, parents }: LineageNode): TraceStep => ({ id, table, parents, state: 'not_compared' });
  const steps = new Map([...withAncestors(lineage, [target])].map((id) => [id, stepOf(nodeOf(id))]));
  const targetStep = () => steps.get(target) as TraceStep;
  const snapshot = (): Trace => ({ target: targetStep(), column, steps: [...steps.values()], roots: [] });

  function update(id: string, change: Partial<TraceStep>): void {
    steps.set(id, { ...(steps.get(id) as TraceStep), ...change });
    onChange?.(snapshot());
  }

  async function check(id: string): Promise<void> {
    if (signal.aborted) return;
    if (nodeOf(id).ephemeral) return update(id, { state: 'unchecked', reason: 'ephemeral' });
    update(id, { state: 'comparing' });
    try {
      const result = await compare(nodeOf(id));
      if ('unchecked' in result) return update(id, { state: 'unchecked', reason: result.unchecked });
      const state = stateOf(result);
      update(id, { state, reason: state === 'unchecked' ? 'no rows on either side' : result.error, result });
    } catch (error) {
      update(id, { state: 'error', reason: messageOf(error) });
    }
  }

  onChange?.(snapshot());
  await check(target);
  signal.throwIfAborted();
  const { traced, verdict } = startOf(targetStep(), column);
  if (verdict) update(target, verdict);
  if (traced.length === 0) return { trace: snapshot(), findings: new Map() };

  const sql = (steps.size > 1 && (await options.readSql?.())) || { graph: tableGraph(lineage) };
  const { graph } = sql;
  const isWaiting = (id: string) => steps.get(id)?.state === 'not_compared';
  for (const limit = pLimit(options.concurrency); ; ) {
    const blame = new Blame({ ...sql, resultOf: (id) => steps.get(id)?.result, stopsAt: isWaiting });
    const origins = blame.originsOf(traced).filter(({ finding }) => steps.get(finding.stage)?.state === 'diverges');
    const wanted = new Set(blame.links.flatMap(({ uses }) => uses.map(({ stage }) => graph.modelOf(stage))));
    const next = [...wanted].filter(isWaiting);
    if (next.length === 0) {
      for (const [id, step] of steps)
        steps.set(id, { ...step, unread: graph.whyUnread(id), cleared: whyCleared(step, blame) });
      const trace = { ...snapshot(), roots: rootsOf(origins, { lineage, graph, steps, blame }) };
      return { trace, findings: new Map(origins.toReversed().map(({ finding }) => [finding.stage, finding])) };
    }
    await limit.map(next, check);
    signal.throwIfAborted();
  }
}

/** What there is to follow, and the target's `verdict` where its one traced column does not share the table's. */
function startOf(step: TraceStep, name?: string): { traced: Finding[]; verdict?: Partial<TraceStep> } {
  const { id: stage, table, state, result = unfinishedResult(table) } = step;
  // With no verdict on the target there is nothing to explain, and what stopped it would likely stop the rest.
  if (state === 'error') return { traced: [] };
  if (state === 'unchecked')
    return { traced: [{ stage, result, part: name?.toLowerCase() ?? ANY, rows: 0, waived: false }] };
  if (name === undefined) return { traced: tracedFindings(stage, result) };
  const column = result.columns.find((each) => sameName(each.name, name));
  if (!column && isConclusive(result)) {
    const names = result.columns.map((each) => each.name);
    throw new Problem(
      'input',
      `${table} has no compared column "${name}". The nearest name is ${closest(name, names)}.`,
    );
  }
  const traced = column ? tracedFindings(stage, result, column) : [];
  if (traced.length > 0) return { traced };
  const isKnown = column && !isUnchecked(column) && !sharesNoKey(result);
  return {
    traced,
    verdict: isKnown ? { state: 'agrees' } : { state: 'error', reason: result.error ?? column?.explanation },
  };
}

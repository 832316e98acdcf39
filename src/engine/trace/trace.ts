import pLimit from 'p-limit';
import { messageOf } from '../../model/errors.ts';
import { type Lineage, type LineageNode, withAncestors, withDescendants } from '../../model/lineage.ts';
import type { TableResult } from '../../model/result.ts';
import type { Trace, TraceRoot, TraceStep } from '../../model/trace.ts';
import { rootsByNode, stateOf } from './roots.ts';

export type TraceOptions = {
  readonly lineage: Lineage;
  /** A node's id. */
  readonly target: string;
  /** Compares one stored table, or says why it cannot be: "only on the new side". */
  readonly compare: (node: LineageNode) => Promise<TableResult | { readonly unchecked: string }>;
  readonly concurrency: number;
  /** Once aborted, no further comparison starts, and the trace rejects when those under way have ended. */
  readonly signal: AbortSignal;
  /** Gets a fresh snapshot at the start and whenever a step changes state. */
  readonly onChange?: (trace: Trace) => void;
};

type Steps = Map<string, TraceStep>;

/**
 * Walks upstream from the target and stops at every table that agrees. Bisecting would compare fewer tables in a long
 * chain, but could blame a difference that never reaches the target.
 */
export async function traceLineage(options: TraceOptions): Promise<Trace> {
  const { lineage, target, compare, signal, onChange } = options;
  const nodeOf = (id: string) => lineage.get(id) as LineageNode;
  const stepOf = ({ id, table, parents }: LineageNode): TraceStep => ({ id, table, parents, state: 'not_compared' });
  const steps: Steps = new Map([...withAncestors(lineage, [target])].map((id) => [id, stepOf(nodeOf(id))]));
  const snapshot = (): Trace => ({ target: steps.get(target) as TraceStep, steps: [...steps.values()], roots: [] });
  const limit = pLimit(options.concurrency);
  const visited = new Set<string>();

  function update(node: LineageNode, change: Partial<TraceStep>): void {
    steps.set(node.id, { ...stepOf(node), ...change });
    onChange?.(snapshot());
  }

  async function check(node: LineageNode): Promise<void> {
    if (signal.aborted) return;
    if (node.ephemeral) return update(node, { state: 'unchecked', reason: 'ephemeral' });
    update(node, { state: 'comparing' });
    try {
      const result = await compare(node);
      if ('unchecked' in result) return update(node, { state: 'unchecked', reason: result.unchecked });
      const state = stateOf(result);
      update(node, { state, reason: state === 'unchecked' ? 'no rows on either side' : result.error, result });
    } catch (error) {
      update(node, { state: 'error', reason: messageOf(error) });
    }
  }

  async function visit(id: string): Promise<void> {
    if (visited.has(id)) return;
    visited.add(id);
    await limit(check, nodeOf(id));
    const state = steps.get(id)?.state;
    // With no verdict on the target there is nothing to explain, and what stopped it would likely stop the rest.
    if (signal.aborted || state === 'agrees' || (id === target && state === 'error')) return;
    await Promise.all(nodeOf(id).parents.map(visit));
  }

  onChange?.(snapshot());
  await visit(target);
  signal.throwIfAborted();
  return { ...snapshot(), roots: rootsOf(lineage, steps) };
}

function rootsOf(lineage: Lineage, steps: Steps): TraceRoot[] {
  const roots = rootsByNode(lineage, (id) => steps.get(id)?.state);
  const tables = (ids: readonly string[]) => ids.flatMap((id) => lineage.get(id)?.table ?? []);
  return [...steps.values()].flatMap(({ id, table, result }) => {
    if (!result || !roots.get(id)?.includes(id)) return [];
    const below = [...withDescendants(lineage, [id])].filter((other) => other !== id && !lineage.get(other)?.ephemeral);
    return {
      id,
      table,
      file: lineage.get(id)?.file,
      result,
      explains: tables(below.filter((other) => roots.get(other)?.includes(id))),
      downstream: tables(below.filter((other) => (steps.get(other)?.state ?? 'not_compared') === 'not_compared')),
      unverified: unverifiedAbove(id, steps),
      hazards: [],
    };
  });
}

function unverifiedAbove(id: string, steps: Steps): TraceStep[] {
  const reached = new Set(steps.get(id)?.parents);
  const unverified: TraceStep[] = [];
  for (const ancestor of reached) {
    const step = steps.get(ancestor);
    if (!step || step.state === 'agrees') continue;
    unverified.push(step);
    for (const parent of step.parents) reached.add(parent);
  }
  return unverified;
}

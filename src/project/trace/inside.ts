// Searches a root's SQL for the first step that diverges.
import { createComparison } from '../../comparison/comparison.ts';
import { whyNotToRun } from '../../dbt/compiled.ts';
import type { DbtNode } from '../../dbt/manifest.ts';
import type { ProjectSql } from '../../dbt/sql/project-sql.ts';
import { counterpartOf, type Staged, sharedSteps } from '../../dbt/sql/shared-steps.ts';
import { bisect } from '../../engine/trace/bisect.ts';
import { type Finding, isConclusive, stateOf } from '../../engine/trace/findings.ts';
import type { Listener } from '../../model/events.ts';
import type { TableResult } from '../../model/result.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';
import type { TableSpec } from '../../model/spec.ts';
import type { Use } from '../../model/sql-graph.ts';
import type { Bisection, Cut, Trace } from '../../model/trace.ts';
import { type SearchEnd, wordSearchEnd } from '../../present/words/trace.ts';
import type { Project } from '../project.ts';
import { cutSpec, type ModelSide } from './cuts.ts';
import { faultyStep } from './faulty-step.ts';

export type Search = {
  readonly project: Project;
  readonly sql: Both<ProjectSql>;
  readonly trace: Trace;
  /** What the root was compared under. */
  readonly spec: TableSpec;
  readonly signal: AbortSignal;
  readonly onEvent?: Listener;
  onChange(inside: Bisection): void;
};

/** One cut may fail on its own, as with two columns of one name. After this many, the SQL does not run here. */
const MOST_FAILURES = 2;

/** The model's steps that both sides have, ending with its last SELECT, or why it cannot be searched. */
function pairsIn({ sql, trace }: Search, node: DbtNode): Both<Staged>[] | SearchEnd {
  const old = counterpartOf(node, sql.old.manifest);
  if (!old) return { kind: 'not_in_old_manifest' };
  const model = { old, new: node };
  const last = both((side) => sql[side].stepsOf(model[side]).at(-1));
  for (const side of SIDES) {
    const refusal = whyNotToRun(model[side]);
    if (refusal) return { kind: 'not_runnable', side, refusal };
    if (!last[side]) return { kind: 'unread', side, why: sql[side].whyNoSteps(model[side]) };
  }
  const isUnchecked = (id?: string) => trace.steps.some((step) => step.id === id && step.state === 'unchecked');
  const shared = sharedSteps(sql, model, {
    old: (each) => {
      const twin = counterpartOf(each, sql.new.manifest);
      return !twin || isUnchecked(twin.id);
    },
    new: ({ id }) => isUnchecked(id),
  });
  return [
    ...shared,
    both((side) => ({ stage: last[side]?.stage ?? '', name: node.name, node: model[side], step: last[side] })),
  ];
}

function sidesOf({ sql, trace }: Search): Both<ModelSide> {
  const results = new Map(
    trace.steps.flatMap(({ id, result }) => (result && isConclusive(result) ? [[id, result]] : [])),
  );
  const onNewSide = (stage: string) => {
    const node = sql.old.manifest.nodes.get(stage);
    return (node && counterpartOf(node, sql.new.manifest)?.id) ?? '';
  };
  return both((side) => ({
    sql: sql[side],
    resultOf: (stage) => results.get(side === 'old' ? onNewSide(stage) : stage),
  }));
}

/** `start` is the root's worst finding. The cuts may scan what its own comparison left of `max_scan`. */
export async function searchInside(search: Search, start: Finding): Promise<Bisection> {
  const { project, sql, spec, signal, onEvent } = search;
  const pairs = pairsIn(search, sql.new.manifest.nodes.get(start.stage) as DbtNode);
  if (!Array.isArray(pairs)) return { cuts: [], stopped: wordSearchEnd(pairs) };
  const sides = sidesOf(search);
  const pairAt = (stage: string) => pairs.find((pair) => pair.new.stage === stage) as Both<Staged>;
  const results: TableResult[] = [];
  const cuts = new Map<string, Cut>();
  const failures = () => results.filter((result) => stateOf(result) === 'error');
  const scanned = () => [start.result, ...results].reduce((sum, { cost }) => sum + cost.bytes_scanned, 0);
  const isSpent = () => scanned() >= (spec.maxScanBytes ?? Infinity);

  function show(stage: string, cut: Omit<Cut, 'name'>): void {
    cuts.set(stage, { name: pairAt(stage).new.name, ...cut });
    search.onChange({ cuts: [...cuts.values()] });
  }

  const { finding, suspects, settled, blamed, passes } = await bisect({
    start,
    graph: sql.new,
    shared: pairs.map((pair) => pair.new.stage),
    resultOf: sides.new.resultOf,
    stopsAt: (stage) => search.trace.steps.some(({ id, state }) => id === stage && state !== 'unchecked'),
    async compare(stage, open) {
      for (const each of open) if (!cuts.has(each)) show(each, { state: 'not_compared' });
      if (isSpent() || failures().length >= MOST_FAILURES) return undefined;
      show(stage, { state: 'comparing' });
      const maxScanBytes = spec.maxScanBytes && spec.maxScanBytes - scanned();
      const cut = { ...cutSpec(spec, start.stage, pairAt(stage), sides), maxScanBytes };
      const result = await createComparison(project.drivers, cut, onEvent).run(signal);
      signal.throwIfAborted();
      results.push(result);
      show(stage, { state: stateOf(result), cost: result.cost });
      return result;
    },
  });

  const ran = [...cuts].map(([stage, cut]) =>
    cut.state === 'diverges' && !blamed.includes(stage) ? { ...cut, cleared: true } : cut,
  );

  function whyOpen(): SearchEnd {
    const names = suspects.map((stage) => pairAt(stage).new.name);
    const [failure] = failures();
    if (names.length === 0) return { kind: 'stale' };
    if (isSpent()) return { kind: 'max_scan', allowed: spec.maxScanBytes ?? 0, suspects: names };
    if (!failure) return { kind: 'no_rows', suspects: names };
    return { kind: 'cut_failed', cut: failure.name, error: failure.error, suspects: names };
  }

  const [stage, other] = suspects;
  if (!stage || other) return { cuts: ran, stopped: wordSearchEnd(whyOpen()) };
  const settledOld = settled.map((each) => pairAt(each).old.stage);
  const passesOld = (use: Use) => !settledOld.includes(use.stage) && !sides.old.resultOf(use.stage);
  const withPasses = { old: { ...sides.old, passes: passesOld }, new: { ...sides.new, passes } };
  return { cuts: ran, step: await faultyStep(finding, pairAt(stage), withPasses, project.drivers.new) };
}

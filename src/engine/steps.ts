import type { TableFacts } from '../model/facts.ts';
import { SIDES } from '../model/sides.ts';
import { DEFAULT_TRIM } from '../model/spec.ts';
import type { Column } from '../queries/scan.ts';
import type { ComparisonCache } from './comparison-cache.ts';
import type { SegmentSample } from './explain/segment-sample.ts';
import type { KeyCounts } from './keys/key-counts.ts';
import { comparedColumns, type Plan } from './plan/plan.ts';
import type { ResultBuilder } from './result-builder.ts';
import { changedMeanwhile, type QuerySession, type Runner } from './runner.ts';
import { compareColumns } from './statistics/measure.ts';
import { sameRows } from './verdict/keys.ts';
import type { Evidence } from './verdict/verdict.ts';

/** What a run leaves for the drill-down, even if it did not finish. */
export type Findings = {
  plan?: Plan;
  keys?: KeyCounts;
  segmentSample?: SegmentSample;
  readonly evidence: Map<Column, Evidence>;
};

export type Run = {
  readonly cache: ComparisonCache;
  readonly runner: Runner;
  readonly builder: ResultBuilder;
  readonly findings: Findings;
  priority(): string | undefined;
};

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export async function runComparison(run: Run, signal: AbortSignal): Promise<TableFacts> {
  const { timeoutSeconds = 0 } = run.cache.spec;
  const late = new AbortController();
  const timer = timeoutSeconds && setTimeout(() => late.abort(), Math.min(LONGEST_TIMER_MS, timeoutSeconds * 1000));
  try {
    await run.runner.session(AbortSignal.any([signal, late.signal]), (session) => compare(session, run));
    return run.builder.finish();
  } catch (error) {
    if (signal.aborted) return run.builder.stop({ kind: 'cancelled' });
    if (late.signal.aborted) return run.builder.stop({ kind: 'timeout', seconds: timeoutSeconds });
    return run.builder.stop({ kind: 'error', error });
  } finally {
    clearTimeout(timer);
  }
}

async function compare(session: QuerySession, { cache, builder, findings, priority }: Run): Promise<void> {
  const { spec } = cache;
  builder.step('reading the schemas', 0);
  const plan = await cache.plan(session);
  findings.plan = plan;
  builder.planned(plan);

  builder.step(spec.key ? 'counting keys' : 'guessing a key', 0.02);
  const { columns, ...origin } = await cache.key(session);
  builder.step('counting keys', 0.05);
  const keys = await cache.counts(session, columns, (rows) => builder.countedRows(rows));
  findings.keys = keys;
  builder.countedKeys(keys, origin);

  await compareColumns(session, {
    keys,
    columns: comparedColumns(plan),
    trim: spec.trim ?? DEFAULT_TRIM,
    exhaustive: spec.exactKeys ?? false,
    maxGaps: spec.maxGaps ?? [],
    priority,
    onStep: (step, done) => builder.step(step, 0.15 + 0.8 * done),
    onProfiled: (profiled) => builder.measured(profiled),
    onRefused: (column, side, problem) => builder.refused(column, side, problem),
    onJudged(evidence) {
      findings.evidence.set(evidence.column, evidence);
      builder.judged(evidence, keys);
    },
  });

  const evidence = comparedColumns(plan).flatMap((column) => findings.evidence.get(column) ?? []);
  if (!sameRows(keys) || keys.duplicates.old.surplus > 0 || evidence.some(({ finding }) => finding.count > 0)) {
    builder.step('looking for causes', 0.96);
    const { explain, causesOf } = await import('./explain/explain.ts');
    builder.explained({ columnCauses: causesOf(evidence) });
    const explanation = await explain(session, plan, spec, keys, evidence);
    findings.segmentSample = explanation.segmentSample;
    builder.explained(explanation);
  }

  const changed = await Promise.all(SIDES.map((side) => plan.sources[side].changed?.()));
  if (changed.includes(true)) throw changedMeanwhile();
}

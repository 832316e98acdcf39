import { messageOf, Problem } from '../model/errors.ts';
import type { TableResult } from '../model/result.ts';
import { both, SIDES } from '../model/sides.ts';
import { DEFAULT_TRIM } from '../model/spec.ts';
import { keysDiffer, provenDifferent } from '../model/verdicts.ts';
import type { Column } from '../queries/scan.ts';
import type { ComparisonCache } from './comparison-cache.ts';
import type { SegmentSample } from './explain/segment-sample.ts';
import { type KeyCounts, keyResult } from './keys/key-counts.ts';
import { comparedColumns, type Entry, type Plan, whyNotComparable } from './plan/plan.ts';
import type { ResultBuilder } from './result-builder.ts';
import { changedMeanwhile, type QuerySession, type Runner } from './runner.ts';
import { compareColumns } from './statistics/measure.ts';
import { uncomparedError } from './verdict/notes.ts';
import { bareResult, columnResult, type Evidence, gapsOf } from './verdict/verdict.ts';

/** What a run leaves for the drill-down, even if it did not finish. */
export type Findings = {
  plan?: Plan;
  keys?: KeyCounts;
  segmentSample?: SegmentSample;
  readonly evidence: Map<Column, Evidence>;
  /** Why a side could not read a column, by the column's name. */
  readonly refusals: Map<string, Problem>;
  /** What ended the run early. */
  failure?: unknown;
};

export type Run = {
  readonly cache: ComparisonCache;
  readonly runner: Runner;
  readonly builder: ResultBuilder;
  readonly findings: Findings;
  priority(): string | undefined;
};

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export async function runComparison(run: Run, signal: AbortSignal): Promise<TableResult> {
  const { timeoutSeconds } = run.cache.spec;
  const late = new AbortController();
  const timer = timeoutSeconds && setTimeout(() => late.abort(), Math.min(LONGEST_TIMER_MS, timeoutSeconds * 1000));
  try {
    await run.runner.session(AbortSignal.any([signal, late.signal]), (session) => compare(session, run));
    return run.builder.close(endingOf(run.builder.result, run.findings));
  } catch (error) {
    if (signal.aborted) return stopped(run, 'ERROR', new Problem('limit', 'Cancelled.'));
    if (late.signal.aborted)
      return stopped(run, 'TIMEOUT', new Problem('limit', `Not finished within ${timeoutSeconds} s.`));
    return stopped(run, 'ERROR', error);
  } finally {
    clearTimeout(timer);
  }
}

function stopped({ builder, findings }: Run, status: 'ERROR' | 'TIMEOUT', failure: unknown): TableResult {
  findings.failure = failure;
  return builder.close({ status, error: messageOf(failure) });
}

/**
 * Types that do not go together are a difference. Two sides with no rows prove nothing. A column that the engine could
 * not read is unfinished work.
 */
function endingOf(result: TableResult, { plan }: Findings): Pick<TableResult, 'status' | 'error'> {
  if (provenDifferent(result) || plan?.entries.some(({ column, ignored }) => !column && !ignored))
    return { status: 'FAIL' };
  if (result.rows?.old === 0) return { status: 'WARN' };
  const error = uncomparedError(result.columns);
  return error ? { status: 'ERROR', error } : { status: 'PASS' };
}

async function compare(session: QuerySession, { cache, builder, findings, priority }: Run): Promise<void> {
  const { spec } = cache;
  builder.step('reading the schemas', 0);
  const plan = await cache.plan(session);
  findings.plan = plan;
  builder.update({ filters: [...plan.filters], notes: SIDES.flatMap((side) => plan.sources[side].notes ?? []) });
  const entries = new Map<Column | undefined, Entry>(plan.entries.map((entry) => [entry.column, entry]));
  const entryOf = (column: Column) => entries.get(column) as Entry;
  for (const entry of plan.entries.filter(({ ignored }) => !ignored)) {
    builder.plan(entry);
    const verdict = entry.sides.old && entry.sides.new ? 'not_compared' : 'missing';
    if (!entry.column) builder.judge(bareResult(entry, verdict, whyNotComparable(entry)));
  }

  builder.step(spec.key ? 'counting keys' : 'guessing a key', 0.02);
  const { columns, ...origin } = await cache.key(session);
  builder.step('counting keys', 0.05);
  const keys = await cache.counts(session, columns, (rows) => builder.update({ rows }));
  findings.keys = keys;
  const key = keyResult(keys, origin);
  builder.update({ rows: both((side) => keys.summary[side].rows), key });

  await compareColumns(session, {
    keys,
    columns: comparedColumns(plan),
    trim: spec.trim ?? DEFAULT_TRIM,
    exhaustive: spec.exactKeys ?? false,
    maxGaps: spec.maxGaps ?? [],
    priority,
    onStep: (step, done) => builder.step(step, 0.15 + 0.8 * done),
    onProfiled: ({ column, totals }) => builder.plan(entryOf(column), gapsOf(totals)),
    onRefused(column, side, problem) {
      findings.refusals.set(column.name, problem);
      const reason = `The ${side} side could not read it: ${problem.message}`;
      builder.judge(bareResult(entryOf(column), 'not_compared', reason));
    },
    onJudged(evidence) {
      findings.evidence.set(evidence.column, evidence);
      builder.judge(columnResult(entryOf(evidence.column), evidence, { ...keys, sameRows: !keysDiffer(key) }));
    },
  });

  const evidence = comparedColumns(plan).flatMap((column) => findings.evidence.get(column) ?? []);
  if (keysDiffer(key) || key.duplicates_old > 0 || evidence.some(({ finding }) => finding.count > 0)) {
    builder.step('looking for causes', 0.96);
    const { explain, causesOf } = await import('./explain/explain.ts');
    for (const each of evidence) builder.amend(each.column.name, { causes: causesOf(each) });
    const explanation = await explain(session, plan, spec, keys, evidence);
    findings.segmentSample = explanation.segmentSample;
    for (const [column, segments] of explanation.segments) builder.amend(column.name, { segments });
    builder.update({ key: { ...key, findings: explanation.findings }, causes: explanation.causes });
  }

  const changed = await Promise.all(SIDES.map((side) => plan.sources[side].changed?.()));
  if (changed.includes(true)) throw changedMeanwhile();
}

import { messageOf, Problem } from '../model/errors.ts';
import type { KeyResult, TableResult } from '../model/result.ts';
import { both, SIDES } from '../model/sides.ts';
import { keysDiffer, provenDifferent } from '../model/verdicts.ts';
import type { Column } from '../queries/scan.ts';
import type { ComparisonCache } from './comparison-cache.ts';
import type { SegmentSample } from './explain/segment-sample.ts';
import { type KeyCounts, keyResult } from './keys/key-counts.ts';
import { type Entry, type Plan, whyNotComparable } from './plan/plan.ts';
import type { ResultBuilder } from './result-builder.ts';
import type { QuerySession, Runner } from './runner.ts';
import { takeSteps, type Watcher } from './steps.ts';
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
  const watcher: Watcher = {
    priority,
    onProgress: (step, fraction) => builder.step(step, fraction),
    onRowCounts: (rows) => builder.update({ rows }),
  };
  const entryOf = (column: Column) => findings.plan?.entries.find((entry) => entry.column === column) as Entry;
  for await (const step of takeSteps(session, cache, watcher)) {
    if (step.kind === 'planned') {
      const { plan } = step;
      findings.plan = plan;
      builder.update({ filters: [...plan.filters], notes: SIDES.flatMap((side) => plan.sources[side].notes ?? []) });
      for (const entry of plan.entries.filter(({ ignored }) => !ignored)) {
        builder.plan(entry);
        const verdict = entry.sides.old && entry.sides.new ? 'not_compared' : 'missing';
        if (!entry.column) builder.judge(bareResult(entry, verdict, whyNotComparable(entry)));
      }
    } else if (step.kind === 'keys') {
      findings.keys = step.keys;
      builder.update({ rows: both((side) => step.keys.summary[side].rows), key: keyResult(step.keys, step.origin) });
    } else if (step.kind === 'measured') {
      for (const { column, totals } of step.measured) builder.plan(entryOf(column), gapsOf(totals));
      for (const { column, side, problem } of step.refused) {
        findings.refusals.set(column.name, problem);
        const reason = `The ${side} side could not read it: ${problem.message}`;
        builder.judge(bareResult(entryOf(column), 'not_compared', reason));
      }
    } else if (step.kind === 'found') {
      const { evidence } = step;
      findings.evidence.set(evidence.column, evidence);
      const sameRows = !keysDiffer(builder.result.key as KeyResult);
      builder.judge(columnResult(entryOf(evidence.column), evidence, { ...(findings.keys as KeyCounts), sameRows }));
    } else {
      const { explanation } = step;
      const { causesOf } = await import('./explain/explain.ts');
      for (const each of findings.evidence.values()) builder.amend(each.column.name, { causes: causesOf(each) });
      findings.segmentSample = explanation.segmentSample;
      for (const [column, segments] of explanation.segments) builder.amend(column.name, { segments });
      const key = { ...(builder.result.key as KeyResult), findings: explanation.findings };
      builder.update({ key, causes: explanation.causes });
    }
  }
}

import { messageOf, Problem } from '../model/errors.ts';
import type { TableResult } from '../model/result.ts';
import { both, SIDES } from '../model/sides.ts';
import { DEFAULT_TRIM } from '../model/spec.ts';
import { keysDiffer, provenDifferent } from '../model/verdicts.ts';
import type { Column } from '../queries/scan.ts';
import { compareColumns } from './compare-columns.ts';
import type { Draft } from './draft.ts';
import type { Surroundings } from './explain/surroundings.ts';
import { type KeyCounts, keyResult } from './key-counts.ts';
import type { Knowledge } from './knowledge.ts';
import { uncomparedError } from './notes.ts';
import { comparedColumns, type Entry, type Plan, whyNotComparable } from './plan.ts';
import { changedMeanwhile, type Runner, type Session } from './runner.ts';
import { bareResult, columnResult, type Evidence, gapsOf } from './verdict.ts';

/** What a run leaves for the drill-down, even if it did not finish. */
export type Findings = {
  plan?: Plan;
  keys?: KeyCounts;
  surroundings?: Surroundings;
  readonly evidence: Map<Column, Evidence>;
  /** Why a side could not read a column, by the column's name. */
  readonly refusals: Map<string, Problem>;
  /** What ended the run early. */
  failure?: unknown;
};

export type Run = {
  readonly knowledge: Knowledge;
  readonly runner: Runner;
  readonly draft: Draft;
  readonly findings: Findings;
  priority(): string | undefined;
};

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export async function runComparison(run: Run, signal: AbortSignal): Promise<TableResult> {
  const { timeoutSeconds } = run.knowledge.spec;
  const late = new AbortController();
  const timer = timeoutSeconds && setTimeout(() => late.abort(), Math.min(LONGEST_TIMER_MS, timeoutSeconds * 1000));
  try {
    await run.runner.session(AbortSignal.any([signal, late.signal]), (session) => compare(session, run));
    return run.draft.close(endingOf(run.draft.result, run.findings));
  } catch (error) {
    if (signal.aborted) return stopped(run, 'ERROR', new Problem('limit', 'Cancelled.'));
    if (late.signal.aborted)
      return stopped(run, 'TIMEOUT', new Problem('limit', `Not finished within ${timeoutSeconds} s.`));
    return stopped(run, 'ERROR', error);
  } finally {
    clearTimeout(timer);
  }
}

function stopped({ draft, findings }: Run, status: 'ERROR' | 'TIMEOUT', failure: unknown): TableResult {
  findings.failure = failure;
  return draft.close({ status, error: messageOf(failure) });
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

async function compare(session: Session, { knowledge, draft, findings, priority }: Run): Promise<void> {
  const { spec } = knowledge;
  draft.step('reading the schemas', 0);
  const plan = await knowledge.plan(session);
  findings.plan = plan;
  draft.update({ filters: [...plan.filters], notes: SIDES.flatMap((side) => plan.sources[side].notes ?? []) });
  const entries = new Map<Column | undefined, Entry>(plan.entries.map((entry) => [entry.column, entry]));
  const entryOf = (column: Column) => entries.get(column) as Entry;
  for (const entry of plan.entries.filter(({ ignored }) => !ignored)) {
    draft.plan(entry);
    const verdict = entry.sides.old && entry.sides.new ? 'not_compared' : 'missing';
    if (!entry.column) draft.judge(bareResult(entry, verdict, whyNotComparable(entry)));
  }

  draft.step(spec.key ? 'counting keys' : 'guessing a key', 0.02);
  const { columns, ...origin } = await knowledge.key(session);
  draft.step('counting keys', 0.05);
  const keys = await knowledge.counts(session, columns, (rows) => draft.update({ rows }));
  findings.keys = keys;
  const key = keyResult(keys, origin);
  draft.update({ rows: both((side) => keys.census[side].rows), key });

  await compareColumns(session, {
    keys,
    columns: comparedColumns(plan),
    trim: spec.trim ?? DEFAULT_TRIM,
    exhaustive: spec.exactKeys ?? false,
    maxGaps: spec.maxGaps ?? [],
    priority,
    onStep: (step, done) => draft.step(step, 0.15 + 0.8 * done),
    onProfiled: ({ column, totals }) => draft.plan(entryOf(column), gapsOf(totals)),
    onRefused(column, side, problem) {
      findings.refusals.set(column.name, problem);
      const reason = `The ${side} side could not read it: ${problem.message}`;
      draft.judge(bareResult(entryOf(column), 'not_compared', reason));
    },
    onJudged(evidence) {
      findings.evidence.set(evidence.column, evidence);
      draft.judge(columnResult(entryOf(evidence.column), evidence, { ...keys, sameRows: !keysDiffer(key) }));
    },
  });

  const evidence = comparedColumns(plan).flatMap((column) => findings.evidence.get(column) ?? []);
  if (keysDiffer(key) || key.duplicates_old > 0 || evidence.some(({ finding }) => finding.count > 0)) {
    draft.step('looking for causes', 0.96);
    const { explain, causesOf } = await import('./explain/explain.ts');
    for (const each of evidence) draft.amend(each.column.name, { causes: causesOf(each) });
    const explanation = await explain(session, plan, spec, keys, evidence);
    findings.surroundings = explanation.surroundings;
    for (const [column, segments] of explanation.segments) draft.amend(column.name, { segments });
    draft.update({ key: { ...key, findings: explanation.findings }, causes: explanation.causes });
  }

  const changed = await Promise.all(SIDES.map((side) => plan.sources[side].changed?.()));
  if (changed.includes(true)) throw changedMeanwhile();
}

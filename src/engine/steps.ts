// A comparison from start to end. Each step takes what the earlier ones returned, and yields what it found.
import type { CauseFacts } from '../model/causes.ts';
import type { Activity } from '../model/events.ts';
import { changedMeanwhile } from '../model/halt.ts';
import { sameName } from '../model/names.ts';
import { type Both, onBoth, SIDES } from '../model/sides.ts';
import { DEFAULT_TRIM, type TableSpec } from '../model/spec.ts';
import type { Column } from '../queries/scan.ts';
import type { ComparisonCache } from './comparison-cache.ts';
import type { ByColumn, Explanation } from './explain/explain.ts';
import type { KeyCounts } from './keys/key-counts.ts';
import { isSmall } from './keys/key-summary.ts';
import { comparedColumns, type Plan } from './plan/plan.ts';
import { relabelledKey } from './plan/relabelled.ts';
import {
  type ColumnFinding,
  firstFindings,
  furtherFindings,
  isPlain,
  type SearchSettings,
} from './rows/find-differences.ts';
import { largestGapSeen, measureLargestGap } from './rows/largest-gap.ts';
import { relabelledFindings } from './rows/relabelled/relabelled.ts';
import { sharedRows } from './rows/shared-rows.ts';
import type { QuerySession } from './runner.ts';
import { type MeasuredBatch, type MeasuredColumn, measureColumns } from './statistics/measure.ts';
import { requireSecondRun } from './statistics/second-run.ts';
import { type KeyOrigin, sameRows } from './verdict/keys.ts';
import type { Evidence } from './verdict/verdict.ts';

export type Step =
  | { readonly kind: 'planned'; readonly plan: Plan }
  | { readonly kind: 'keys'; readonly keys: KeyCounts; readonly origin: KeyOrigin }
  | ({ readonly kind: 'measured' } & MeasuredBatch)
  /** May come again for a column, with more. */
  | { readonly kind: 'found'; readonly evidence: Evidence; readonly keys: KeyCounts }
  | { readonly kind: 'causes'; readonly columnCauses: ByColumn<CauseFacts> }
  | { readonly kind: 'explained'; readonly explanation: Explanation };

export type Watcher = {
  /** The column that the user is looking at. */
  priority(): string | undefined;
  onProgress(step: Activity, fraction: number): void;
  onRowCounts(rows: Both<number>): void;
};

export async function* takeSteps(session: QuerySession, cache: ComparisonCache, watcher: Watcher): AsyncIterable<Step> {
  const { spec } = cache;
  watcher.onProgress('schemas', 0);
  const plan = await cache.plan(session);
  yield { kind: 'planned', plan };

  watcher.onProgress(spec.key ? 'count_keys' : 'guess_key', 0.02);
  const { columns: keyColumns, ...origin } = await cache.key(session);
  watcher.onProgress('count_keys', 0.05);
  const keys = await cache.counts(session, keyColumns, watcher.onRowCounts);
  yield { kind: 'keys', keys, origin };
  if (keys.matched === 0 && SIDES.every((side) => keys.only[side] > 0)) refuseIfRelabelled(plan, keyColumns);

  const evidence = yield* compareColumns(session, spec, keys, plan, watcher);

  if (!sameRows(keys) || keys.duplicates.old.surplus > 0 || evidence.some(({ finding }) => finding.count > 0)) {
    watcher.onProgress('causes', 0.96);
    const { explain, causesOf, differingIn } = await import('./explain/explain.ts');
    const differing = differingIn(evidence, keys.matched);
    yield { kind: 'causes', columnCauses: causesOf(differing, session.builtBy) };
    yield { kind: 'explained', explanation: await explain(session, plan, spec, keys, evidence, differing) };
  }

  const changed = await Promise.all(SIDES.map((side) => plan.sources[side].changed?.()));
  if (changed.includes(true)) throw changedMeanwhile();
}

/** For a key that matches nothing: if a rule that gave way to it says why, the key is at fault and not the table. */
function refuseIfRelabelled({ entries }: Plan, key: readonly Column[]): void {
  const entry = entries.find(({ asKey }) => asKey && key.includes(asKey));
  if (entry) throw relabelledKey(entry.name);
}

/** Measures the columns and finds their differing rows. Returns what is known of each, in their order. */
async function* compareColumns(
  session: QuerySession,
  spec: TableSpec,
  keys: KeyCounts,
  plan: Plan,
  { priority, onProgress }: Watcher,
): AsyncGenerator<Step, Evidence[]> {
  const { limits, remote } = session;
  const columns = comparedColumns(plan);
  const shared = sharedRows(keys, limits);
  const exact = spec.exact || isSmall(keys, limits);
  const search: SearchSettings = {
    session,
    keys,
    shared,
    exact,
    onProgress: (step, done) => onProgress(step, 0.75 + 0.2 * done),
  };
  const known = new Map<Column, Evidence>();
  function found(each: ColumnFinding, largestGap = isPlain(each) ? largestGapSeen(each) : undefined): Step {
    const bounds = spec.maxGaps?.filter(({ column }) => sameName(column, each.column.name));
    const evidence = { ...each, largestGap, maxGaps: bounds?.map(({ gap }) => gap) ?? [] };
    known.set(each.column, evidence);
    return { kind: 'found', evidence, keys };
  }
  const inOrder = () => columns.flatMap((column) => known.get(column) ?? []);

  onProgress('columns', 0.15);
  const pass = { keys, shared, trim: spec.trim ?? DEFAULT_TRIM, columnCount: columns.length, limits, remote };
  const open: ColumnFinding[] = [];
  const relabelled: MeasuredColumn[] = [];
  for await (const batch of measureColumns(session, pass, columns, priority)) {
    yield { kind: 'measured', ...batch };
    const first = await firstFindings({ ...search, onProgress() {} }, batch.measured.filter(isPlain));
    for (const each of first.settled) yield found(each);
    open.push(...first.open);
    relabelled.push(...batch.measured.filter((each) => !isPlain(each)));
    onProgress('columns', 0.15 + (0.6 * (known.size + open.length + relabelled.length)) / columns.length);
  }

  for await (const each of furtherFindings(search, { settled: inOrder(), open })) yield found(each);

  for (const each of inOrder().filter(({ maxGaps, largestGap }) => maxGaps.length && largestGap?.exact === false)) {
    onProgress('max_gap', 0.95);
    const largestGap = await measureLargestGap({ ...search, onProgress() {} }, inOrder(), each, each.maxGaps);
    if (largestGap) yield found(each, largestGap);
  }

  if (relabelled.length) for await (const each of relabelledFindings(search, relabelled, inOrder())) yield found(each);

  if (sameRows(keys) && inOrder().every(({ finding }) => finding.count === 0)) {
    await onBoth(async (side) => {
      const byChance = plan.unsteady[side]?.some(({ by }) => by === 'chance');
      if (byChance !== undefined) await requireSecondRun(session, pass, side, inOrder(), byChance);
    });
  }
  return inOrder();
}

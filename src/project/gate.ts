// The gate on a project, for `driftscope run` and the explorer's board alike.

import { type BatchEvent, byTier, compareTables, withTierTimeout } from '../comparison/batch.ts';
import { judge, whyNotToPin } from '../comparison/gate.ts';
import { fileProblem } from '../config/files.ts';
import { type WatchLimits, type WatchState, watchTables } from '../engine/gate/watch.ts';
import { historyFolder } from '../history/format.ts';
import type { SavedRun } from '../history/runs.ts';
import { messageOf } from '../model/errors.ts';
import type { GateTable } from '../model/gate.ts';
import type { Report, Skipped, TableResult } from '../model/result.ts';
import { unfinishedResult } from '../model/verdicts.ts';
import type { Project } from './project.ts';
import { reportOf } from './report.ts';
import { openRunLog } from './run-log.ts';
import { startSurvey } from './survey.ts';
import { withRoots } from './trace/roots.ts';

export type GateEvent =
  /** These tables are queued, in this order. It comes once, and again for each further round of a watch. */
  | { readonly type: 'queued'; readonly round: number; readonly tables: readonly string[] }
  /** A table's `started`, `progress` and `query` events. */
  | BatchEvent
  /** Judged, with its `change`, and saved. `carried` marks a result taken over from the run being resumed. */
  | { readonly type: 'finished'; readonly table: string; readonly result: TableResult; readonly carried?: boolean }
  /** A watch's round is over: trends, cost so far, and when the next starts or why none will. */
  | { readonly type: 'watched'; readonly state: WatchState }
  /** Something to tell the user that changes no verdict, such as a history that cannot be written. */
  | { readonly type: 'notice'; readonly message: string };

export type GateOptions = {
  /** Aborting cancels the queries; `runGate` then resolves with what it has. */
  readonly signal: AbortSignal;
  readonly onEvent?: (event: GateEvent) => void;
  /** In place of the config's. */
  readonly concurrency?: number;
  /** Rerun the failing tables until they pass or a limit is reached. `{}` takes `DEFAULT_WATCH`. */
  readonly watch?: WatchLimits;
  /** Take over this run's finished tables, where their settings are still the same. */
  readonly resume?: SavedRun;
  /** The configured tables that were not chosen, and why. */
  readonly skipped?: readonly Skipped[];
  /** Write each guessed key that proves unique on both sides to the config, and judge the table as pinned. */
  readonly pin?: boolean;
};

export type GateOutcome = {
  /** Every table, by tier, with its latest result. One that an abort cut short is an ERROR. */
  readonly report: Report;
  readonly watch?: WatchState;
  /** Why the keys could not be pinned. */
  readonly pinError?: string;
};

/** Compares `chosen` (from `project.configuredTables()` or `project.table()`) by tier, and saves the run as it goes. */
export async function runGate(
  project: Project,
  chosen: readonly GateTable[],
  options: GateOptions,
): Promise<GateOutcome> {
  const { signal, onEvent = () => {} } = options;
  const notice = (message: string) => onEvent({ type: 'notice', message });
  const tables = new Map(byTier(chosen).map((table) => [table.spec.name, withTierTimeout(table)]));
  const log = await openRunLog(project, [...tables.values()], options.resume, (error) =>
    notice(`${fileProblem('save this run in', historyFolder(project), error).message} The run goes on unsaved.`),
  );
  // A guess that is to be pinned has to be proved again.
  const carried = log.carried.filter(({ key }) => !(options.pin && key?.source === 'guessed'));
  const latest = new Map(carried.map((result) => [result.name, result]));
  let pinError: string | undefined;

  function settle(table: GateTable, found: TableResult): void {
    const result = log.withChange(table, judge(table, found));
    log.record(table, result);
    latest.set(result.name, result);
    onEvent({ type: 'finished', table: result.name, result });
  }

  /** One save for all: each save reads the whole config. */
  async function pinAndSettle(proven: ReadonlyMap<GateTable, TableResult>): Promise<void> {
    const pins = [...proven.values()].map(
      ({ name, key }) => ({ kind: 'pin', table: name, key: key?.columns ?? [] }) as const,
    );
    try {
      await project.save(pins);
    } catch (error) {
      pinError = messageOf(error);
      for (const [table, found] of proven) settle(table, found);
      return;
    }
    for (const [table, found] of proven) {
      const key = { columns: found.key?.columns ?? [], source: 'pinned' } as const;
      const pinned = { ...table, spec: { ...table.spec, key } };
      tables.set(found.name, pinned);
      notice(`Pinned [${key.columns.join(', ')}] for ${found.name} in ${project.configPath}.`);
      settle(pinned, { ...found, key: found.key && { ...found.key, source: 'pinned', rule: undefined } });
    }
  }

  async function compare(pending: readonly GateTable[], round: number): Promise<TableResult[]> {
    const names = pending.map(({ spec }) => spec.name);
    const before = new Map(round > 1 ? latest : []);
    onEvent({ type: 'queued', round, tables: names });
    if (round === 1)
      for (const result of carried) onEvent({ type: 'finished', table: result.name, result, carried: true });
    const proven = new Map<GateTable, TableResult>();
    const todo = names.filter((name) => round > 1 || !latest.has(name)).flatMap((name) => tables.get(name) ?? []);
    await compareTables(todo, {
      drivers: project.drivers,
      concurrency: options.concurrency ?? project.concurrency,
      signal,
      onEvent,
      onResult(table, found) {
        if (!options.pin || found.key?.source !== 'guessed') return settle(table, found);
        const obstacle = whyNotToPin(table.spec, found);
        if (obstacle === undefined) return void proven.set(table, found);
        notice(`Did not pin [${found.key.columns.join(', ')}] for ${found.name}: ${obstacle}.`);
        settle(table, found);
      },
    });
    if (proven.size > 0) await pinAndSettle(proven);
    return names.flatMap((name) => latest.get(name) ?? []).filter((result) => result !== before.get(result.name));
  }

  const all = [...tables.values()];
  const survey = startSurvey(project, { chosen: [...tables.keys()], skipped: options.skipped, signal });
  const onRound = (state: WatchState) => onEvent({ type: 'watched', state });
  const watch = options.watch && (await watchTables(all, { ...options.watch, signal, compare, onRound }));
  if (!watch) await compare(all, 1);

  const results = await withRoots(
    project,
    all.map((table) => latest.get(table.spec.name) ?? judge(table, unfinishedResult(table.spec.name, 'Interrupted.'))),
  );
  for (const result of results) {
    const table = tables.get(result.name);
    if (table && result.root !== undefined && latest.has(result.name)) log.record(table, result);
  }
  const report = reportOf(project, results, log.startedAt, await survey());
  log.describe(report);
  if (latest.size === all.length) await log.finish();
  return { report, watch, pinError };
}

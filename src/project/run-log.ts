// One run's dealings with the history: what it takes over, what it is measured against, and saving as it goes.
import { changeSince, trendPoint } from '../engine/gate/trend.ts';
import { readResult } from '../history/open.ts';
import { pruneHistory } from '../history/prune.ts';
import { type Entry, type Recorder, startRecording } from '../history/recorder.ts';
import { readHistory, type SavedRun, trendsIn } from '../history/runs.ts';
import type { GateTable } from '../model/gate.ts';
import type { Report, TableResult } from '../model/result.ts';
import { both } from '../model/sides.ts';
import { wordChange } from '../present/words/trend.ts';
import { allTables } from './dbt-tables.ts';
import type { Project } from './project.ts';
import { headingOf } from './report.ts';
import { settingsHash } from './settings-hash.ts';

export type RunLog = {
  readonly startedAt: string;
  /** The results taken over from the run being resumed. */
  readonly carried: readonly TableResult[];
  /** Adds what changed since the table's last saved result with the same settings. */
  withChange(table: GateTable, result: TableResult): TableResult;
  record(table: GateTable, result: TableResult): void;
  /** Saves what the report says besides its tables. */
  describe(report: Report): void;
  finish(): Promise<void>;
};

async function reusable(
  project: Project,
  table: GateTable,
  run: SavedRun,
  runs: readonly SavedRun[],
): Promise<Entry[]> {
  const { name } = table.spec;
  const outcome = run.outcomes.get(name);
  const comparedSince = runs.some(({ id, outcomes }) => id > run.id && outcomes.has(name));
  if (!outcome || comparedSince || outcome.settings !== settingsHash(project, table)) return [];
  const result = await readResult(run, name);
  if (!result || result.status === 'ERROR' || result.status === 'TIMEOUT') return [];
  return [{ result, point: trendPoint(result, outcome.at), settings: outcome.settings }];
}

/** A history that cannot be written costs no verdict: `onUnsaved` is told once, and the run goes on. */
export async function openRunLog(
  project: Project,
  tables: readonly GateTable[],
  resume: SavedRun | undefined,
  onUnsaved: (error: unknown) => void,
): Promise<RunLog> {
  const { runs } = await readHistory(project);
  const trends = trendsIn(runs.filter(({ id }) => id !== resume?.id));
  const carried: Entry[] = [];
  if (resume) for (const table of tables) carried.push(...(await reusable(project, table, resume, runs)));
  const names = new Set(tables.map(({ spec }) => spec.name));
  const startedAt = resume && carried.length > 0 ? resume.started_at : new Date().toISOString();

  let recorder: Recorder | undefined;
  function attempt(write: () => void): void {
    try {
      write();
    } catch (error) {
      // Nothing may follow a line that was cut short.
      recorder = undefined;
      onUnsaved(error);
    }
  }
  attempt(() => {
    const plan = {
      started_at: startedAt,
      sides: both((side) => project.drivers[side].label),
      tables: [...names],
      whole: allTables(project).every(({ spec }) => names.has(spec.name)),
      resumes: resume?.tables.every((name) => names.has(name) || !project.table(name).configured)
        ? resume.id
        : undefined,
    };
    recorder = startRecording(project, plan, carried);
    recorder.describe(headingOf(project, startedAt));
  });

  return {
    startedAt,
    carried: carried.map(({ result }) => result),
    withChange(table, result) {
      const earlier = trends.get(result.name.toLowerCase()) ?? [];
      const settings = settingsHash(project, table);
      const alike = earlier.filter((point) => point.settings === settings);
      if (alike.length > 0) return { ...result, change: wordChange(changeSince(alike, trendPoint(result))) };
      // Good news may only mean a wider tolerance or fewer dates. Bad news is worth telling in any case.
      const change = changeSince(earlier, trendPoint(result));
      if (change?.kind !== 'new' && change?.kind !== 'worse') return result;
      return { ...result, change: wordChange({ ...change, otherSettings: true }) };
    },
    record: (table, result) =>
      attempt(() => recorder?.record({ result, point: trendPoint(result), settings: settingsHash(project, table) })),
    describe: ({ tables, differences, ...heading }) => attempt(() => recorder?.describe(heading)),
    async finish() {
      attempt(() => recorder?.finish());
      await pruneHistory(project, project.keepRuns);
    },
  };
}

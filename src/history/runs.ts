// Reading the journals, which are small. Full results are read in open.ts.
import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Problem } from '../model/errors.ts';
import type { TrendPoint } from '../model/gate.ts';
import {
  configName,
  type Header,
  type HistoryScope,
  headerSchema,
  JOURNAL,
  lineSchema,
  runsFolder,
  type TableLine,
} from './format.ts';

export type SavedRun = Header & {
  readonly id: string;
  /** Pass it to `openReport`. */
  readonly path: string;
  /** False if it was killed or interrupted, or is still going. */
  readonly finished: boolean;
  /** The latest word on each table that it got to, by name. */
  readonly outcomes: ReadonlyMap<string, TableLine>;
};

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function refuseNewerVersion(path: string, value: unknown): void {
  const version = (value as { version?: unknown } | undefined)?.version;
  if (typeof version !== 'number' || version <= 1) return;
  throw new Problem('input', `${path} is in format ${version}, from a newer driftscope. Upgrade to open it.`);
}

export async function readRun(path: string): Promise<SavedRun> {
  const journal = join(path, JOURNAL);
  const damaged = (line: number) => new Problem('input', `The saved run ${journal} is damaged at line ${line}.`);
  // What follows the last line break is a line that a kill cut short.
  const [first, ...rest] = (await readFile(journal, 'utf8')).split('\n').slice(0, -1).map(parseJson);
  refuseNewerVersion(journal, first);
  const header = headerSchema.safeParse(first).data;
  if (!header) throw damaged(1);
  const outcomes = new Map<string, TableLine>();
  let finished = false;
  for (const [number, value] of rest.entries()) {
    const line = lineSchema.safeParse(value).data;
    if (line && 'finished_at' in line) {
      finished = true;
      continue;
    }
    const name = line && header.tables[line.index];
    if (!line || name === undefined) throw damaged(number + 2);
    outcomes.set(name, line);
  }
  return { ...header, id: basename(path), path, finished, outcomes };
}

export type History = {
  /** Newest first. A run that was resumed appears once. */
  readonly runs: readonly SavedRun[];
  /** Runs that others took over. */
  readonly resumed: readonly SavedRun[];
  /** Runs, of any environment, that are damaged or in a newer format, newest first. `openReport` says which. */
  readonly unreadable: readonly string[];
};

/** An unreadable run may have failed any table, so only the runs after the last of them are known to be the latest. */
export function runsSinceDamage({ runs, unreadable }: History): SavedRun[] {
  const [damaged = ''] = unreadable;
  return runs.filter(({ id }) => id > basename(damaged));
}

/** The saved runs of one environment. Never rejects: with no history, or none that can be read, it is empty. */
export async function readHistory(scope: HistoryScope): Promise<History> {
  const folder = runsFolder(scope);
  const ids = (await readdir(folder).catch(() => [])).filter((id) => /^\d{8}T/.test(id));
  const all: SavedRun[] = [];
  const unreadable: string[] = [];
  for (const id of ids.sort().reverse()) {
    const run = await readRun(join(folder, id)).catch(() => undefined);
    if (!run) unreadable.push(join(folder, id));
    else if (run.environment === scope.environment && run.config === configName(scope)) all.push(run);
  }
  const takenOver = new Set(all.map(({ resumes }) => resumes));
  return {
    runs: all.filter(({ id }) => !takenOver.has(id)),
    resumed: all.filter(({ id }) => takenOver.has(id)),
    unreadable,
  };
}

export type SavedPoint = TrendPoint & Readonly<Pick<TableLine, 'rows' | 'settings'>> & { readonly run: SavedRun };

/** Each table's point in every run that got to it, oldest first, by lower-case name. The last is its last verdict. */
export function trendsIn(runs: readonly SavedRun[]): Map<string, SavedPoint[]> {
  const trends: ReturnType<typeof trendsIn> = new Map();
  for (const run of runs.toReversed()) {
    for (const [name, { at, status, drift, empty, rows, settings }] of run.outcomes) {
      const points = trends.get(name.toLowerCase()) ?? [];
      points.push({ at, status, drift, empty, rows, settings, run });
      trends.set(name.toLowerCase(), points);
    }
  }
  return trends;
}

// What --resume and --failed pick from the saved runs, which come newest first.
import type { SavedRun } from './runs.ts';

/** Older results say too little about the tables as they are now. */
export const RESUME_HOURS = 24;

/** The latest unfinished run, unless it is too old or later runs have since compared all that it did. */
export function runToResume(runs: readonly SavedRun[], now = Date.now()): SavedRun | undefined {
  const index = runs.findIndex(({ finished }) => !finished);
  const run = runs[index];
  if (!run || now - Date.parse(run.started_at) > RESUME_HOURS * 3_600_000) return undefined;
  const later = runs.slice(0, index);
  return run.tables.every((name) => later.some(({ outcomes }) => outcomes.has(name))) ? undefined : run;
}

/** By lower-case name, whether each table passed in the latest run that was to compare it. */
export function lastPassed(runs: readonly SavedRun[]): Map<string, boolean> {
  const passed = new Map<string, boolean>();
  for (const { tables, outcomes } of runs.toReversed()) {
    for (const name of tables) passed.set(name.toLowerCase(), outcomes.get(name)?.status === 'PASS');
  }
  return passed;
}

// What --resume and --failed pick from the saved runs, which come newest first.
import { readResult } from './open.ts';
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

/** The table's name as a run that was to compare it has it. */
export function plannedName({ tables }: SavedRun, table: string): string | undefined {
  const wanted = table.toLowerCase();
  return tables.includes(table) ? table : tables.find((name) => name.toLowerCase() === wanted);
}

/** The table has a whole saved PASS under these settings, and every run since that was to compare it passed it too. */
export async function stillPasses(runs: readonly SavedRun[], table: string, settings: string): Promise<boolean> {
  for (const run of runs) {
    const name = plannedName(run, table);
    if (name === undefined) continue;
    const outcome = run.outcomes.get(name);
    if (outcome?.status !== 'PASS') return false;
    if (outcome.settings === settings) return (await readResult(run, name))?.status === 'PASS';
  }
  return false;
}

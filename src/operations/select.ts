// Which tables a run compares.
import { didYouMean } from '../config/nearest.ts';
import { plannedName, RESUME_HOURS, runToResume, stillPasses } from '../history/choose.ts';
import { type History, readHistory, runsSinceDamage, type SavedRun } from '../history/runs.ts';
import { Problem } from '../model/errors.ts';
import { plural } from '../model/format.ts';
import type { Skipped } from '../model/result.ts';
import type { Keep } from '../project/dbt-skips.ts';
import { allTables } from '../project/dbt-tables.ts';
import type { Project, ProjectTable } from '../project/project.ts';
import { settingsHash } from '../project/settings-hash.ts';
import { checkDates } from './dates.ts';

export type Choice = {
  readonly table?: readonly string[];
  readonly tier?: readonly number[];
  readonly changedSince?: string;
  readonly resume?: boolean;
  readonly failed?: boolean;
};

type Say = (message: string) => void;

type Picked = { readonly tables: readonly ProjectTable[]; readonly resume?: SavedRun };

export type Selection = Picked & { readonly skipped: readonly Skipped[] };

const idOf = ({ spec }: ProjectTable) => spec.name.toLowerCase();

function named(configured: readonly ProjectTable[], names: readonly string[], configPath: string): ProjectTable[] {
  return names.map((name) => {
    const table = configured.find((each) => idOf(each) === name.toLowerCase());
    if (table) return table;
    const hint = didYouMean(
      name,
      configured.map(({ spec }) => spec.name),
    );
    throw new Problem('input', `${configPath} has no table "${name}".${hint}`);
  });
}

function narrow(project: Project, { table, tier }: Choice, keep: Keep): void {
  const { configPath, environment } = project;
  const configured = allTables(project);
  if (configured.length === 0) {
    const fix = 'List them under "tables:", or pin their keys in the explorer.';
    throw new Problem('input', `${configPath} has no tables to run in the environment "${environment}". ${fix}`);
  }
  const tables = table ? keep(named(configured, table, configPath), 'not_named') : configured;
  const inTier = tables.filter((each) => tier?.includes(each.tier ?? 1) ?? true);
  if (inTier.length > 0) return void keep(inTier, 'other_tier');
  const tiers = [...new Set(tables.map((each) => each.tier ?? 1))].sort((a, b) => a - b).join(', ');
  throw new Problem(
    'input',
    `No ${table ? 'named ' : ''}table is in tier ${tier?.join(' or ')}. Their tiers are: ${tiers}.`,
  );
}

async function failed(project: Project, tables: readonly ProjectTable[], history: History, say: Say): Promise<Picked> {
  const wasRun = ({ spec }: ProjectTable) => history.runs.some((run) => plannedName(run, spec.name) !== undefined);
  if (history.unreadable.length === 0 && !tables.some(wasRun)) {
    throw new Problem(
      'input',
      '--failed needs an earlier run of these tables, and none is saved. Run without it first.',
    );
  }
  const runs = runsSinceDamage(history);
  const rerun: ProjectTable[] = [];
  for (const table of tables) {
    if (!(await stillPasses(runs, table.spec.name, settingsHash(project, table)))) rerun.push(table);
  }
  if (rerun.length > 0) say(`No saved PASS with these settings: ${rerun.length} of ${plural(tables.length, 'table')}.`);
  return { tables: rerun };
}

function resumed(tables: readonly ProjectTable[], runs: readonly SavedRun[], options: Choice, say: Say): Picked {
  const resume = runToResume(runs);
  if (!resume) say(`No run of the last ${RESUME_HOURS} hours is left unfinished, so this one starts afresh.`);
  if (!resume || resume.whole || options.table || options.tier) return { tables, resume };
  const planned = new Set(resume.tables.map((name) => name.toLowerCase()));
  const remaining = tables.filter((table) => planned.has(idOf(table)));
  return remaining.length > 0 ? { tables: remaining, resume } : { tables };
}

/** Selecting nothing is an error, except when --failed finds that all passed, or --changed-since that none changed. */
export async function selectTables(
  project: Project,
  options: Choice,
  signal: AbortSignal,
  say: Say,
): Promise<Selection> {
  const skipped: Skipped[] = [];
  let tables: readonly ProjectTable[] = allTables(project);
  const keep: Keep = (kept, reason) => {
    const ids = new Set(kept.map(idOf));
    for (const table of tables) if (!ids.has(idOf(table))) skipped.push({ name: table.spec.name, reason });
    tables = kept;
    return kept;
  };
  narrow(project, options, keep);
  if (project.dbt || options.changedSince !== undefined) {
    await (await import('./select-dbt.ts')).narrowedByDbt(project, tables, options, signal, say, keep);
  }
  checkDates(tables);
  if (tables.length === 0 || (!options.failed && !options.resume)) return { tables, skipped };
  const history = await readHistory(project);
  const runs = runsSinceDamage(history);
  const [damaged] = history.unreadable;
  if (damaged !== undefined && (runs.length === 0 || runs.length < history.runs.length)) {
    say(`The saved run ${damaged} cannot be read, so no result from before it counts.`);
  }
  const picked = options.failed ? await failed(project, tables, history, say) : resumed(tables, runs, options, say);
  keep(picked.tables, options.failed ? 'passed_before' : 'not_chosen');
  return { ...picked, skipped };
}

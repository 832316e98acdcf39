// Leaves out dbt's tables that have nothing to be compared with, unless the config lists them.
import pLimit from 'p-limit';
import { Problem } from '../model/errors.ts';
import { clip, plural } from '../model/format.ts';
import type { SkipReason } from '../model/result.ts';
import type { TableSpec } from '../model/spec.ts';
import { presenceIn } from './dbt-tables.ts';
import { newModelsOf } from './new-models.ts';
import type { Project, ProjectTable } from './project.ts';

const LONGEST_LIST = 500;

const SET_NAMES = 'If each side has its own, say where in `names`.';

/** Gives back the tables that are `kept`, and notes why the others that were still in are not. */
export type Keep = (kept: readonly ProjectTable[], reason: SkipReason) => readonly ProjectTable[];

function skipReasonIn(project: Project, signal: AbortSignal): (spec: TableSpec) => Promise<SkipReason | undefined> {
  const presence = presenceIn(project, signal);
  const isNew = newModelsOf(project);
  return async (spec) => {
    if ((await presence(spec)).old) return undefined;
    const shared = project.dbt?.sharesSchema(spec.name);
    if (shared === 'yes') return 'shared_dbt_schema';
    return shared === 'maybe' && !(await isNew(spec)) ? undefined : 'new_dbt_step';
  };
}

function skippedLine(tables: readonly ProjectTable[], why: string): string {
  const names = tables.map(({ spec }) => spec.name).join(', ');
  return `Skipped ${plural(tables.length, 'dbt table')} ${why}: ${clip(names, LONGEST_LIST)}`;
}

/** Says which tables it leaves out. Throws a `Problem` if that is all of them. */
export async function comparableTables(
  project: Project,
  tables: readonly ProjectTable[],
  signal: AbortSignal,
  say: (message: string) => void,
  keep: Keep = (kept) => kept,
): Promise<readonly ProjectTable[]> {
  const skipReason = skipReasonIn(project, signal);
  const reasons = await pLimit(project.concurrency).map(tables, ({ configured, spec }) =>
    // A table that cannot be looked up stays in, so that its comparison reports why.
    configured ? undefined : skipReason(spec).catch(() => undefined),
  );
  const withReason = (reason?: SkipReason) => tables.filter((_, index) => reasons[index] === reason);
  const [kept, lacking, shared] = [withReason(), withReason('new_dbt_step'), withReason('shared_dbt_schema')];
  if (lacking.length === tables.length) {
    throw new Problem('input', `The old side, ${project.drivers.old.label}, has none of the tables that dbt builds.`);
  }
  const said = [
    ...(lacking.length > 0 ? [skippedLine(lacking, 'that the old side lacks')] : []),
    ...(shared.length > 0 ? [skippedLine(shared, 'in a schema that both sides share'), SET_NAMES] : []),
  ].join('. ');
  if (kept.length === 0) throw new Problem('input', `No table is left to compare. ${said}`);
  if (said) say(said);
  keep([...kept, ...lacking], 'shared_dbt_schema');
  return keep(kept, 'new_dbt_step');
}

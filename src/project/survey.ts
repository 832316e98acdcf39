// Finds the tables that a comparison leaves out, while it runs.
import { soleTable } from '../adapters/local/connection-for-path.ts';
import type { Surroundings } from '../model/coverage.ts';
import type { Skipped, SkipReason } from '../model/result.ts';
import { type Both, SIDES } from '../model/sides.ts';
import { allTables } from './dbt-tables.ts';
import type { Project } from './project.ts';

/** How long a finished comparison waits for the listing. */
const PATIENCE_MS = 15_000;

export type SurveyRequest = {
  /** The names of the tables that are compared. */
  readonly chosen: readonly string[];
  /** Those that an option left out. */
  readonly skipped?: readonly Skipped[];
  /** Why any other table that both sides have is left out, if that is not up to the config. */
  readonly otherwise?: SkipReason;
  readonly signal: AbortSignal;
};

/** Call it once, when the comparison is over. It never rejects, and cancels a listing that takes too long. */
export type Survey = (patienceMs?: number) => Promise<Surroundings>;

type Listing = Awaited<ReturnType<Project['listTables']>>;

function oneSided(present: Both<boolean> | undefined): SkipReason | undefined {
  if (!present || present.old === present.new) return undefined;
  return present.old ? 'only_old' : 'only_new';
}

function skippedTables(project: Project, listing: Listing, request: SurveyRequest): Skipped[] {
  const byId = <Table extends { name: string }>(tables: readonly Table[]) =>
    new Map(tables.map((table) => [table.name.toLowerCase(), table]));
  const [listed, given] = [byId(listing), byId(request.skipped ?? [])];
  const configured = byId(allTables(project).map(({ spec }) => spec));
  const chosen = new Set(request.chosen.map((name) => name.toLowerCase()));

  function reasonFor(id: string): SkipReason | undefined {
    const [option, lacking] = [given.get(id)?.reason, oneSided(listed.get(id)?.present)];
    if (chosen.has(id)) return lacking;
    if (option === 'new_dbt_step' || option === 'shared_dbt_schema') return option;
    return lacking ?? option ?? request.otherwise ?? (configured.has(id) ? 'not_chosen' : 'not_in_config');
  }
  return [...new Map<string, { name: string }>([...listed, ...configured])].flatMap(([id, { name }]) => {
    const reason = reasonFor(id);
    return reason ? { name, reason } : [];
  });
}

/** Lists both sides. If that fails, the tables that the config names are still accounted for. */
export function startSurvey(project: Project, request: SurveyRequest): Survey {
  const stop = new AbortController();
  const listing = project.listTables(AbortSignal.any([request.signal, stop.signal])).catch(() => undefined);
  return async (patienceMs = PATIENCE_MS) => {
    const timer = setTimeout(() => stop.abort(), patienceMs);
    const found = await listing;
    clearTimeout(timer);
    // One side's failure leaves the other's listing running.
    stop.abort();
    return { listed: found !== undefined, skipped: skippedTables(project, found ?? [], request) };
  };
}

/** For tables that were picked by name. A side that is a single file leaves no other table to speak of. */
export function surveyOthers(project: Project, request: SurveyRequest): Survey {
  const sole = SIDES.some((side) => soleTable(project.connections[side]) !== undefined);
  return sole ? async () => ({ listed: true, skipped: [] }) : startSurvey(project, request);
}

import type { Both } from '../../../model/sides.ts';
import { allTables } from '../../../project/dbt-tables.ts';
import type { ProjectTable } from '../../../project/project.ts';
import type { ProjectSession } from '../../store/project-session.ts';

export type TableEntry = {
  readonly name: string;
  readonly present: Both<boolean>;
  readonly tier?: number;
  readonly configured: boolean;
};

export type Listing = {
  /** By tier. */
  readonly entries: readonly TableEntry[];
  /** The tables of `driftscope run`. With neither tiers nor dbt to say which matter, also whatever is on both sides. */
  readonly runnable: readonly ProjectTable[];
  readonly tiers: readonly number[];
};

/** Everything on either side, as the config has it now. */
export async function listingOf(
  session: ProjectSession,
  signal: AbortSignal,
  project = session.project,
): Promise<Listing> {
  const entries = (await project.listTables(signal)).map((table) => {
    const { tier, configured } = session.table(table.name);
    return { ...table, tier, configured };
  });
  const rank = ({ tier, configured }: TableEntry) => tier ?? (configured ? 0 : Number.MAX_SAFE_INTEGER);
  entries.sort((a, b) => rank(a) - rank(b));
  const nightly = allTables(project);
  const tiered = entries.some(({ tier }) => tier !== undefined);
  const others =
    tiered || project.dbt ? [] : entries.filter(({ configured, present }) => !configured && present.old && present.new);
  return {
    entries,
    runnable: [...nightly, ...others.map(({ name }) => session.table(name))],
    tiers: tiered ? [...new Set(nightly.map(({ tier = 1 }) => tier))].sort((a, b) => a - b) : [],
  };
}

// The main pass over one batch of columns on one side.
import { isProblem, type Problem } from '../model/errors.ts';
import type { Side } from '../model/sides.ts';
import { startingGrids } from '../queries/grid.ts';
import { type Profile, type ProfileRequest, profileStatement } from '../queries/profile-statement.ts';
import type { Column } from '../queries/scan.ts';
import { unpacked } from '../queries/sql.ts';
import { type Bounded, tailsStatement } from '../queries/tail-statements.ts';
import { Decimal } from './decimal.ts';
import type { KeyCounts } from './key-counts.ts';
import type { Limits } from './limits.ts';
import { changedMeanwhile, type Session, splitting } from './runner.ts';
import type { SharedRows } from './shared-rows.ts';

export type SideProfile = Profile & {
  readonly rows: number;
  /** The median and the distinct count rest on a sample. */
  readonly sampled: boolean;
  readonly roughSums: boolean;
};

export type Pass = {
  readonly keys: Pick<KeyCounts, 'table' | 'census' | 'duplicates'>;
  readonly shared: Pick<SharedRows, 'narrowing' | 'paired'>;
  readonly trim: number;
  readonly columnCount: number;
  readonly limits: Limits;
};

export const SHOWN_EXTREMES = 10;

/** How many values a side's trim bounds leave out at each end. */
export function trimmedCount(trim: number, values: number): number {
  return new Decimal(trim).times(values).ceil().toNumber();
}

export function profileRequest(pass: Pass, side: Side, columns: readonly Column[]): ProfileRequest {
  const { keys, shared, trim, limits } = pass;
  const rows = Math.max(keys.census.old.rows, keys.census.new.rows);
  const share = rows * pass.columnCount <= limits.exactCells ? 1 : Math.min(1, limits.medianRows / rows);
  const extremes = Math.max(SHOWN_EXTREMES, trimmedCount(trim, keys.census[side].rows) + 1);
  const sampledExtremes = extremes * share;
  const checked = (column: Column) => shared.paired && !keys.table.key.columns.includes(column);
  return {
    columns: columns.map((column) => ({ column, grids: checked(column) ? startingGrids(column.rule) : [] })),
    aside: shared.paired ? shared.narrowing[side].aside : [],
    sample: { share, byKey: share === 1 || keys.duplicates[side].mostCopies < limits.medianRows / 100 },
    extremes,
    // So far into the sample that the fence misses the tail about once in a billion columns.
    fenceRank: Math.ceil(sampledExtremes + 6 * Math.sqrt(sampledExtremes) + 7),
    roughSums: false,
  };
}

/** A profile for each column, or the reason why the engine would not give one. */
export async function profileSide(
  session: Session,
  pass: Pass,
  side: Side,
  columns: readonly Column[],
): Promise<readonly (SideProfile | Problem)[]> {
  const { table, census } = pass.keys;

  async function ask(part: readonly Column[], roughSums: boolean): Promise<(SideProfile | Problem)[]> {
    const request = { ...profileRequest(pass, side, part), roughSums };
    const { rows, lowSum, profiles } = await session.ask(side, profileStatement(table, side, request));
    if (rows !== census[side].rows || lowSum !== census[side].lowSum) throw changedMeanwhile();
    return profiles.map((profile) => ({ ...profile, rows, sampled: request.sample.share < 1, roughSums }));
  }

  async function alone(column: Column, problem: Problem): Promise<SideProfile | Problem> {
    if (column.rule.kind !== 'number' || !/overflow|out of range/i.test(problem.message)) return problem;
    try {
      return (await ask([column], true))[0] ?? problem;
    } catch (error) {
      if (isProblem(error, 'query')) return problem;
      throw error;
    }
  }

  const profiles = [...(await splitting(columns, (part) => ask(part, false), alone))];
  const { extremes } = profileRequest(pass, side, []);
  for (const fenced of [true, false]) {
    const lacking = columns.flatMap((column, index): (Bounded & { index: number; profile: SideProfile })[] => {
      const profile = profiles[index];
      if (column.rule.kind !== 'number' || !profile || profile instanceof Error || hasTails(profile, extremes))
        return [];
      const fences = fenced ? { low: profile.lowFence, high: profile.highFence } : {};
      return [{ column, type: column.rule.types[side], index, profile, ...fences }];
    });
    const tails = await splitting(lacking, (part) => session.ask(side, tailsStatement(table, side, part, extremes)));
    for (const [at, { index, profile }] of lacking.entries()) {
      profiles[index] = { ...profile, lowest: tails[at]?.lowest.join(), highest: tails[at]?.highest.join() };
    }
  }
  return profiles;
}

export function finiteCount(profile: Profile): number {
  return Number(profile.finite ?? profile.present);
}

function hasTails(profile: Profile, extremes: number): boolean {
  const needed = Math.min(extremes, finiteCount(profile));
  return unpacked(profile.lowest).length >= needed && unpacked(profile.highest).length >= needed;
}

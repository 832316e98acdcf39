// The main pass over one batch of columns on one side.

import { setImmediate } from 'node:timers/promises';
import { Decimal } from '../../model/decimal.ts';
import { isProblem, type Problem } from '../../model/errors.ts';
import { changedMeanwhile } from '../../model/halt.ts';
import type { Side } from '../../model/sides.ts';
import {
  type Profile,
  type ProfiledColumn,
  type ProfileRequest,
  profileStatement,
} from '../../queries/statements/profile.ts';
import { type Bounded, tailsStatement } from '../../queries/statements/tails.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import { mostRows } from '../keys/key-summary.ts';
import type { Limits } from '../limits.ts';
import type { SharedRows } from '../rows/shared-rows.ts';
import { type QuerySession, splitting } from '../runner.ts';
import { type SampleSummary, SortedSample, summaryOfLabels } from './sample.ts';

export type SideProfile = Omit<Profile, 'sample'> & {
  readonly rows: number;
  readonly sample: SampleSummary;
  /** The median and the distinct count rest on a part of the rows. */
  readonly sampled: boolean;
  readonly roughSums: boolean;
  /** Values from the sample, beyond which the tails all but surely lie. */
  readonly fences?: Pick<Bounded, 'low' | 'high'>;
};

export type Pass = {
  readonly keys: Pick<KeyCounts, 'table' | 'summary' | 'duplicates'>;
  readonly shared: Pick<SharedRows, 'layout' | 'paired'>;
  readonly trim: number;
  readonly columnCount: number;
  readonly limits: Limits;
  readonly remote: boolean;
};

export const SHOWN_EXTREMES = 10;
const COLUMNS_A_TURN = 8;

/** How many values a side's trim bounds leave out at each end. */
export function trimmedCount(trim: number, values: number): number {
  return new Decimal(trim).times(values).ceil().toNumber();
}

function profileRequest(pass: Pass, side: Side, columns: readonly ProfiledColumn[]): ProfileRequest {
  const { keys, shared, trim, limits, columnCount } = pass;
  const rows = mostRows(keys);
  const sampleRows = Math.max(limits.medianRows, limits.exactCells / 4 / columnCount);
  const share = rows * columnCount <= limits.exactCells ? 1 : Math.min(1, sampleRows / rows);
  const extremes = Math.max(SHOWN_EXTREMES, trimmedCount(trim, keys.summary[side].rows) + 1);
  return {
    columns,
    uniqueKeys: keys.duplicates.old.surplus + keys.duplicates.new.surplus === 0,
    excluded: columns.some(({ quantizations }) => quantizations.length) ? shared.layout[side].excluded : [],
    sample: { share, byKey: share === 1 || keys.duplicates[side].mostCopies < sampleRows / 50 },
    extremes,
    assumeFinite: !pass.remote && share < 1,
    roughSums: false,
  };
}

function summarised(profile: Profile, { column, statistics }: ProfiledColumn, side: Side, request: ProfileRequest) {
  const { extremes, sample, roughSums } = request;
  const base = { ...profile, sampled: sample.share < 1, roughSums };
  if (column.rule.kind !== 'number' || !statistics) return { ...base, sample: summaryOfLabels(profile.sample()) };
  const sorted = new SortedSample(profile.sample(), column.rule.types[side]);
  if (sample.share === 1) {
    return { ...base, sample: sorted.summary, lowest: sorted.lowest(extremes), highest: sorted.highest(extremes) };
  }
  // So far into the sample that a fence misses its tail about once in a billion columns.
  const expected = extremes * sample.share;
  const rank = Math.ceil(expected + 6 * Math.sqrt(expected) + 7);
  const fences = { low: sorted.lowest(rank)[rank - 1], high: sorted.highest(rank)[rank - 1] };
  return { ...base, sample: sorted.summary, fences };
}

/** A profile for each column, or the reason why the engine would not give one. */
export async function profileSide(
  session: QuerySession,
  pass: Pass,
  side: Side,
  columns: readonly ProfiledColumn[],
): Promise<readonly (SideProfile | Problem)[]> {
  const { table, summary } = pass.keys;

  async function ask(
    part: readonly ProfiledColumn[],
    changes?: Partial<ProfileRequest>,
  ): Promise<(SideProfile | Problem)[]> {
    const request = { ...profileRequest(pass, side, part), ...changes };
    const { rows, lowSum, profiles } = await session.ask(side, profileStatement(table, side, request));
    if (rows !== summary[side].rows || lowSum !== summary[side].lowSum) throw changedMeanwhile();
    const spoilt = part.filter(
      (_, index) => request.assumeFinite && /nan|inf/i.test(profiles[index]?.absoluteSum ?? ''),
    );
    const again = spoilt.length ? await ask(spoilt, { ...changes, assumeFinite: false }) : [];
    const answers: (SideProfile | Problem)[] = [];
    for (const [index, column] of part.entries()) {
      // Sorting a whole batch's samples at once would keep a key press waiting.
      if (index % COLUMNS_A_TURN === COLUMNS_A_TURN - 1) await setImmediate();
      answers.push(
        again[spoilt.indexOf(column)] ?? { ...summarised(profiles[index] as Profile, column, side, request), rows },
      );
    }
    return answers;
  }

  async function alone(column: ProfiledColumn, problem: Problem): Promise<SideProfile | Problem> {
    if (column.column.rule.kind !== 'number' || !table.dialects[side].isOverflow(problem.message)) return problem;
    try {
      return (await ask([column], { roughSums: true }))[0] ?? problem;
    } catch (error) {
      if (isProblem(error, 'query')) return problem;
      throw error;
    }
  }

  const profiles = [...(await splitting(columns, ask, alone))];
  const { extremes } = profileRequest(pass, side, []);
  for (const fenced of [true, false]) {
    const lacking = columns.flatMap(({ column, statistics }, index) => {
      const profile = profiles[index];
      if (column.rule.kind !== 'number' || !statistics || !profile || profile instanceof Error) return [];
      if (Math.min(profile.lowest.length, profile.highest.length) >= Math.min(extremes, finiteCount(profile)))
        return [];
      return [{ column, type: column.rule.types[side], index, profile, ...(fenced && profile.fences) }];
    });
    const tails = await splitting(lacking, (part) => session.ask(side, tailsStatement(table, side, part, extremes)));
    for (const [at, { index, profile }] of lacking.entries()) profiles[index] = { ...profile, ...tails[at] };
  }
  return profiles;
}

export function finiteCount({ finite, present }: SideProfile): number {
  return Number(finite ?? present);
}

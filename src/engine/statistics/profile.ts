// The main pass over one batch of columns on one side.

import { setImmediate } from 'node:timers/promises';
import { Decimal } from '../../model/decimal.ts';
import { isProblem, type Problem } from '../../model/errors.ts';
import { changedMeanwhile } from '../../model/halt.ts';
import type { Both, Side } from '../../model/sides.ts';
import type { Column } from '../../queries/scan.ts';
import {
  type Fences,
  type Profile,
  type ProfiledColumn,
  type ProfileRequest,
  profileStatement,
} from '../../queries/statements/profile.ts';
import { heldProfile } from '../held/figures.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import { mostRows } from '../keys/key-summary.ts';
import type { Limits } from '../limits.ts';
import type { SharedRows } from '../rows/shared-rows.ts';
import { type QuerySession, splitting } from '../runner.ts';
import { type SampleSummary, SortedSample, summaryOfLabels } from './sample.ts';

export type SideProfile = Omit<Profile, 'sample'> & {
  readonly rows: number;
  /** When the statement that took its checksums was sent and had ended, by a count that only rises. */
  readonly readAt: { readonly sent: number; readonly ended: number };
  readonly sample: SampleSummary;
  /** The median and the distinct count rest on a part of the rows. */
  readonly sampled: boolean;
  /** The values of such a part, if it was chosen by key, and so is the same on both sides. */
  readonly keySample?: { readonly share: number; values(): readonly string[] };
  readonly roughSums: boolean;
  /** Values from the sample, beyond which the tails all but surely lie. */
  readonly fences?: Fences;
  /** The same for values that are these but for noise. */
  readonly looseFences?: Fences;
  /** Where the sample puts the trim bounds. */
  readonly sampledBounds?: Fences;
};

export type Pass = {
  readonly keys: Pick<KeyCounts, 'table' | 'summary' | 'duplicates' | 'held'>;
  readonly shared: Pick<SharedRows, 'layout' | 'paired' | 'readOutright'>;
  readonly movable: Both<boolean>;
  readonly trim: number;
  readonly columnCount: number;
  readonly limits: Limits;
  readonly remote: boolean;
};

export const SHOWN_EXTREMES = 10;
const COLUMNS_A_TURN = 8;

let clock = 0;

/** How many values a side's trim bounds leave out at each end. */
export function trimmedCount(trim: number, values: number): number {
  return new Decimal(trim).times(values).ceil().toNumber();
}

/** The rank of a side's trim bounds from each end, counted from 1. With too few values to trim, it has no bounds. */
export function boundRank(trim: number, profile: SideProfile): number | undefined {
  const values = finiteCount(profile);
  const dropped = trimmedCount(trim, values);
  return values > 2 * dropped ? dropped + 1 : undefined;
}

function sampleOf({ keys, trim, limits, columnCount }: Pass) {
  const rows = mostRows(keys);
  const tooLong = 2 * trimmedCount(trim, rows) * Math.min(columnCount, limits.batchColumns) > limits.tailValues;
  // A larger sample puts the fences closer to the bounds, so that the engine has less to sort.
  const size = Math.max((tooLong ? 10 : 1) * limits.medianRows, limits.exactCells / 4 / columnCount);
  const share = keys.held || rows * columnCount <= limits.exactCells ? 1 : Math.min(1, size / rows);
  return { size, share, longTails: tooLong && share < 1 };
}

/** The tails are too long to bring back, so the trim bounds are found in another way. */
export const hasLongTails = (pass: Pass): boolean => sampleOf(pass).longTails;

/** How many values to bring from each end. */
export function extremesOf(pass: Pass, side: Side): number {
  if (hasLongTails(pass)) return pass.keys.table.dialects[side].extremes ? SHOWN_EXTREMES : 1;
  return Math.max(SHOWN_EXTREMES, trimmedCount(pass.trim, pass.keys.summary[side].rows) + 1);
}

function profileRequest(pass: Pass, side: Side, columns: readonly ProfiledColumn[]): ProfileRequest {
  const { keys, shared } = pass;
  const { size, share } = sampleOf(pass);
  return {
    columns,
    rows: keys.summary[side].rows,
    uniqueKeys: keys.duplicates.old.surplus + keys.duplicates.new.surplus === 0,
    excluded: columns.some(({ quantizations }) => quantizations.length) ? shared.layout[side].excluded : [],
    sample: { share, byKey: share === 1 || keys.duplicates[side].mostCopies < size / 50 },
    extremes: extremesOf(pass, side),
    roughSums: false,
  };
}

function summarised(
  pass: Pass,
  side: Side,
  { column, statistics }: ProfiledColumn,
  profile: Profile,
  request: ProfileRequest,
): Omit<SideProfile, 'readAt'> {
  const { extremes, sample, roughSums } = request;
  const { rows } = pass.keys.summary[side];
  const sampled = sample.share < 1;
  const keySample = sampled && sample.byKey && statistics ? { share: sample.share, values: profile.sample } : undefined;
  const base = { ...profile, rows, sampled, keySample, roughSums };
  if (column.rule.kind !== 'number' || !statistics) return { ...base, sample: summaryOfLabels(profile.sample()) };
  const sorted = new SortedSample(profile.sample(), column.rule.types[side]);
  if (sample.share === 1) {
    return { ...base, sample: sorted.summary, lowest: sorted.lowest(extremes), highest: sorted.highest(extremes) };
  }
  const at = (rank: number) => ({ low: sorted.lowest(rank)[rank - 1], high: sorted.highest(rank)[rank - 1] });
  // So far into the sample that a fence misses its tail about once in a billion columns.
  const expected = Math.max(extremes, trimmedCount(pass.trim, rows) + 1) * sample.share;
  const rank = Math.ceil(expected + 6 * Math.sqrt(expected) + 7);
  const [low, high] = [sorted.gapAfter(rank, 'low'), sorted.gapAfter(rank, 'high')];
  return {
    ...base,
    sample: sorted.summary,
    fences: at(rank),
    looseFences: low && high ? { low, high } : undefined,
    sampledBounds: at(Math.round(pass.trim * sorted.size) || 1),
  };
}

/** A profile for each column, or the reason why the engine would not give one. */
export async function profileSide(
  session: QuerySession,
  pass: Pass,
  side: Side,
  columns: readonly ProfiledColumn[],
): Promise<readonly (SideProfile | Problem)[]> {
  const { table, summary, held } = pass.keys;

  async function profilesOf(request: ProfileRequest): Promise<(index: number) => Profile> {
    if (held) return (index) => heldProfile(held, request.columns[index]?.column as Column, side);
    const {
      rows,
      lowSum = summary[side].lowSum,
      profiles,
    } = await session.ask(side, profileStatement(table, side, request));
    if (rows !== summary[side].rows || lowSum !== summary[side].lowSum) throw changedMeanwhile();
    return (index) => profiles[index] as Profile;
  }

  async function ask(
    part: readonly ProfiledColumn[],
    changes?: Partial<ProfileRequest>,
  ): Promise<(SideProfile | Problem)[]> {
    const request = { ...profileRequest(pass, side, part), ...changes };
    const sent = ++clock;
    const profileAt = await profilesOf(request);
    const readAt = { sent, ended: ++clock };
    const answers: (SideProfile | Problem)[] = [];
    for (const [index, column] of part.entries()) {
      // Sorting a whole batch's samples at once would keep a key press waiting.
      if (index % COLUMNS_A_TURN === COLUMNS_A_TURN - 1) await setImmediate();
      answers.push({ ...summarised(pass, side, column, profileAt(index), request), readAt });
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

  return splitting(columns, ask, alone);
}

export function finiteCount({ finite, present }: SideProfile): number {
  return Number(finite ?? present);
}

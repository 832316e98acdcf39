// The one condition on a feature that best tells some rows from the others.
import { surprise } from '../../../model/standing-out.ts';
import type { Coded } from '../features.ts';

/** Rows of the sample, by number. `base` is drawn from the table at large, and `others` are those of it that are not `own`. */
export type Rows = Readonly<Record<'own' | 'others' | 'base', readonly number[]>>;

/** The codes from `low` to `high`. `cost` is the score that luck would find among as many choices as it had. */
export type Condition = {
  readonly feature: Coded;
  readonly low: number;
  readonly high: number;
  readonly cost: number;
};

export type Scored = Condition & { readonly score: number };

const RANGE_ROUNDS = 4;
/** A range is hardly a finding below this score, and is not worth sharpening. */
const FAINT = 4;

export function meeting(rows: readonly number[], conditions: readonly Condition[]): readonly number[] {
  return conditions.reduce(
    (left, { feature: { codes }, low, high }) =>
      left.filter((row) => (codes[row] as number) >= low && (codes[row] as number) <= high),
    rows,
  );
}

export function mapRows({ own, others, base }: Rows, change: (rows: readonly number[]) => readonly number[]): Rows {
  return { own: change(own), others: change(others), base: change(base) };
}

export const inside = (rows: Rows, conditions: readonly Condition[]) =>
  mapRows(rows, (some) => meeting(some, conditions));

function countsOf({ codes, labels }: Coded, rows: readonly number[]): Int32Array {
  const counts = new Int32Array(labels.length);
  for (const row of rows) (counts[codes[row] as number] as number)++;
  return counts;
}

type Run = { low: number; high: number; own: number; others: number };

/** The run of codes with the greatest sum, where a row of `own` adds 1 and one of `others` takes `weight` away. */
function heaviestRun(own: Int32Array, others: Int32Array, last: number, weight: number): Run {
  const best = { low: 1, high: 0, own: 0, others: 0 };
  let [most, low, mine, theirs] = [0, 1, 0, 0];
  for (let code = 1; code <= last; code++) {
    if (mine <= weight * theirs) {
      low = code;
      mine = theirs = 0;
    }
    mine += own[code] as number;
    theirs += others[code] as number;
    if (mine - weight * theirs <= most) continue;
    most = mine - weight * theirs;
    best.low = low;
    best.high = code;
    best.own = mine;
    best.others = theirs;
  }
  return best;
}

/** A value, a range, or any value at all. */
export function bestCondition(feature: Coded, rows: Rows): Scored | undefined {
  const [own, others] = [countsOf(feature, rows.own), countsOf(feature, rows.others)];
  const [ownRows, otherRows] = [rows.own.length, rows.others.length];
  const seen: number[] = [];
  for (let code = 0; code < own.length; code++) if (own[code]) seen.push(code);
  const choices = Math.log(seen.length);
  let best: Scored | undefined;
  function consider({ low, high, ...run }: Run, cost: number): number {
    const score = surprise(run.own, ownRows, run.others, otherRows) - cost;
    if (score > (best?.score ?? 0)) best = { feature, low, high, cost, score };
    return score;
  }

  for (const code of seen) {
    const count = own[code] as number;
    if (count > 1) consider({ low: code, high: code, own: count, others: others[code] as number }, choices);
  }
  const present = { own: ownRows - (own[0] as number), others: otherRows - (others[0] as number) };
  consider({ low: 1, high: own.length - 1, ...present }, 0);

  // Each round weighs the rows by the rates in and out of the last round's range, which can only raise the likelihood.
  for (let round = 0, weight = ownRows / otherRows; round < RANGE_ROUNDS && feature.ordered > 1; round++) {
    const run = heaviestRun(own, others, feature.ordered, weight);
    if (consider(run, 2 * choices) + 2 * choices < FAINT) break;
    const rate = (mine: number, theirs: number) => (mine + 0.5) / (mine + theirs + 1);
    const [within, without] = [rate(run.own, run.others), rate(ownRows - run.own, otherRows - run.others)];
    weight = Math.log((1 - without) / (1 - within)) / Math.log(within / without);
  }
  return best;
}

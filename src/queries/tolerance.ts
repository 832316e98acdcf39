// The tolerance in SQL, on DOUBLEs. Both forms leave whatever is near the limit to model/agreement.ts.
import type { Stretch } from '../model/allowed-gap.ts';
import type { Side } from '../model/sides.ts';
import type { Dialect } from './dialect.ts';
import type { KeyHash } from './hashing.ts';
import type { Bind } from './select.ts';
import { asBigint, double } from './sql.ts';

function byStretch(stretches: readonly Stretch[], size: string, value: (index: number) => string): string {
  const branches = stretches.slice(1).map(({ from }, index) => `WHEN ${size} < ${double(from)} THEN ${value(index)}`);
  const last = value(stretches.length - 1);
  return branches.length ? `CASE ${branches.join(' ')} ELSE ${last} END` : last;
}

/** The gap that is forgiven when the larger of two values has this magnitude. */
export function allowedGapAt(stretches: readonly Stretch[], size: string): string {
  return byStretch(stretches, size, (index) => {
    const stretch = stretches[index] as Stretch;
    return 'share' in stretch ? `${size} * ${double(stretch.share)}` : double(stretch.amount);
  });
}

/** Far cheaper than `allowedGapAt`, and well above it. No gap is wider than this where a value is not finite. */
export function surelyTooWide(stretches: readonly Stretch[], size: string): string {
  const share = Math.max(FINEST_SHARE, ...stretches.map((stretch) => ('share' in stretch ? stretch.share : 0)));
  const amount = Math.max(...stretches.map((stretch) => ('amount' in stretch ? stretch.amount : 0)));
  return `${size} * ${double(2 * share)} + ${double(2 * amount)}`;
}

/** Two values whose steps are at most this far apart agree. */
export const MOST_STEPS_APART = 31;
/** One step is lost in rounding down, and one is left for the error of DOUBLEs. */
const STEPS_PER_GAP = MOST_STEPS_APART + 2;
/** Beyond these, that error could pass one step. */
const FINEST_SHARE = 1e-11;
const MOST_STEPS = 2 ** 48;
const SMALLEST = 1e-200;

/** A value that no ruler places, so that its row is read. */
export const OFF_THE_RULER = '1e305';

const STAND_INS = { null: 2 ** 50, nan: 2 ** 51, infinity: 2 ** 52, unknown: 2 ** 49 };

function tooLargeFrom(stretches: readonly Stretch[]): number {
  const limits = stretches.map((stretch, index) => {
    if ('share' in stretch) return stretch.share < FINEST_SHARE ? stretch.from : Infinity;
    if (stretch.amount < SMALLEST) return stretch.from;
    const limit = Math.max(stretch.from, (10 * stretch.amount) / FINEST_SHARE);
    return limit < (stretches[index + 1]?.from ?? Infinity) ? limit : Infinity;
  });
  return Math.min(1e300, ...limits);
}

/** False where next to nothing is forgiven, as under a tolerance of 0. */
export const hasSteps = (stretches: readonly Stretch[]): boolean => tooLargeFrom(stretches) > 0;

/** `key` is the row's key hash. */
type Context = { readonly dialect: Dialect; readonly side: Side; readonly bind: Bind; readonly key: KeyHash };

/**
 * A value's place, as a BIGINT, on a ruler whose steps are a fixed part of the forgiven gap wherever they lie. A value
 * that the ruler cannot place gets a stand-in that is too far from the other side's.
 */
export function stepOf({ dialect, side, bind, key }: Context, allowed: readonly Stretch[], value: string): string {
  const [first, ...rest] = allowed as [Stretch, ...Stretch[]];
  // A share of the value would take endless steps to reach zero.
  const skipsTiny = 'share' in first;
  const stretches = skipsTiny
    ? [{ from: 0, amount: first.share * SMALLEST }, { ...first, from: SMALLEST }, ...rest]
    : allowed;
  const size = bind(`abs(${value})`);

  let reached = 0;
  const formulas = stretches.map((stretch, index) => {
    const [scale, measure, sql] =
      'share' in stretch
        ? [STEPS_PER_GAP / stretch.share, Math.log, `ln(${size})`]
        : [STEPS_PER_GAP / (stretch.amount || 1), Number, size];
    const formula = `(${sql} - ${double(measure(stretch.from))}) * ${double(scale)} + ${double(reached)}`;
    reached += (measure(stretches[index + 1]?.from ?? stretch.from) - measure(stretch.from)) * scale;
    reached = Math.min(reached, MOST_STEPS);
    return formula;
  });

  const tiny = skipsTiny ? ` AND (${size} = 0 OR ${size} >= ${double(SMALLEST)})` : '';
  const placed = byStretch(stretches, size, (index) => formulas[index] as string);
  const steps = bind(`CASE WHEN ${size} < ${double(tooLargeFrom(allowed))}${tiny} THEN ${placed} END`);
  const unknown = STAND_INS.unknown + (side === 'new' ? MOST_STEPS_APART + 1 : 0);
  const standIn =
    `CASE WHEN ${value} IS NULL THEN ${STAND_INS.null} WHEN ${dialect.isFinite(value)} THEN ${unknown} ` +
    `WHEN ${size} = ${dialect.infinity} THEN ${asBigint(`sign(${value})`)} * ${STAND_INS.infinity} ELSE ${STAND_INS.nan} END`;
  // Moved by the key, so that no one value meets a stand-in in every row's checksum.
  const placedStep = asBigint(`floor(${steps} * sign(${value}))`);
  return bind(`CASE WHEN ${steps} < ${double(MOST_STEPS)} THEN ${placedStep} ELSE ${standIn} + ${key.low} END`);
}

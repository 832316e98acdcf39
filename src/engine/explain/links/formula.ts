// Whether one number is worked out from another: it moves by a constant, times the other's move, times some third column.
import { placesOf } from '../causes/number-patterns.ts';
import type { SharedRow } from './differing.ts';

/** The old side's values of a column, by the row's number in the sample. */
export type Operand = ArrayLike<number>;

/** `holds` is false only for a row that goes against it. Of two directions that fit, the lower `rank` is likelier. */
export type Relation = { readonly holds: (row: SharedRow) => boolean; readonly rank: number };

/** `row` is absent if the sample lacks it. */
type Point = { row?: number; input: number; value: number; inputMove: number; move: number };

/** How a third column may come in: as a quantity, a rate or a percentage, and last as a divisor. */
const FORMS: readonly ((x: number) => number)[] = [
  (x) => x,
  (x) => 1 + x,
  (x) => 1 - x,
  (x) => 1 + x / 100,
  (x) => 1 - x / 100,
  (x) => 1 / x,
];

const PROBED = 40;
const MOSTLY = 0.8;
/** Fewer different moves than this can keep in step by luck. */
const LEAST_MOVES = 3;
const FLOAT_NOISE = 1e-6;
const SEEDS_AGREE = 0.05;
const MOST_SUMMED = 30;

/** A NULL counts as 0, so that a product which is lost with its input follows it. */
function pointOf({ own, other }: SharedRow, rowOf: ReadonlyMap<string, number>): Point {
  const [input, value] = [Number(other.old), Number(own.old)];
  return {
    row: rowOf.get(own.hash),
    input,
    value,
    inputMove: Number(other.new) - input,
    move: Number(own.new) - value,
  };
}

const at = (operand: Operand, { row = -1 }: Point) => operand[row] ?? Number.NaN;

/** Stops as soon as it cannot hold, as it does not for nearly every formula that is tried. */
function mostly(points: readonly Point[], test: (point: Point) => boolean): boolean {
  let allowed = points.length - MOSTLY * points.length;
  return points.every((point) => test(point) || --allowed >= 0);
}

const varies = (values: readonly number[]) =>
  new Set(values.map((value) => Math.abs(value).toPrecision(6))).size >= LEAST_MOVES;

/** `operands` leave out the two columns themselves. */
export function formulaFor(
  rows: readonly SharedRow[],
  operands: readonly Operand[],
  rowOf: ReadonlyMap<string, number>,
): Relation | undefined {
  const probed = rows.slice(0, PROBED);
  const points = probed.map((row) => pointOf(row, rowOf)).sort((a, b) => Math.abs(b.move) - Math.abs(a.move));
  // Large moves are the least rounded, but the very largest may be another fault's.
  const seeds = points.slice(Math.floor((1 - MOSTLY) * points.length)).slice(0, 3);
  const places = Math.max(...probed.flatMap(({ own }) => [own.old, own.new].map((text) => placesOf(Number(text)))));
  // Each side was rounded to its last place.
  const slack = ({ value, move }: Point) => 1.001 / 10 ** places + FLOAT_NOISE * (Math.abs(value) + Math.abs(move));

  /** Two faults that each add a constant keep in step too, so there the old values must add up as well. */
  function addsUp(slope: (point: Point) => number): boolean {
    const left = (point: Point) => point.value - slope(point) * point.input;
    const is = (sum: (point: Point) => number) =>
      mostly(points, (point) => Math.abs(left(point) - sum(point)) <= slack(point));
    const few = operands.slice(0, MOST_SUMMED);
    return (
      (varies(points.map(({ value }) => value)) && is(() => left(points[0] as Point))) ||
      operands.some((each) => is((point) => at(each, point))) ||
      few.some((a, index) => few.slice(0, index).some((b) => is((point) => at(a, point) + at(b, point))))
    );
  }

  function fitted(times: (point: Point) => number, rank: number): Relation | undefined {
    const [low = 0, middle = 0, high = 0] = seeds
      .map((seed) => seed.move / (seed.inputMove * times(seed)))
      .sort((a, b) => a - b);
    if (!(Math.min(middle - low, high - middle) < SEEDS_AGREE * Math.abs(middle))) return undefined;
    const isNear = (point: Point) =>
      Math.abs(point.move - middle * times(point) * point.inputMove) <=
      slack(point) + SEEDS_AGREE * Math.abs(point.move);
    if (!mostly(points, isNear)) return undefined;
    for (let digits = 1; digits <= 7; digits++) {
      const constant = Number(middle.toPrecision(digits));
      const slope = (point: Point) => constant * times(point);
      const miss = (point: Point) => Math.abs(point.move - slope(point) * point.inputMove);
      // Rounding may excuse a row, but only those that come much closer than their own move are evidence.
      const close = points.filter((point) => miss(point) <= Math.min(slack(point), Math.abs(point.move) / 20));
      if (2 * close.length < points.length || !mostly(points, (point) => miss(point) <= slack(point))) continue;
      const inStep = varies(close.map(({ inputMove }) => inputMove)) && varies(close.map(({ move }) => move));
      if (!inStep && !addsUp(slope)) return undefined;
      const goesAgainst = (point: Point) => miss(point) > slack(point);
      return { rank, holds: (row) => !goesAgainst(pointOf(row, rowOf)) };
    }
    return undefined;
  }

  // A sum is larger than its parts, and a share smaller than the whole, so only a sum says which way round it is.
  const isSum = mostly(
    points,
    (each) => Math.abs(each.move - each.inputMove) <= slack(each) && each.value > each.input,
  );
  const direct = fitted(() => 1, isSum ? 0 : 1);
  if (direct) return direct;
  for (const [rank, form] of FORMS.entries()) {
    for (const operand of operands) {
      const relation = fitted((point) => form(at(operand, point)), rank);
      if (relation) return relation;
    }
  }
  return undefined;
}

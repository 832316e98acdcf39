// A sample shows only between which two rows a range ends. This picks the end that a person would have written.
import { Decimal } from '../../../model/decimal.ts';
import type { SegmentPlace } from '../../../model/facts.ts';
import { dayText } from '../../../model/values.ts';
import { type Condition, meeting, type Rows } from './condition.ts';

export type Placed = Condition & { readonly place: SegmentPlace };

/** `edge` is the range's last value, and `limit` the first that is clearly not in it. Absent where the end is open. */
type End = { readonly edge: number; readonly limit: number } | undefined;

const MOST_SKIPPED = 30;

/** The number from `edge` to `limit` with the fewest digits, where a last 5 counts as half of one. */
function roundest({ edge, limit }: NonNullable<End>): number {
  if (edge * limit <= 0) return 0;
  const towardLimit = limit > edge ? Decimal.ROUND_CEIL : Decimal.ROUND_FLOOR;
  for (let power = Math.ceil(Math.log10(Math.abs(edge))); ; power--) {
    for (const step of [`1e${power}`, `5e${power - 1}`]) {
      const round = new Decimal(edge).toNearest(step, towardLimit).toNumber();
      if (Math.abs(round - edge) <= Math.abs(limit - edge)) return round;
    }
  }
}

const plain = (value: number) => new Decimal(value).toFixed();

function numberPlace(low: End, high: End): SegmentPlace {
  const [least, most] = [low && roundest(low), high && roundest(high)];
  const bounds = {
    ...(least !== undefined && { [least === low?.limit ? 'above' : 'at_least']: plain(least) }),
    ...(most !== undefined && { [most === high?.edge ? 'at_most' : 'below']: plain(most) }),
  };
  return { kind: 'bounds', bounds };
}

/** Whole months, if the rows allow it at both ends. */
function wholeMonths(low: End, high: End) {
  if (!low || !high || low.edge === high.edge) return undefined;
  const dayOfMonth = (day: number) => Number(dayText(day).slice(-2));
  const first = low.edge - dayOfMonth(low.edge) + 1;
  const nextMonth = high.edge - dayOfMonth(high.edge) + 32;
  const last = nextMonth - dayOfMonth(nextMonth);
  return first > low.limit && last < high.limit && high.edge - low.edge > 20 ? { first, last } : undefined;
}

/** `rows` are those that meet the segment's other conditions. An end that is found to be open widens the condition. */
export function placed(condition: Condition, rows: Rows): Placed {
  const { feature, low, high } = condition;
  const { kind, codes, labels, ordered } = feature;
  if (low > 0 && (kind === 'presence' || (low < high && high > ordered)))
    return { ...condition, place: { kind: 'bounds', bounds: {} } };
  const label = labels[low] ?? null;
  if (low === high && (kind !== 'day' || typeof label !== 'number'))
    return { ...condition, place: { kind: 'value', value: typeof label === 'number' ? plain(label) : label } };

  const count = (some: readonly number[]) => meeting(some, [condition]).length;
  const density = count(rows.own) / Math.max(1, count(rows.base));
  // Where only some rows of a range differ, a few that agree do not show that it has ended.
  const agreeing = count(rows.others) / Math.max(1, count(rows.base) - count(rows.others));
  const skipped = Math.min(MOST_SKIPPED, Math.floor(3 * agreeing));
  function endAt(edge: number, beyond: Condition) {
    const strays = meeting(rows.own, [beyond]).length;
    const outer = meeting(rows.base, [beyond]).map((row) => codes[row] as number);
    // An end is open when the rows beyond it are too few for their agreeing to mean anything.
    if (outer.length * density < 4 + 3 * strays) return { strays, end: undefined };
    outer.sort((a, b) => Math.abs(a - edge) - Math.abs(b - edge));
    const limit = outer[Math.min(skipped, outer.length - 1)] as number;
    return { strays, end: { edge: labels[edge] as number, limit: labels[limit] as number } };
  }
  const lower = endAt(low, { ...condition, low: 1, high: low - 1 }).end;
  const { end: upper, strays } = endAt(high, { ...condition, low: high + 1, high: ordered });
  const widened = { ...condition, low: lower ? low : 1, high: upper ? high : ordered };
  if (kind === 'number' || !(lower || upper || low === high)) return { ...widened, place: numberPlace(lower, upper) };

  const days = wholeMonths(lower, upper) ?? { first: labels[low] as number, last: labels[high] as number };
  const open = upper ? (lower ? undefined : 'start') : 'end';
  return { ...widened, place: { kind: 'days', ...days, open, oneDay: low === high && strays === 0 } };
}

// The same day of the week under another numbering.
import { wordsOf } from '../../keys/guess/names.ts';
import { bothPresent, type ColumnContext, type Fit, type Pair, type Pattern } from './pattern.ts';

/** Each from Monday to Sunday. */
const NUMBERINGS = [
  [1, 2, 3, 4, 5, 6, 7],
  [2, 3, 4, 5, 6, 7, 1],
  [1, 2, 3, 4, 5, 6, 0],
  [0, 1, 2, 3, 4, 5, 6],
] as const;

type Numbering = (typeof NUMBERINGS)[number];

/** One random pair of days in six fits by luck. */
const LEAST_SHARE = 0.75;

export function namesWeekday(name: string): boolean {
  const words = wordsOf(name);
  return (
    words.some((word) => /^(dow|isodow|wday|weekday|dayofweek)$/.test(word)) ||
    (words.includes('day') && words.includes('week'))
  );
}

function fitsOf(from: Numbering, to: Numbering, pairs: readonly Pair[], { name, ends }: ColumnContext): Fit[] {
  const holds = (numbering: readonly number[], some: readonly number[] = []) =>
    some.every((end) => numbering.includes(end));
  if (from === to || !holds(from, ends?.old) || !holds(to, ends?.new)) return [];
  const explains = bothPresent((old, next) => from.some((day, at) => day === Number(old) && to[at] === Number(next)));
  const met = pairs.filter(explains);
  // Without a day that wraps around it is any offset, unless the name says more.
  const wraps = met.some((pair) => Math.abs(Number(pair.new) - Number(pair.old)) > 2);
  const [lowest = 0, highest = 0] = ends?.old ?? [];
  const isWeek = highest - lowest === 6;
  const isDay = namesWeekday(name) || (isWeek && wordsOf(name).includes('day'));
  if (met.length < LEAST_SHARE * pairs.length || !(isDay || (wraps && isWeek))) return [];
  const days = (numbering: Numbering) => ({ monday: numbering[0], sunday: numbering[6] });
  return [{ explains, match: { pattern: 'day_of_week', parameters: { old: days(from), new: days(to) } } }];
}

export const weekdayPattern: Pattern = {
  kind: 'constant_offset',
  appliesTo: ['number'],
  leastRows: 3,
  fits: (pairs, column) => NUMBERINGS.flatMap((from) => NUMBERINGS.flatMap((to) => fitsOf(from, to, pairs, column))),
};

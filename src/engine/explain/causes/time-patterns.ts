import { plural } from '../../../model/format.ts';
import { dominant, eitherWay, type Fit, type Pair, type Pattern, tally } from './pattern.ts';

const SECOND = 1_000_000;
const HOUR = 3600 * SECOND;
const DAY = 24 * HOUR;
const UNITS = { day: DAY, hour: HOUR, minute: 60 * SECOND, second: SECOND, millisecond: 1000, microsecond: 1 };

/** Microseconds since 1970 of a shown date or timestamp. */
export function microsOf(shown: string): number {
  const [clock = '', fraction = '0'] = shown.split('.');
  return (
    1000 * Date.parse(clock.length > 10 ? `${clock.replace(' ', 'T')}Z` : clock) + Number(`0.${fraction}`) * SECOND
  );
}

export function spanText(micros: number): string {
  const [name, size] = Object.entries(UNITS).find(([, unit]) => Math.round(micros) % unit === 0) ?? ['microsecond', 1];
  return plural(Math.abs(micros) / size, name);
}

function moved(round: (value: number) => number, unit: number): (from: string, to: string) => boolean {
  return (from, to) => round(microsOf(from) / unit) * unit === microsOf(to);
}

function toUnits(round: (value: number) => number, verb: string): Fit[] {
  return (['millisecond', 'second', 'minute', 'hour'] as const).flatMap((unit) =>
    eitherWay(moved(round, UNITS[unit]), `${verb} to the ${unit}`),
  );
}

const shiftOf = ({ old, new: next }: Pair) => (old && next ? Math.round(microsOf(next) - microsOf(old)) : Number.NaN);

function shiftFits(pairs: readonly Pair[]): Fit[] {
  const shifts = pairs.map(shiftOf).filter((shift) => Number.isFinite(shift) && shift !== 0);
  const [[first] = [0], [second] = [0]] = tally(shifts);
  // Daylight saving splits one zone's shift into two that are an hour apart.
  const twoSeasons = first % (HOUR / 4) === 0 && Math.abs(first - second) === HOUR && first * second > 0;
  return dominant(shifts.map((shift) => (twoSeasons && shift === second ? first : shift))).map((shift) => {
    const both = twoSeasons && shift === first ? [first, second].sort((a, b) => Math.abs(a) - Math.abs(b)) : [shift];
    return {
      explains: (pair) => both.includes(shiftOf(pair)),
      evidence: `are ${both.map(spanText).join(' or ')} ${shift > 0 ? 'later' : 'earlier'} than the old value`,
    };
  });
}

export const timePatterns: readonly Pattern[] = [
  {
    kind: 'truncated_to_day',
    appliesTo: ['time'],
    leastRows: 1,
    summary: 'are cut to midnight on one side',
    advice: 'Look for a function that returns a DATE where a TIMESTAMP is meant.',
    fits: () => eitherWay(moved(Math.floor, DAY), 'cut to midnight'),
  },
  {
    kind: 'time_shift',
    appliesTo: ['time'],
    leastRows: 3,
    summary: 'are shifted by a fixed time',
    advice:
      'Whole hours point to a session time zone that is not UTC; whole days, to date arithmetic that is off by one.',
    fits: shiftFits,
  },
  {
    kind: 'truncated',
    appliesTo: ['time'],
    leastRows: 3,
    summary: 'are cut to a coarser unit on one side',
    advice: 'Look for a DATE_TRUNC, or a trip through text or Unix time that drops the fraction.',
    fits: () => toUnits(Math.floor, 'cut'),
  },
  {
    kind: 'rounded',
    appliesTo: ['time'],
    leastRows: 3,
    summary: 'are rounded to a coarser unit on one side',
    advice: 'Look for a cast to a TIMESTAMP of lower precision.',
    fits: () => toUnits(Math.round, 'rounded'),
  },
];

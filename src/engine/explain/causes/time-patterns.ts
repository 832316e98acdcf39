import { MICROS } from '../../../model/values.ts';
import { commonest, eitherWay, type Fit, type Pair, type Pattern, tally } from './pattern.ts';

const { second: SECOND, hour: HOUR, day: DAY } = MICROS;

/** Microseconds since 1970 of a shown date or timestamp. */
export function microsOf(shown: string): number {
  const [clock = '', fraction = '0'] = shown.split('.');
  return (
    1000 * Date.parse(clock.length > 10 ? `${clock.replace(' ', 'T')}Z` : clock) + Number(`0.${fraction}`) * SECOND
  );
}

function shownTime(micros: number): string {
  const seconds = Math.floor(micros / SECOND);
  const clock = new Date(1000 * seconds).toJSON()?.slice(0, 19).replace('T', ' ');
  return `${clock}.${String(micros - seconds * SECOND).padStart(6, '0')}`;
}

function moved(round: (value: number) => number, unit: number): (from: string, to: string) => boolean {
  return (from, to) => round(microsOf(from) / unit) * unit === microsOf(to);
}

function toUnits(round: (value: number) => number, pattern: 'truncated_time' | 'rounded_time'): Fit[] {
  return (['millisecond', 'second', 'minute', 'hour'] as const).flatMap((unit) =>
    eitherWay(moved(round, MICROS[unit]), (side) => ({ pattern, parameters: { side, unit } })),
  );
}

const shiftOf = ({ old, new: next }: Pair) => (old && next ? Math.round(microsOf(next) - microsOf(old)) : Number.NaN);

function shiftFits(pairs: readonly Pair[]): Fit[] {
  const shifts = pairs.map(shiftOf).filter((shift) => Number.isFinite(shift) && shift !== 0);
  const [[first] = [0], [second] = [0]] = tally(shifts);
  // Daylight saving splits one zone's shift into two that are an hour apart.
  const twoSeasons = first % (HOUR / 4) === 0 && Math.abs(first - second) === HOUR && first * second > 0;
  return commonest(shifts.map((shift) => (twoSeasons && shift === second ? first : shift))).map(
    ({ value: shift, contested }) => {
      const both = twoSeasons && shift === first ? [first, second].sort((a, b) => Math.abs(a) - Math.abs(b)) : [shift];
      return {
        explains: (pair) => both.includes(shiftOf(pair)),
        match: { pattern: 'time_shift', parameters: { micros: both } },
        contested,
        striking: true,
        change: (value, direction) => shownTime(microsOf(value) + direction * shift),
      };
    },
  );
}

/** Seconds. Two clocks, or two steps of a pipeline, are seldom further apart than the last. */
const JITTER_BOUNDS = [0.01, 0.1, 0.5, 1, 2, 5, 10, 30, 60];

function jitterFits(pairs: readonly Pair[]): Fit[] {
  if (shiftFits(pairs).some(({ contested }) => !contested)) return [];
  const within = (seconds: number) => (pair: Pair) => Math.abs(shiftOf(pair)) <= seconds * SECOND;
  const most = pairs.filter(within(Math.max(...JITTER_BOUNDS))).length;
  const seconds = JITTER_BOUNDS.find((bound) => pairs.filter(within(bound)).length >= 0.98 * most) as number;
  return [{ explains: within(seconds), match: { pattern: 'clock_jitter', parameters: { seconds } } }];
}

export const timePatterns: readonly Pattern[] = [
  {
    kind: 'truncated_to_day',
    appliesTo: ['time'],
    leastRows: 1,
    fits: () => eitherWay(moved(Math.floor, DAY), (side) => ({ pattern: 'truncated_to_day', parameters: { side } })),
  },
  {
    kind: 'time_shift',
    appliesTo: ['time'],
    leastRows: 3,
    fits: shiftFits,
  },
  {
    kind: 'truncated',
    appliesTo: ['time'],
    leastRows: 3,
    fits: () => toUnits(Math.floor, 'truncated_time'),
  },
  {
    kind: 'rounded',
    appliesTo: ['time'],
    leastRows: 3,
    fits: () => toUnits(Math.round, 'rounded_time'),
  },
  { kind: 'clock_jitter', appliesTo: ['time'], leastRows: 10, fits: jitterFits },
];

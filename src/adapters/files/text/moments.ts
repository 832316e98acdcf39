import { literalPattern, string } from '../../local/sql.ts';
import { type Convention, castTo, fitsAll, printsBack, type Reading } from './reading.ts';

const ZONE = '(?:Z| ?[-+]\\d\\d(?::?\\d\\d)?| UTC| GMT| [A-Z][a-z]+/[A-Za-z_/]+)';

const iso = (fraction: string, zone = '') =>
  `\\d{4}-\\d\\d-\\d\\d(?:[ T]\\d\\d:\\d\\d(?::\\d\\d(?:\\.${fraction})?)?${zone})?`;

// DuckDB takes an offset only straight after the seconds.
const zoned = (type: string) => (text: string) =>
  `coalesce(TRY(CAST(${text} AS ${type})), TRY(CAST(regexp_replace(${text}, ' ([-+])', '\\1') AS ${type})))`;

/** How Athena and Spark export timestamps. */
const MILLIS = '\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d\\.\\d{3}';
const MICROS = '\\d{1,6}0{0,3}';
const NANOS = '\\d{1,9}';

const ISO: readonly Reading[] = [
  {
    type: 'DATE',
    pattern: '\\d{4}-\\d\\d-\\d\\d',
    value: castTo('DATE'),
    shortcut: (text) => `strlen(${text}) = 10 AND ${printsBack('DATE')(text)}`,
  },
  { type: 'TIMESTAMP(3)', pattern: MILLIS, value: castTo('TIMESTAMP') },
  { type: 'TIMESTAMP(3) WITH TIME ZONE', pattern: MILLIS + ZONE, value: zoned('TIMESTAMPTZ') },
  {
    type: 'TIMESTAMP',
    pattern: iso(MICROS),
    value: castTo('TIMESTAMP'),
    shortcut: (text) => `strlen(${text}) >= 19 AND ${printsBack('TIMESTAMP')(text)}`,
  },
  { type: 'TIMESTAMP WITH TIME ZONE', pattern: iso(MICROS, `${ZONE}?`), value: zoned('TIMESTAMPTZ') },
  { type: 'TIMESTAMP_NS', pattern: iso(NANOS), value: castTo('TIMESTAMP_NS') },
  {
    type: 'TIMESTAMP_NS',
    pattern: iso(NANOS, `${ZONE}?`),
    value: (text) => `CAST(${zoned('TIMESTAMPTZ_NS')(text)} AS TIMESTAMP_NS)`,
  },
];

/** What each strptime field looks like. Other fields match loosely, and DuckDB has the last word. */
const FIELDS: Readonly<Record<string, string>> = {
  d: '(?:0?[1-9]|[12]\\d|3[01])',
  m: '(?:0?[1-9]|1[0-2])',
  Y: '\\d{4}',
  y: '\\d\\d',
  b: '[A-Za-z]{3}',
  B: '[A-Za-z]{3,9}',
  H: '\\d\\d?',
  I: '\\d\\d?',
  M: '\\d\\d',
  S: '\\d\\d',
  f: '\\d{1,6}',
  p: '[AaPp][Mm]',
};

const patternOf = (format: string) =>
  literalPattern(format).replace(/%-?(.)/g, (_, field) => FIELDS[field] ?? '[-+:/\\w]{1,30}');

const TIMES = [' %H:%M:%S', ' %H:%M', ' %H:%M:%S.%f', ' %I:%M:%S %p', ' %I:%M %p'];

function formatted(type: string, formats: readonly string[], convention?: Convention): Reading {
  const value = (text: string) => `CAST(try_strptime(${text}, [${formats.map(string).join(', ')}]) AS ${type})`;
  return { type, pattern: formats.map(patternOf).join('|'), value, convention };
}

/** Days written in any of these formats, alone or with a time after them. */
function days(formats: readonly string[], convention?: Convention): Reading[] {
  const withTimes = formats.flatMap((format) => [...TIMES, ''].map((time) => format + time));
  return [formatted('DATE', formats, convention), formatted('TIMESTAMP', withTimes, convention)];
}

const DAY_FIRST = days(['%d/%m/%Y', '%d-%m-%Y'], 'day first');
const MONTH_FIRST = days(['%m/%d/%Y', '%m-%d-%Y'], 'month first');
const UNMISTAKABLE = [
  ['%Y/%m/%d'],
  ['%d.%m.%Y'],
  ['%d %b %Y', '%d-%b-%Y', '%d %B %Y'],
  ['%b %d, %Y', '%B %d, %Y', '%b %d %Y'],
].flatMap((formats) => days(formats));

const firstFit = (readings: readonly Reading[], cells: readonly string[]) =>
  readings.filter((reading) => fitsAll(reading, cells)).slice(0, 1);

/** The reading, if any, that the user's `date_format` gives these cells. */
export function givenMomentReadings(cells: readonly string[], format: string): Reading[] {
  const timed = /%[zZ]/.test(format) ? 'TIMESTAMP WITH TIME ZONE' : /%-?[HIMSTX]/.test(format) && 'TIMESTAMP';
  return firstFit(timed ? [formatted(timed, [format])] : days([format]), cells);
}

/** The readings that fit these cells: none, one, or two when either the day or the month could be first. */
export function momentReadings(cells: readonly string[]): Reading[] {
  if (!/\d{4}/.test(cells[0] ?? '')) return [];
  const standard = ISO.find((reading) => fitsAll(reading, cells));
  if (standard) return [standard];
  return [UNMISTAKABLE, DAY_FIRST, MONTH_FIRST].flatMap((readings) => firstFit(readings, cells));
}

import { type Corner, castTo, everywhere } from './corner.ts';

const TS = "TIMESTAMP '2026-02-15 14:32:01'";
const LATE = "TIMESTAMP '2026-02-14 23:00:00'";
const EARLY = "TIMESTAMP '2026-02-15 01:00:00'";
const JANUARY = "DATE '2026-01-15'";
const MARCH = "DATE '2026-03-01'";
const SUNDAY = "DATE '2026-02-15'";
const FRACTION = "TIMESTAMP '2026-02-15 14:32:01.750'";
const MICROS = "'2026-02-15 14:32:01.123789'";
const ZONED = "'2026-02-15 14:32:01+02:00'";

export const dateCorners: readonly Corner[] = [
  {
    id: 'date_sub',
    group: 'dates',
    title: '7 days before a timestamp',
    sql: { trino: `date_add('day', -7, ${TS})`, spark: `date_sub(${TS}, 7)`, duckdb: `${TS} - INTERVAL 7 DAY` },
    rewrites: {
      spark: [`${TS} - INTERVAL 7 DAY`],
      trino: [`date_add('day', -7, CAST(${TS} AS DATE))`],
      duckdb: [`CAST(${TS} AS DATE) - 7`],
    },
    advice: "Spark's date_sub returns a DATE; use `ts - INTERVAL 7 DAY`.",
    spots: [{ calls: ['date_sub'], arity: 2 }],
    causes: ['truncated_to_day'],
  },
  {
    id: 'date_add',
    group: 'dates',
    title: '7 days after a timestamp',
    sql: { trino: `date_add('day', 7, ${TS})`, spark: `date_add(${TS}, 7)`, duckdb: `date_add(${TS}, INTERVAL 7 DAY)` },
    rewrites: {
      spark: [`${TS} + INTERVAL 7 DAY`],
      trino: [`date_add('day', 7, CAST(${TS} AS DATE))`],
      duckdb: [`CAST(${TS} AS DATE) + 7`],
    },
    advice: "Spark's two-argument date_add returns a DATE; use `ts + INTERVAL 7 DAY`.",
    spots: [
      { calls: ['date_add', 'dateadd'], arity: 2 },
      { calls: ['date_add'], arity: 3, args: { 0: /^'(day|week)'$/ } },
    ],
    causes: ['truncated_to_day'],
  },
  {
    id: 'add_months',
    group: 'dates',
    title: 'A month after a timestamp',
    sql: { trino: `date_add('month', 1, ${TS})`, spark: `add_months(${TS}, 1)`, duckdb: `${TS} + INTERVAL 1 MONTH` },
    rewrites: {
      spark: [`${TS} + INTERVAL 1 MONTH`],
      trino: [`date_add('month', 1, CAST(${TS} AS DATE))`],
      duckdb: [`CAST(${TS} + INTERVAL 1 MONTH AS DATE)`],
    },
    advice: "Spark's add_months returns a DATE; use `ts + INTERVAL 1 MONTH`.",
    spots: [{ calls: ['add_months'] }, { calls: ['date_add'], arity: 3, args: { 0: /^'(month|quarter|year)'$/ } }],
    causes: ['truncated_to_day'],
  },
  {
    id: 'days_between',
    group: 'dates',
    title: 'Days from 23:00 to 01:00',
    sql: { ...everywhere(`date_diff('day', ${LATE}, ${EARLY})`), spark: `datediff(${EARLY}, ${LATE})` },
    rewrites: {
      spark: [`timestampdiff(DAY, ${LATE}, ${EARLY})`],
      trino: [`date_diff('day', CAST(${LATE} AS DATE), CAST(${EARLY} AS DATE))`],
      duckdb: [`date_sub('day', ${LATE}, ${EARLY})`],
    },
    advice: "Spark's datediff counts midnights and Trino's date_diff whole days; use `timestampdiff(DAY, a, b)`.",
    spots: [
      { calls: ['datediff', 'date_diff'], arity: 2 },
      { calls: ['datediff', 'date_diff'], arity: 3, args: { 0: /^'day'$/ } },
    ],
    causes: ['constant_offset'],
  },
  {
    id: 'datediff_order',
    group: 'dates',
    title: 'Days between two dates, earlier one first',
    sql: { ...everywhere(`date_diff('day', ${JANUARY}, ${MARCH})`), spark: `datediff(${JANUARY}, ${MARCH})` },
    rewrites: { ...everywhere([`date_diff('day', ${MARCH}, ${JANUARY})`]), spark: [`datediff(${MARCH}, ${JANUARY})`] },
    advice: "Spark's datediff takes the end first and Trino's date_diff the start; use `datediff(end, start)`.",
    spots: [{ calls: ['datediff', 'date_diff'], arity: 2 }],
    causes: ['sign_flip'],
  },
  {
    id: 'months_between',
    group: 'dates',
    title: 'Months from 15 January to 1 March',
    sql: { ...everywhere(`date_diff('month', ${JANUARY}, ${MARCH})`), spark: `months_between(${MARCH}, ${JANUARY})` },
    rewrites: {
      spark: [
        `timestampdiff(MONTH, ${JANUARY}, ${MARCH})`,
        `months_between(trunc(${MARCH}, 'MM'), trunc(${JANUARY}, 'MM'))`,
      ],
      trino: [
        `date_diff('month', date_trunc('month', ${JANUARY}), date_trunc('month', ${MARCH}))`,
        `round(date_diff('month', date_trunc('month', ${JANUARY}), date_trunc('month', ${MARCH})) + (day(${MARCH}) - day(${JANUARY})) / 31e0, 8)`,
      ],
      duckdb: [
        `date_sub('month', ${JANUARY}, ${MARCH})`,
        `round(date_diff('month', ${JANUARY}, ${MARCH}) + (day(${MARCH}) - day(${JANUARY})) / 31, 8)`,
      ],
    },
    advice: "Spark's months_between returns a fraction; for whole months use `timestampdiff(MONTH, a, b)`.",
    spots: [{ calls: ['months_between'] }, { calls: ['date_diff'], arity: 3, args: { 0: /^'month'$/ } }],
    causes: [],
  },
  {
    id: 'day_of_week',
    group: 'dates',
    title: 'The number of a Sunday',
    sql: { ...everywhere(`dayofweek(${SUNDAY})`), trino: `day_of_week(${SUNDAY})` },
    rewrites: {
      spark: [`weekday(${SUNDAY}) + 1`, `dayofweek(${SUNDAY}) - 1`],
      trino: [`day_of_week(${SUNDAY}) % 7 + 1`, `day_of_week(${SUNDAY}) % 7`],
      duckdb: [`isodow(${SUNDAY})`, `dayofweek(${SUNDAY}) + 1`],
    },
    advice: "Spark's dayofweek starts on Sunday and Trino's day_of_week on Monday; use `weekday(d) + 1`.",
    spots: [
      { calls: ['dayofweek', 'day_of_week', 'dow'] },
      { calls: ['extract'], args: { 0: /^(dow|dayofweek|day_of_week) from / } },
    ],
    causes: ['constant_offset'],
  },
  {
    id: 'date_trunc_type',
    group: 'dates',
    title: 'The start of the month of a date',
    sql: everywhere(`date_trunc('month', ${SUNDAY})`),
    rewrites: {
      spark: [`trunc(${SUNDAY}, 'month')`],
      trino: [`CAST(date_trunc('month', ${SUNDAY}) AS TIMESTAMP(0))`],
      duckdb: [`CAST(date_trunc('month', ${SUNDAY}) AS DATE)`],
    },
    advice: "Spark's date_trunc turns a DATE into a TIMESTAMP; use `trunc(d, 'month')`.",
    spots: [{ calls: ['date_trunc'] }],
    causes: [],
  },
  {
    id: 'time_zone',
    group: 'dates',
    title: 'The hour of 14:32 at +02:00',
    sql: { ...everywhere(`hour(TIMESTAMP ${ZONED})`), duckdb: `hour(TIMESTAMPTZ ${ZONED})` },
    rewrites: {
      spark: [`hour(from_utc_timestamp(TIMESTAMP ${ZONED}, 'Europe/Athens'))`],
      trino: [`hour(TIMESTAMP ${ZONED} AT TIME ZONE 'UTC')`],
      duckdb: [`hour(TIMESTAMPTZ ${ZONED} AT TIME ZONE 'Europe/Athens')`],
    },
    advice: "Trino keeps a timestamp's own zone and Spark shows the session's; use `from_utc_timestamp(ts, zone)`.",
    spots: [
      { calls: ['at_timezone', 'with_timezone', 'from_iso8601_timestamp', 'from_utc_timestamp', 'to_utc_timestamp'] },
      { code: /\bat\s+time\s+zone\b/g },
    ],
    causes: ['time_shift'],
  },
  {
    id: 'unix_time',
    group: 'dates',
    title: 'Seconds since 1970, with a fraction',
    sql: { trino: `to_unixtime(${FRACTION})`, spark: `unix_timestamp(${FRACTION})`, duckdb: `epoch(${FRACTION})` },
    rewrites: {
      spark: [`unix_micros(${FRACTION}) / 1e6`],
      trino: [`floor(to_unixtime(${FRACTION}))`],
      duckdb: [`floor(epoch(${FRACTION}))`],
    },
    advice: "Spark's unix_timestamp drops the fraction of a second; use `unix_micros(ts) / 1e6`.",
    spots: [{ calls: ['to_unixtime', 'unix_timestamp', 'to_unix_timestamp'] }],
    causes: ['truncated'],
  },
  {
    id: 'timestamp_precision',
    group: 'dates',
    title: 'Microseconds cast to TIMESTAMP',
    sql: everywhere(`CAST(${MICROS} AS TIMESTAMP)`),
    rewrites: {
      spark: [`date_trunc('millisecond', CAST(${MICROS} AS TIMESTAMP) + INTERVAL 500 MICROSECOND)`],
      trino: [`CAST(${MICROS} AS TIMESTAMP(6))`],
      duckdb: [`date_trunc('millisecond', CAST(${MICROS} AS TIMESTAMP) + INTERVAL 500 MICROSECOND)`],
    },
    advice:
      "Trino's TIMESTAMP rounds to milliseconds and Spark's keeps microseconds; use `date_trunc('millisecond', ts + INTERVAL 500 MICROSECOND)`.",
    spots: [castTo(/timestamp/)],
    causes: [],
  },
  {
    id: 'date_format',
    group: 'dates',
    title: 'The month, by the pattern %m',
    sql: { ...everywhere(`date_format(${TS}, '%m')`), duckdb: `strftime(${TS}, '%m')` },
    rewrites: {
      spark: [`date_format(${TS}, 'MM')`],
      trino: [`format_datetime(${TS}, '%m')`],
      duckdb: [`strftime(${TS}, '%%%-M')`],
    },
    advice: "Spark's date_format takes Java patterns, in which m is the minute; use `date_format(ts, 'MM')`.",
    spots: [{ calls: ['date_format', 'date_parse'], args: { 1: /^'.*%/ } }],
    causes: [],
  },
];

// A table with a marker in every key, slice and value, and a fault for every cause, to search masked output for.
import { expect } from 'vitest';
import type { Comparison } from '../../src/comparison/comparison.ts';
import type { Listener } from '../../src/model/events.ts';
import type { TableSpec } from '../../src/model/spec.ts';

/** Each is too long to turn up by chance in a count, a time or a query id. */
export const MARKERS = {
  'text key': /zqkey/i,
  'integer key': /8675309/,
  slice: /zqoffice/i,
  date: /2087-\d\d/,
  timestamp: /2091-\d\d/,
  integer: /4242424/,
  decimal: /555777\d\.\d/,
  double: /\d{4}\.\d\d265358/,
  text: /zqnote/i,
  binary: /7a71626c6f62|zqblob/i,
  list: /zqitem/,
  map: /zqentry/,
  struct: /zqfield/,
  'only value': /6420861/,
  offset: /7351973/,
  factor: /1\.379137/,
  shift: /9876543 seconds/,
  default: /zqdefault/,
};

/** The names of the markers that occur in anything, also with their digits grouped. */
export function markersIn(...found: unknown[]) {
  const text = found.map((each) => (typeof each === 'string' ? each : JSON.stringify(each))).join('\n');
  const plain = text.replace(/(?<=\d),(?=\d{3})/g, '');
  return Object.keys(MARKERS).filter((name) => MARKERS[name].test(plain));
}

export const CAUSES =
  `after_last_load became_constant became_null constant_factor constant_offset join_fan_out letter_case null_to_default
  rounded same_rows sign_flip snapshot_hard_deletes time_shift truncated truncated_to_day whitespace`.split(/\s+/);

/** A third of the rows, all in one office, are wrong on the new side. It also has later rows, and repeats. */
export function markedRows(side: 'old' | 'new') {
  const either = (right: string, wrong: string) =>
    side === 'old' ? right : `CASE WHEN i % 3 = 0 AND i < 300 THEN ${wrong} ELSE ${right} END`;
  const rows = side === 'old' ? 'range(300)' : '(FROM range(330) UNION ALL FROM range(1, 14, 3))';
  return `SELECT 'zqkey\\' || i AS code, 8675309000 + i AS id, 'zqoffice\\' || i % 3 AS office,
    DATE '2087-01-01' + (i // 10)::INT AS day, NULL::DATE AS dbt_valid_to,
    ${either('0', '7351973')} AS bonus,
    CASE WHEN i = 7 THEN ${side === 'old' ? 0 : 6420861} ELSE 0 END AS lone,
    ${either('n', '-n')} AS signed,
    (${either('money', 'money * 1.379137')})::DECIMAL(18, 2) AS price,
    ${either('fraction', 'round(fraction, 1)')} AS rate,
    ${either('fraction', 'floor(fraction)')} AS whole,
    ${either('NULL::VARCHAR', "'zqdefault'")} AS filled,
    ${either('note', 'NULL')} AS emptied,
    ${either('note', 'upper(note)')} AS shouted,
    ${either('note', "note || ' '")} AS padded,
    ${either('note', 'note[:6]')} AS cut,
    ${either('moment', "date_trunc('day', moment)")} AS midnight,
    ${either('moment', 'moment + to_seconds(9876543)')} AS shifted,
    ('zqblob' || ${either('i', '-1')})::BLOB AS bytes,
    ['zqitem' || ${either('i', '-1')}] AS items,
    MAP {'zqentry': ${either('i', '-1')}} AS entries,
    {'a': 'zqfield' || ${either('i', '-1')}} AS fields
  FROM (SELECT i, 4242424000 + i AS n, (5557770 + i / 7)::DECIMAL(18, 2) AS money, (3141.59265358 + i * 1.01)::DOUBLE AS fraction,
    'zqnote' || i AS note, TIMESTAMP '2091-03-04 05:06:07' + to_minutes(i % 7) AS moment FROM ${rows} r(i))`;
}

export const MARKED = { key: { columns: ['code', 'id'], source: 'pinned' }, dateColumn: 'day' } as const;

const never = new AbortController().signal;

/** Everything that a comparison of the marked table returns and emits, with every drill-down and a narrowed rerun. */
export async function everythingFrom(compare: (spec: Partial<TableSpec>, listener: Listener) => Comparison) {
  const events: Parameters<Listener>[0][] = [];
  const comparison = compare(MARKED, (event) => events.push(event));
  const result = await comparison.run(never);
  expect([result.status, result.error]).toEqual(['FAIL', undefined]);
  const causes = [result, ...result.columns].flatMap((each) => each.causes.map(({ kind }) => kind));
  expect([...new Set(causes)].sort()).toEqual(CAUSES);

  const rows = await comparison.rows({ column: 'price' }, never);
  const where = await comparison.breakdown({ column: 'bonus' }, never);
  const found = await comparison.lookUp(['zqkey\\3', '8675309003'], never);
  expect([rows.total, found.copies]).toEqual([100, { old: 1, new: 1 }]);
  const [office] = where.byCategory.find(({ column }) => column === 'office')?.bars ?? [];
  const slices = [office, where.overTime?.bars[1]].map((bar) => comparison.narrowing(bar.slice));
  const ignore = result.columns.slice(6).map(({ name }) => name);
  const narrowed = await compare({ ...MARKED, slices, ignore }, (event) => events.push(event)).run(never);
  expect(narrowed.rows).toEqual({ old: 3, new: 3 });
  const answers = [
    result,
    rows,
    where,
    found,
    narrowed,
    await comparison.wholeRow(rows.rows[0].handle, never),
    await comparison.lookUp(['zqkey', '86753090'], never),
    await comparison.rows({ keys: 'only_new' }, never),
    await comparison.checkKey(['id'], never),
  ];
  return {
    answers,
    progress: events.filter(({ type }) => type === 'progress'),
    log: events.filter(({ type }) => type === 'query'),
  };
}

/** The search finds every marker without `mask`, and none with it. */
export async function expectMaskToHideAll(compare: (spec: Partial<TableSpec>, listener: Listener) => Comparison) {
  const open = await everythingFrom(compare);
  expect(markersIn(open.answers)).toEqual(Object.keys(MARKERS));
  expect(markersIn(open.log)).toEqual(expect.arrayContaining(['text key', 'integer key', 'slice', 'date']));
  const masked = await everythingFrom((spec, listener) => compare({ ...spec, mask: true }, listener));
  expect(markersIn(masked)).toEqual([]);
  expect(JSON.stringify(masked.log)).not.toContain('SELECT');
}

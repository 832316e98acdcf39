// Every differing row is accounted for: each cause with its slices, links between columns, and what is left.
import { describe, expect, test } from 'vitest';
import { rankedDifferences } from '../../src/model/ranking.ts';
import type { ColumnResult } from '../../src/model/result.ts';
import { faultyColumns } from '../../src/model/verdicts.ts';
import { tableHeadline } from '../../src/present/display/headline.ts';
import { slicesOf } from '../../src/present/display/slices.ts';
import { maskedSavedResult } from '../../src/present/saved/masked.ts';
import { renderReport } from '../../src/reports/render.ts';
import { columnOf, compareSelects, localComparison, never, noise, pinned } from '../support/compare.ts';
import { runSql } from '../support/duck.ts';
import { reportOf } from '../support/results.ts';

const pick = (salt: string, ...values: string[]) =>
  `['${values.join("', '")}'][1 + floor(${noise(salt)} * ${values.length})::INT]`;
const money = (salt: string, most: number) => `(1 + ${noise(salt)} * ${most})::DECIMAL(18, 2)`;

const TRIPS = `SELECT i AS id, DATE '2026-01-01' + floor(${noise('day')} * 365)::INT AS day,
  ${pick('currency', 'GBP', 'EUR', 'USD')} AS currency, ${pick('channel', 'agent', 'web', 'app', 'desk')} AS channel,
  ${pick('cabin', 'business', 'economy')} AS cabin, ${noise('corporate')} < 0.2 AS corporate,
  floor(${noise('delay')} * ${noise('more')} * 900)::INT AS delay, floor(${noise('qty')} * 500)::INT - 40 AS qty,
  CASE WHEN ${noise('coupon')} < 0.85 THEN md5(i::VARCHAR) END AS coupon, ${money('basket', 1300)} AS basket,
  ${money('fare', 900)} AS fare, ${money('tip', 40)} AS tip, ${pick('rate', '0.05', '0.1', '0.2')}::DECIMAL(5, 3) AS tax_rate
  FROM range(9000) r(i)`;

const IN_MARCH = "channel = 'agent' AND month(day) = 3";
const only = (where: string, then: string, value = 'fare') => `(CASE WHEN ${where} THEN ${then} ELSE ${value} END)`;
const replacing = (...columns: string[]) => `SELECT * REPLACE (${columns.join(', ')}) FROM (${TRIPS})`;
const withFare = (fare: string) => replacing(`${fare} AS fare`);
const TIMES_100 = only("currency = 'GBP'", 'fare * 100');
const TWO_FAULTS = withFare(`${TIMES_100} + ${only(IN_MARCH, '5', '0')}`);

const compare = (next: string, options = {}) => compareSelects(TRIPS, next, { ...pinned('id'), ...options });
const fareOf = async (next: string) => columnOf(await compare(next), 'fare');
const story = ({ causes }: ColumnResult) =>
  causes.map(({ brief, segments }) => [brief, ...segments.map(({ text }) => text)]);
const countOf = async (where: string) => Number((await runSql(`SELECT count(*) FROM (${TRIPS}) WHERE ${where}`))[0][0]);

describe('two faults in one column', () => {
  const STORY = [
    ['×100', 'all in currency = GBP'],
    ['+5', 'all in channel = agent and day from 2026-03-01 to 2026-03-31'],
  ];

  test('each has its slice, and a row that both hit counts for both', async () => {
    const result = await compare(TWO_FAULTS);
    const fare = columnOf(result, 'fare');
    expect([story(fare), fare.unexplained]).toEqual([STORY, 0]);
    expect(fare.causes[1].share).toBeLessThan(0.08);
    expect(fare.causes[0].share + fare.causes[1].share).toBeGreaterThan(1.01);
    expect(fare.segments).toMatchObject([
      { column: 'currency', value: 'GBP', conditions: [{ column: 'currency', value: 'GBP' }] },
      {
        column: 'channel',
        value: 'agent',
        conditions: [{ value: 'agent' }, { column: 'day', from: '2026-03-01', before: '2026-04-01' }],
      },
    ]);
    expect(tableHeadline(result)).toMatch(/^fare mostly ×100 where currency = GBP, also \+5 · /);
  });

  test.each([
    [
      'two offsets',
      `fare + ${only("channel = 'agent'", '5', only("channel = 'web'", '-3', '0'))}`,
      ['+5 all in channel = agent', '-3 all in channel = web'],
    ],
    [
      'a third that is their sum',
      `fare + CASE channel WHEN 'agent' THEN 5 WHEN 'web' THEN 10 WHEN 'app' THEN 15 ELSE 0 END`,
      ['+10 all in channel = web', '+15 all in channel = app', '+5 all in channel = agent'],
    ],
    [
      'a sign and a factor',
      `${TIMES_100} * ${only("cabin = 'business'", '-1', '1')}`,
      ['sign flipped all in cabin = business', '×100 all in currency = GBP'],
    ],
    ['one inside the other', `fare * 100 + ${only('corporate', '5', '0')}`, ['+5 all in corporate = true', '×100']],
    [
      'one that wipes out the other',
      only("cabin = 'business'", 'NULL', TIMES_100),
      ['became NULL all in cabin = business', '×100 all in currency = GBP'],
    ],
  ])('%s', async (_, sql, told) => {
    const fare = await fareOf(withFare(sql));
    expect([
      story(fare)
        .map((each) => each.join(' '))
        .sort(),
      fare.unexplained,
    ]).toEqual([told, 0]);
  });

  test('a small fault is found among random differences, which stay unexplained', async () => {
    const fare = await fareOf(
      withFare(only(IN_MARCH, 'fare + 5', only('hash(id) % 10 < 3', '(hash(id, 1) % 90000) / 100'))),
    );
    expect(story(fare)).toEqual([STORY[1]]);
    expect(fare.unexplained).toBeCloseTo(1 - (await countOf(IN_MARCH)) / fare.differing_rows, 1);
  });

  test.each(['md', 'html', 'junit'] as const)(
    'the %s report gives each its slice, and then the rest',
    async (format) => {
      const result = await compare(
        `SELECT * REPLACE (${only('id % 97 = 0', 'hash(id) % 900')} AS fare) FROM (${TWO_FAULTS})`,
      );
      expect(await renderReport(reportOf(result), format)).toMatch(
        /times 100\..*all in currency = GBP.*plus 5\..*all in channel = agent and day.*Unexplained.*\d% of differing values have no known cause/s,
      );
    },
  );

  test('mask hides every value of them, in a saved result too', async () => {
    const next = withFare(`${TIMES_100} + ${only("channel = 'agent' AND basket >= 1234", '7.77', '0')}`);
    const open = await compare(next);
    const SECRETS = /GBP|agent|\b123\d\b|7\.77|×100/;
    expect(story(columnOf(open, 'fare'))[1].join()).toMatch(/7\.77.*agent and basket >= 123/);
    for (const result of [await compare(next, { mask: true }), maskedSavedResult(open)]) {
      const fare = columnOf(result, 'fare');
      expect(JSON.stringify(fare)).not.toMatch(SECRETS);
      expect(story(fare)[1]).toEqual([
        'off by a fixed amount',
        'concentrated in one value of channel and one range of basket',
      ]);
    }
  });
});

describe.each([
  ["cabin = 'business' AND corporate", 'all in cabin = business and corporate = true'],
  ['delay = 15', 'all in delay = 15'],
  ['basket >= 1000', 'all where basket >= 1000'],
  ['delay > 100 AND delay <= 200', 'all where delay > 100 and <= 200'],
  ['qty < 0', 'all where qty < 0'],
  ['coupon IS NULL', 'all in coupon = NULL'],
  ['coupon IS NOT NULL AND corporate', 'all in corporate = true and coupon is not NULL'],
  [IN_MARCH, 'all in channel = agent and day from 2026-03-01 to 2026-03-31'],
])('a fault where %s', (where, text) => {
  const next = withFare(only(where, 'fare + 5'));

  test.each([false, true])('has one slice, which is counted and narrowed to (mask: %s)', async (mask) => {
    const comparison = await localComparison(TRIPS, next, { ...pinned('id'), mask });
    const { segments } = columnOf(await comparison.run(never), 'fare');
    expect(segments).toMatchObject([{ share: 1, text: mask ? expect.stringMatching(/^concentrated in \D+$/) : text }]);
    const rows = await countOf(where);
    const { leading } = slicesOf(await comparison.breakdown({ column: 'fare' }, never));
    expect(leading).toMatchObject([{ bar: { rows, differing: rows } }]);
    const narrowed = await compare(next, { slices: leading[0].slices.map(comparison.narrowing) });
    expect([narrowed.rows.old, columnOf(narrowed, 'fare').differing_rows]).toEqual([rows, rows]);
  });
});

test('two values that are far apart are not taken for a range', async () => {
  const { segments } = await fareOf(withFare(only('delay IN (15, 60)', 'fare + 5')));
  expect(segments.map(({ value }) => value).sort()).toEqual(['15', '60']);
});

test('the last of 157 columns gives the slice, with no more statements than a table of a few', async () => {
  const columns = Array.from(
    { length: 143 },
    (_, at) =>
      `CASE WHEN hash(id, ${at}) % 9 > 0 THEN ${at % 2 ? `md5(id || '${at}')` : `hash(${at}, id) % 5000`} END AS c${at}`,
  );
  const old = `SELECT *, ${columns.join(', ')}, CASE WHEN id % 11 > 0 THEN [id] END AS tags FROM (${TRIPS}) WHERE id < 2000`;
  const sent: string[] = [];
  const listener = (event) => event.type === 'query' && event.query.state === 'done' && sent.push(event.query.purpose);
  const next = `SELECT * REPLACE (${only('tags IS NULL', 'fare + 5')} AS fare) FROM (${old})`;
  const result = await compareSelects(old, next, { ...pinned('id'), listener });
  expect([result.columns.length, story(columnOf(result, 'fare'))]).toEqual([157, [['+5', 'all in tags = NULL']]]);
  expect(sent.filter((purpose) => purpose === 'fetch rows')).toHaveLength(1);
});

test('a column is no slice of itself, nor of one that differs in the same rows', async () => {
  const next = replacing(
    `${only("channel = 'agent'", "'AGENT'", 'channel')} AS channel`,
    `${only("channel = 'agent'", 'fare + 5')} AS fare`,
  );
  const comparison = await localComparison(TRIPS, next, pinned('id'));
  const result = await comparison.run(never);
  for (const column of ['channel', 'fare']) {
    const { byCategory, segments } = await comparison.breakdown({ column }, never);
    expect([columnOf(result, column).segments, segments]).toEqual([[], []]);
    expect(byCategory.map((chart) => chart.column)).toEqual(['currency', 'cabin', 'corporate']);
  }
});

test('a column that differs in every row still gives a slice', async () => {
  const fare = await fareOf(replacing('lower(currency) AS currency', `${TIMES_100} AS fare`));
  expect(story(fare)).toEqual([['×100', 'all in currency = GBP']]);
});

describe('links between columns', () => {
  const derived = (
    from: string,
  ) => `SELECT fare + round(fare * tax_rate, 2) + tip AS total, round(fare * tax_rate, 2) AS tax,
    delay > 60 AS late, currency = 'USD' AS overseas, * FROM (${from})`;
  const changed = (...changes: [string, string][]) =>
    replacing(...changes.map(([name, then]) => `${only("channel = 'agent'", then, name)} AS ${name}`));
  const linked = (...changes: [string, string][]) =>
    compareSelects(derived(TRIPS), derived(changed(...changes)), pinned('id'));
  const links = ({ columns }) =>
    Object.fromEntries(
      columns.flatMap(({ name, causes }) => causes.filter(({ column }) => column).map(({ brief }) => [name, brief])),
    );

  test('the input leads, though its followers come first and are further off', async () => {
    const result = await linked(['tax_rate', 'tax_rate + 0.02'], ['basket', 'basket + 1']);
    expect(faultyColumns(result).map(({ name }) => name)).toEqual(['tax_rate', 'tax', 'total', 'basket']);
    expect(rankedDifferences([result]).map(({ column, follows }) => [column, follows])).toEqual([
      ['tax_rate', undefined],
      ['tax', 'tax_rate'],
      ['total', 'tax_rate'],
      ['basket', undefined],
    ]);
    expect(tableHeadline(result)).toMatch(/^tax_rate \+0.02 where channel = agent/);
    expect(columnOf(result, 'total')).toMatchObject({
      causes: [{ kind: 'follows', column: 'tax_rate', share: 1 }],
      unexplained: 0,
    });
  });

  test.each([
    ['a rate that is one constant now', [['tax_rate', '0.25']], { tax: 'follows tax_rate', total: 'follows tax_rate' }],
    ['an amount times 100', [['fare', 'fare * 100']], { tax: 'follows fare', total: 'follows fare' }],
    ['a part of a sum', [['tip', 'tip + 5']], { total: 'follows tip' }],
    ['a random part of a sum', [['tip', `(hash(id) % 4000) / 100`]], { total: 'follows tip' }],
    ['a flag', [['delay', 'delay + 30']], { late: 'follows delay' }],
    ['a lookup', [['currency', "'USD'"]], { overseas: 'follows currency' }],
    [
      'a swap',
      [
        ['basket', 'qty'],
        ['qty', 'basket'],
      ],
      { basket: 'swapped with qty', qty: 'swapped with basket' },
    ],
    [
      'one factor in two columns',
      [
        ['basket', 'basket * 100'],
        ['qty', 'qty * 100'],
      ],
      {},
    ],
    [
      'one offset in two columns',
      [
        ['basket', 'basket + 5'],
        ['qty', 'qty + 5'],
      ],
      {},
    ],
    [
      'two codes in the same rows',
      [
        ['cabin', "'economy'"],
        ['corporate', 'NOT corporate'],
      ],
      {},
    ],
  ] as [string, [string, string][], object][])('%s', async (_, changes, expected) => {
    expect(links(await linked(...changes))).toEqual(expected);
  });

  test('two copies of a value that are each wrong in rows of their own do not follow each other', async () => {
    const copies = (a: string, b: string) => `SELECT id, channel, cabin, ${a} AS a, ${b} AS b FROM (${TRIPS})`;
    const next = copies(only("channel = 'agent'", 'fare + 5'), only("cabin = 'business'", 'fare + 5'));
    expect(links(await compareSelects(copies('fare', 'fare'), next, pinned('id')))).toEqual({});
  });

  test('a column follows each of two wrong inputs, in its slice', async () => {
    const next = replacing(
      `${only('qty < 0', 'fare * 2')} AS fare`,
      `${only('delay >= 600', 'tax_rate + 0.02', 'tax_rate')} AS tax_rate`,
    );
    const result = await compareSelects(derived(TRIPS), derived(next), pinned('id'));
    for (const name of ['tax', 'total']) {
      expect([story(columnOf(result, name)), columnOf(result, name).unexplained]).toEqual([
        [
          ['follows fare', 'all where qty < 0'],
          ['follows tax_rate', 'all where delay >= 600'],
        ],
        0,
      ]);
    }
  });

  test('a follower keeps a fault of its own, and still comes after its input', async () => {
    const next = `SELECT * REPLACE (${only('qty < 0', 'total * 100', 'total')} AS total) FROM (${derived(changed(['tip', 'tip + 5']))})`;
    const result = await compareSelects(derived(TRIPS), next, pinned('id'));
    expect(story(columnOf(result, 'total'))).toEqual([
      ['follows tip', 'all in channel = agent'],
      ['×100', 'all where qty < 0'],
    ]);
    expect(faultyColumns(result).map(({ name }) => name)).toEqual(['tip', 'total']);
  });
});

import { describe, expect, test } from 'vitest';
import { allCauses, plainCauses } from '../../src/engine/explain/causes/column-causes.ts';
import { cornerOf } from '../../src/engine/explain/causes/corner.ts';
import { wordCause } from '../../src/present/words/causes.ts';
import { type Random, randomFrom } from '../support/property/random.ts';

type Make = (random: Random) => [unknown, unknown];

/** From the values alone: no rows have a slice to themselves. */
function causesIn(kind, pairs, context = {}) {
  const column = { name: 'v', rule: { kind }, differing: 1, sameEnds: false, ...context };
  return allCauses(column, pairs, plainCauses(column, pairs), () => false).map(({ kind, fit, rows }) =>
    wordCause({ kind, share: rows.length / pairs.length, ...fit.match, corner: cornerOf(fit.match, rows, column) }),
  );
}

function causesOf(kind, make: Make, count = 300, seed = 1) {
  const random = randomFrom(seed);
  const pairs = Array.from({ length: count }, () =>
    make(random).map((value) => (value === null ? null : String(value))),
  )
    .filter(
      ([old, next]) =>
        old !== next && (String(old).length > 16 || Number(old ?? Number.NaN) !== Number(next ?? Number.NaN)),
    )
    .map(([old, next]) => ({ old, new: next }));
  return causesIn(kind, pairs);
}

const from =
  (draw, change): Make =>
  (random) => {
    const value = draw(random);
    return [value, change(value, random)];
  };
const amount = (random: Random) => 1000 * (random.next() - 0.2);
const money = (random: Random) => amount(random).toFixed(2);
const whole = (random: Random) => random.below(500);
const word = (random: Random) => `Name ${random.below(1e9).toString(36)} Ltd`;
const time = (millis: number) =>
  new Date(millis)
    .toISOString()
    .replace('T', ' ')
    .replace(/(\.000)?Z/, '');
const moment = (random: Random) => time(1.7e12 + random.below(3e10));
const shifted = (by) => from(moment, (value, random) => time(Date.parse(`${value}Z`) + by(random)));
const HOUR = 3_600_000;

test.each([
  ['constant_factor', 'number', 'times 1.05', from(amount, (value) => (value * 1.05).toFixed(6))],
  ['constant_factor', 'number', 'times 1.19', from(money, (value) => (value * 1.19).toFixed(2))],
  ['constant_factor', 'number', 'times 0.01', from(whole, (value) => value / 100)],
  ['constant_factor', 'number', 'times 2', from(whole, (value) => value * 2)],
  ['constant_offset', 'number', 'plus 1', from(whole, (value) => value + 1)],
  ['constant_offset', 'number', 'minus 0.01', from(money, (value) => (value - 0.01).toFixed(2))],
  ['constant_offset', 'number', 'plus 12.5', from(amount, (value) => (value + 12.5).toFixed(6))],
  [
    'constant_offset',
    'number',
    'plus 1',
    from(
      (random) => 12345678901234567n + BigInt(whole(random)),
      (value) => value + 1n,
    ),
  ],
  ['sign_flip', 'number', 'sign flipped', from(amount, (value) => (-value).toFixed(6))],
  ['rounded', 'number', 'rounded to 2 decimal places', from(amount, (value) => value.toFixed(2))],
  ['rounded', 'number', 'rounded to a whole number', from(money, Math.round)],
  ['truncated', 'number', 'cut to a whole number', from(amount, Math.trunc)],
  ['truncated', 'number', 'cut to 3 decimal places', from(amount, (value) => Math.trunc(value * 1000) / 1000)],
  ['truncated', 'number', 'cut down to a whole number', from(amount, Math.floor)],
  ['truncated', 'text', 'cut to 8 characters', from(word, (value) => value.slice(0, 8))],
  ['truncated', 'time', 'cut to the second', from(moment, (value) => value.slice(0, 19))],
  ['truncated_to_day', 'time', 'cut to midnight', from(moment, (value) => `${value.slice(0, 10)} 00:00:00`)],
  ['truncated_to_day', 'time', 'cut to midnight', from(moment, (value) => value.slice(0, 10))],
  ['time_shift', 'time', '5 hours earlier', shifted(() => -5 * HOUR)],
  ['time_shift', 'time', '330 minutes later', shifted(() => 5.5 * HOUR)],
  ['time_shift', 'time', '1 hour or 2 hours later', shifted((random) => random.pick([HOUR, 2 * HOUR]))],
  ['null_to_default', 'number', 'are now 0', () => [null, 0]],
  ['null_to_default', 'text', 'are now empty', () => [null, '']],
  ['became_constant', 'number', 'are now 0.25', (random) => [random.pick([0.1, 0.2]), 0.25]],
  ['constant_offset', 'number', 'plus 0.01', () => [0.2, 0.21]],
  [
    'constant_factor',
    'number',
    'times 2',
    from(
      (random) => random.pick([0.05, 0.1, 0.2]),
      (value) => value * 2,
    ),
  ],
  ['became_null', 'text', 'now NULL', from(word, () => null)],
  ['letter_case', 'text', 'letter case', from(word, (value) => value.toUpperCase())],
  ['whitespace', 'text', 'white space', from(word, (value, random) => random.pick([`${value}  `, `\t${value}`]))],
] as [string, string, string, Make][])('%s in a %s column: %s', (kind, column, evidence, make) => {
  for (const count of [30, 600]) {
    expect(causesOf(column, make, count)).toMatchObject([
      { kind, share: 1, evidence: expect.stringContaining(evidence) },
    ]);
  }
});

test('two causes share a column, and noise beside one does not hide it', () => {
  const mixed = from(amount, (value, random) => (random.chance(0.6) ? value * 100 : null));
  expect(causesOf('number', mixed).map(({ kind }) => kind)).toEqual(['constant_factor', 'became_null']);
  const [cause, ...others] = causesOf(
    'number',
    from(amount, (value, random) => value * (random.chance(0.5) ? 1.1 : random.next())),
  );
  expect([cause?.kind, Math.round(10 * (cause?.share ?? 0)), others]).toEqual(['constant_factor', 5, []]);
});

describe('random differences get no cause', () => {
  test.each([
    ['other amounts', 'number', (random) => [amount(random), amount(random)]],
    ['other prices', 'number', (random) => [money(random), money(random)]],
    [
      'a few percent either way',
      'number',
      from(money, (value, random) => (value * (0.9 + 0.2 * random.next())).toFixed(2)),
    ],
    [
      'a few cents either way',
      'number',
      from(money, (value, random) => (Number(value) + (random.below(21) - 10) / 100).toFixed(2)),
    ],
    ['small steps', 'number', from(whole, (value, random) => value + random.below(11) - 5)],
    ['other small counts', 'number', (random) => [random.below(21) - 10, random.below(21) - 10]],
    ['amounts that are mostly 0, in other rows', 'number', (random) => random.shuffled([0, money(random)])],
    ['other words', 'text', (random) => [word(random), word(random)]],
    ['other times', 'time', (random) => [moment(random), moment(random)]],
    ['a few days either way', 'time', shifted((random) => 24 * HOUR * (random.below(21) - 10))],
  ] as [string, string, Make][])('%s', (_, kind, make) => {
    const invented = [8, 40, 500].flatMap((count) =>
      [1, 2, 3, 4, 5, 6].flatMap((seed) => causesOf(kind, make, count, seed)),
    );
    expect(invented).toEqual([]);
  });
});

test.each([
  ['days_open', 1, true],
  ['days_open', 10, false],
  ['distance', 1, false],
])('an offset in %s of %d is blamed on datediff: %s', (column, offset, blamed) => {
  const pairs = [3, 40, 500].map((value) => ({ old: String(value), new: String(value + offset) }));
  const [cause] = causesIn('number', pairs, { name: column });
  expect([cause?.kind, cause?.advice.includes('datediff')]).toEqual(['constant_offset', blamed]);
});

const MD5 = '900150983cd24fb0d6963f7d28e17f72';
const week = (change: (day: number) => number) => [1, 2, 3, 4, 5, 6, 7].map((day) => [day, change(day)]);
const each = (values: unknown[], change) => values.map((value) => [value, change(value)]);
const later = (hours: number) => [1e11, 2e11, 3e11].map((start) => [time(start), time(start + hours * HOUR)]);

test.each([
  [
    'Monday first to Sunday first, under any name',
    'number',
    week((day) => (day % 7) + 1),
    { ends: { old: [1, 7], new: [1, 7] } },
    'day_of_week',
  ],
  [
    'working days alone, by their name',
    'number',
    week((day) => day + 1).slice(0, 5),
    { name: 'day_of_week' },
    'day_of_week',
  ],
  ['Sunday from 7 to 0', 'number', Array(9).fill([7, 0]), { ends: { old: [1, 7], new: [0, 6] } }, 'day_of_week'],
  ['a rating that starts at 0', 'number', week((day) => day - 1), { ends: { old: [1, 7], new: [0, 6] } }, undefined],
  ['one less in half of the rows', 'number', each([3, 40, 500], (n) => n - 1), { differing: 0.5 }, 'half_to_integer'],
  ['one less in every row', 'number', each([3, 40, 500], (n) => n - 1), {}, undefined],
  [
    'a remainder that is now kept',
    'number',
    [
      [3, 3.5],
      [7, 7.75],
      [1, 1.9],
    ],
    {},
    'integer_division',
  ],
  [
    'cents that are cut',
    'number',
    [
      [3.519, 3.51],
      [7.758, 7.75],
      [1.997, 1.99],
    ],
    {},
    undefined,
  ],
  ['a number that is lost', 'number', [[3, null]], {}, undefined],
  ['an infinity that is lost', 'number', [[Infinity, null]], {}, 'division_by_zero'],
  ['a NULL that is now 0', 'number', [[null, 0]], {}, undefined],
  ['a name in capitals', 'text', [['Lyon', 'LYON']], {}, undefined],
  ['a hash in lower case', 'text', [[MD5.toUpperCase(), MD5]], {}, 'hash_case'],
  ['padding', 'text', [['a', 'a  ']], {}, undefined],
  ['a tab that is kept', 'text', [['a', 'a\t']], {}, 'trim_tab'],
  ['two hours', 'time', later(2), {}, 'time_zone'],
  ['two days', 'time', later(48), {}, undefined],
] as [string, string, unknown[][], object, string][])('the corner of %s', (_, kind, values, context, corner) => {
  const pairs = values.map(([old, next]) => ({
    old: old === null ? null : String(old),
    new: next === null ? null : String(next),
  }));
  expect(causesIn(kind, pairs, context).map((cause) => [cause.share, cause.corner])).toEqual([[1, corner]]);
});

test('an infinity that became a number has no cause', () => {
  const pairs = ['1', '2', '7'].map((value) => ({ old: 'Infinity', new: value }));
  expect(causesIn('number', pairs)).toEqual([]);
});

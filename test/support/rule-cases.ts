// Each rule forgives its kind of difference, and still finds the row that is wrong in another way.
import { expect } from 'vitest';
import { type Case, columnOf, differingOf, noise, pinned, verdictsOf } from './compare.ts';

const AT = `(TIMESTAMP '2026-01-01' + to_seconds(i * 61))::TIMESTAMP_MS`;
const AMOUNT = `(10 + 990 * ${noise(1)})`;

/** Each column's old value, its new one, and its new one in the row that is wrong. */
const COLUMNS = {
  padded: [`'a b' || i`, `' ' || chr(9) || 'a b' || i || chr(160) || chr(10)`, `'ab' || i`],
  shouted: [
    `['straße', 'İzmir', 'οδός', 'é'][1 + i % 4] || i`,
    `['STRASSE', 'izmir', 'ΟΔΌΣ', 'É'][1 + i % 4] || i`,
    `'x'`,
  ],
  composed: [`'caf' || chr(233) || i`, `'cafe' || chr(769) || i`, `'cafe' || i`],
  blank: [`CASE WHEN i % 2 = 1 THEN '' ELSE 'x' END`, `CASE WHEN i % 2 = 0 THEN 'x' END`, `' '`],
  no_items: [`CASE WHEN i % 2 = 0 THEN [1] END`, `CASE WHEN i % 2 = 0 THEN [1] ELSE [] END`, '[NULL]'],
  tags: [`['b', NULL, 'a' || i, 'b']`, `['a' || i, 'b', 'b', NULL]`, `['a' || i, 'a' || i, 'b', NULL]`],
  weights: [`[i / 7, i / 3 + 1]`, `[i / 3 + 1 + 1e-9, i / 7]`, `[i / 3 + 1.01, i / 7]`],
  amount: [AMOUNT, `${AMOUNT}::DECIMAL(18,2)`, `(${AMOUNT} + 0.011)::DECIMAL(18,2)`],
  units: ['9007199254740993 + i', '9007199254740993 + i + i % 3 - 1', '9007199254740993 + i + 2'],
  seen_at: [
    AT,
    `(${AT} + to_milliseconds(i % 5 * 1000 - 2000))::TIMESTAMP_MS`,
    `(${AT} + to_milliseconds(2001))::TIMESTAMP_MS`,
  ],
};

const RULES = {
  padded: { compare: ['trimmed'] },
  shouted: { compare: ['caseless'] },
  composed: { compare: ['unicode'] },
  blank: { compare: ['empty_is_null'] },
  no_items: { compare: ['empty_is_null'] },
  tags: { compare: ['unordered'] },
  weights: { compare: ['unordered'] },
  amount: { absTolerance: 0.005 },
  units: { absTolerance: 1 },
  seen_at: { absTolerance: '2s' },
} as const;

const select = (value: (values: string[]) => string) =>
  `SELECT i AS k, ${Object.entries(COLUMNS)
    .map(([name, values]) => `${value(values)} AS ${name}`)
    .join(', ')} FROM range(300) r(i)`;

export const RULE_SIDES = {
  old: select(([old]) => old),
  agreeing: select(([, next]) => next),
  faulty: select(([, next, wrong]) => `CASE WHEN i = 7 THEN ${wrong} ELSE ${next} END`),
  columns: RULES,
};

export const RULE_CASES: Case[] = [
  {
    name: 'each rule leaves the one row that is wrong',
    old: RULE_SIDES.old,
    new: RULE_SIDES.faulty,
    spec: { columns: RULES },
    check(result) {
      expect(differingOf(result)).toEqual(Object.fromEntries(Object.keys(RULES).map((name) => [name, 1])));
      for (const name of Object.keys(RULES)) expect(columnOf(result, name).examples).toMatchObject([{ key: ['7'] }]);
    },
  },
  {
    name: 'keys match when trimmed and caseless, and both sides stop at their common date',
    old: `SELECT 'key' || i AS code, DATE '2026-01-01' + (i // 10)::INT AS sold_on FROM range(100) r(i)`,
    new: `SELECT ' KEY' || i AS code, DATE '2026-01-01' + (i // 10)::INT AS sold_on FROM range(80) r(i) WHERE i <> 3`,
    spec: {
      ...pinned('code'),
      columnDefaults: { '*': { compare: ['trimmed', 'caseless'] } },
      dateColumn: 'sold_on',
      until: 'common',
    },
    check(result) {
      expect(result.key).toMatchObject({ matched: 79, only_old: 1, only_new: 0 });
      expect(verdictsOf(result)).toEqual({ code: 'equal', sold_on: 'equal' });
      expect(result.filters).toEqual([
        expect.stringMatching(/sold_on up to 2026-01-08.*20 old rows and 0 new rows left out/),
      ]);
    },
  },
];

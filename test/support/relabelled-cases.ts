import { expect } from 'vitest';
import { type Case, columnOf, differingOf, verdictsOf } from './compare.ts';

export const relabelled = (...names: string[]) => ({
  columns: Object.fromEntries(names.map((name) => [name, { compare: ['relabelled' as const] }])),
});

const CUSTOMER = 'nullif(i % 200, 7)';
const orders = (customer: string, rows = 'range(3000)') =>
  `SELECT i AS k, 'office ' || i % 10 AS office, ${customer} AS customer_sk FROM ${rows} r(i)`;

export const RELABELLED_CASES: Case[] = [
  {
    name: 'relabelled columns of any types map one to one, beside lost rows and copies',
    old: `SELECT i AS k, md5((${CUSTOMER})::TEXT) AS a_sk, i AS b_sk, (i % 3 - 1) * 0e0 + i % 2 * 1e9 AS c_sk,
      TIMESTAMP_MS '2026-01-01' + to_days((i % 5)::INT) AS d_sk, i % 2 = 0 AS e_sk FROM range(-3, 3000) r(i)`,
    new: `SELECT i AS k, 1000 - ${CUSTOMER} AS a_sk, unhex(md5(i::TEXT)) AS b_sk, (i % 2 / 4)::DECIMAL(2,2) AS c_sk,
      DATE '2000-01-01' + (i % 5)::INT AS d_sk, ['', ' '][1 + i % 2] AS e_sk FROM (FROM range(3000) UNION ALL SELECT 9) r(i)`,
    spec: { columnDefaults: relabelled('*_sk').columns },
    // Reading rows would not get far.
    limits: { pairedValues: 2 },
    check(result) {
      expect(result.key).toMatchObject({ matched: 3000, only_old: 3, duplicates_new: 1 });
      const equal = { a_sk: 'equal', b_sk: 'equal', c_sk: 'equal', d_sk: 'equal', e_sk: 'equal' };
      expect(verdictsOf(result)).toMatchObject(equal);
      expect(columnOf(result, 'a_sk').explanation).toBe(
        'Old and new values follow a one-to-one mapping in all 3,000 shared keys.',
      );
    },
  },
  {
    name: 'relabelled foreign keys that point to the wrong row are counted and placed',
    old: orders(CUSTOMER),
    new: orders(`unhex(md5((${CUSTOMER} + (i % 10 = 3 AND i < 600)::INT)::TEXT))`, 'range(3010)'),
    spec: relabelled('customer_sk'),
    check: (result) =>
      expect(columnOf(result, 'customer_sk')).toMatchObject({
        verdict: 'values',
        differing_rows: 60,
        estimated: false,
        causes: [],
        segments: [{ column: 'office', value: 'office 3', share: 1 }],
      }),
  },
  {
    name: 'a few wrong relabelled values are found without reading every row',
    old: orders(CUSTOMER, 'range(-2, 30000)'),
    new: orders(
      `md5((CASE i WHEN 5 THEN 6 WHEN 8 THEN NULL WHEN 9 THEN -1 ELSE ${CUSTOMER} END)::TEXT)`,
      'range(30002)',
    ),
    spec: relabelled('customer_sk'),
    limits: { pageBytes: 100_000 },
    check(result) {
      const { examples } = columnOf(result, 'customer_sk');
      expect(examples.map(({ key }) => key[0]).sort()).toEqual(['5', '8', '9']);
      expect(differingOf(result)).toEqual({ customer_sk: 3 });
      expect(result.cost.queries).toBeLessThan(40);
    },
  },
  {
    name: 'relabelled values that trade rows under a repeated key differ',
    old: 'SELECT i // 2 AS k, i % 2 AS line, i % 7 AS a_sk, i AS b_sk FROM range(100) r(i)',
    new: `SELECT i // 2 AS k, i % 2 AS line, 'a' || CASE WHEN i // 2 = 4 THEN xor(i, 1) ELSE i END % 7 AS a_sk, -i AS b_sk
      FROM range(100) r(i)`,
    spec: relabelled('a_sk', 'b_sk'),
    check(result) {
      expect(differingOf(result)).toEqual({ a_sk: 1 });
      expect(columnOf(result, 'a_sk').examples).toMatchObject([{ key: ['4'] }]);
    },
  },
];

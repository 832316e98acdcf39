// A round is the statements that can be sent without waiting for one another. It is what a warehouse user waits for.
import { beforeAll, describe, expect, test } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { both, onBoth } from '../../src/model/sides.ts';
import { columnOf, differingOf, never, noise, pinned, verdictsOf } from '../support/compare.ts';
import { useWarehouses } from './harness/fixture.ts';

const warehouses = await useWarehouses();
const ENGINES = { old: 'trino', new: 'spark' } as const;
const QUIET_MS = 500;

/** Hands answers back only when nothing is running and nothing more is being sent, and counts how often that is. */
async function inRounds(spec, engines = ENGINES) {
  const real = await onBoth((side) => warehouses.open(engines[side]));
  let [rounds, running, timer] = [0, 0, undefined];
  const waiting: (() => void)[] = [];
  function release() {
    rounds++;
    for (const resume of waiting.splice(0)) resume();
  }
  const drivers = both((side) => ({
    ...real[side],
    async query(sql, context) {
      clearTimeout(timer);
      running++;
      const answer = await real[side].query(sql, context);
      if (--running === 0) timer = setTimeout(release, QUIET_MS);
      await new Promise<void>((resume) => waiting.push(resume));
      return answer;
    },
  }));
  return { result: await createComparison(drivers, spec).run(never), rounds };
}

const sales = (rows: number, { amount = '1', rate = '1', where = 'true' } = {}) => `
  SELECT i // 5 AS doc, (i % 5)::INT AS pos, 'office ' || i % 7 AS office, DATE '2026-01-01' + (i % 300)::INT AS sold_on,
    (1000 * ${noise('amount')} * ${amount})::DECIMAL(18,6) AS amount, (1 + i % 97) / 4 * ${rate} AS rate,
    CASE WHEN i % 1000 = 0 THEN 'nan'::DOUBLE ELSE i / 3 END AS share
  FROM range(${rows}) r(i) WHERE ${where}`;

const key = pinned('doc', 'pos');

describe('a large table', () => {
  const ROWS = 100_000;
  beforeAll(() => warehouses.load(['trino', 'spark'], 'sales', sales(ROWS)));
  async function against(changes) {
    await warehouses.load(['spark'], 'moved', sales(ROWS, changes));
    return inRounds({ name: 'sales', names: { new: 'moved' }, ...key });
  }

  test('takes 3 rounds when it agrees, though it holds NaN and differs in last bits', async () => {
    const { result, rounds } = await against({ rate: '(1 + 1e-15)' });
    expect([result.status, verdictsOf(result)]).toMatchObject(['PASS', { amount: 'equal', rate: 'rounding' }]);
    expect(columnOf(result, 'share').new).toMatchObject({ non_finite: 100, min: '0.3333333333333333' });
    expect(columnOf(result, 'rate').new?.min).toBe(String(0.25 * (1 + 1e-15)));
    expect(rounds).toBeLessThanOrEqual(3);
  });

  test('takes 3 rounds within Spark, which needs fences for its tails', async () => {
    const { result, rounds } = await inRounds({ name: 'sales', ...key }, { old: 'spark', new: 'spark' });
    expect([result.status, columnOf(result, 'doc').old?.trimmed_sum]).toEqual(['PASS', '999750010']);
    expect(rounds).toBeLessThanOrEqual(3);
  });

  test.each([
    ['a seventh of its rows', 'i % 7 = 3'],
    ['200 rows', 'i % 7 = 3 AND i < 1400'],
  ])('takes 6 when a column drifts in %s, with its cause and its slice', async (_, where) => {
    const { result, rounds } = await against({ amount: `CASE WHEN ${where} THEN 1.1 ELSE 1 END` });
    expect(Object.keys(differingOf(result))).toEqual(['amount']);
    expect(columnOf(result, 'amount').causes).toMatchObject([{ kind: 'constant_factor', share: 1 }]);
    expect(columnOf(result, 'amount').segments[0]?.text).toContain('office = office 3');
    expect(rounds).toBeLessThanOrEqual(6);
  });
});

test.each([
  ['pinned', key],
  ['guessed', {}],
])('a table of 4,000 rows takes 2 rounds under a %s key, whatever differs', async (_, settings) => {
  const faults = {
    amount: 'CASE WHEN i % 7 = 3 THEN 1.1 ELSE 1 END',
    rate: 'if(i = 77, 1e14, 1)',
    where: 'i % 100 <> 1',
  };
  await warehouses.load(['trino'], 'few', sales(4000, { where: 'i < 3990' }));
  await warehouses.load(['spark'], 'few', `${sales(4000, faults)} UNION ALL ${sales(4000, { where: 'i = 5' })}`);
  const { result, rounds } = await inRounds({ name: 'few', ...settings });
  expect(result.key).toMatchObject({ columns: ['doc', 'pos'], only_old: 40, only_new: 10, duplicates_new: 1 });
  expect(verdictsOf(result)).toMatchObject({ amount: 'systemic', office: 'equal' });
  expect(differingOf(result)).toEqual({ amount: 564, rate: 1 });
  expect(columnOf(result, 'amount').segments[0]?.text).toContain('office = office 3');
  expect(rounds).toBe(2);
});

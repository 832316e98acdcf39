import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { Problem } from '../../src/model/errors.ts';
import { onBoth } from '../../src/model/sides.ts';
import { scratch } from '../support/cli.ts';
import {
  columnOf,
  compareSelects,
  localComparison,
  localSides,
  never,
  noise,
  openFile,
  pinned,
  verdictsOf,
} from '../support/compare.ts';

const AMOUNT = `(10 + 990 * ${noise(1)})`;
const table = (amount: string, rows = '300000') =>
  `SELECT i AS id, 'o' || i % 7 AS office, ${amount} AS amount FROM range(${rows}) r(i)`;
const stored = (amount: string) => `(${amount})::DECIMAL(18,6)`;
const CENT = '(i = 4242)::INT / 100';
const compare = (old: string, next: string, options = {}) => compareSelects(old, next, { ...pinned('id'), ...options });

test('398,000 phantom rows are counted exactly and blame no column', async () => {
  const result = await compare(table(AMOUNT), table(stored(AMOUNT), '12, 698000'));
  expect(result.key).toMatchObject({ matched: 299_988, only_old: 12, only_new: 398_000, estimated: false });
  expect(verdictsOf(result)).toEqual({ id: 'cardinality', office: 'equal', amount: 'cardinality' });
});

test.each([
  ['listed', {}],
  ['too many to list', { listedKeys: 1000 }],
  ['too many to list, with no join', { listedKeys: 1000, ways: ['checksum'] }],
])('one wrong cent is found beside phantoms that are %s', async (_, limits) => {
  const result = await compare(table(AMOUNT), table(stored(`${AMOUNT} + ${CENT}`), '340000'), { limits });
  expect(columnOf(result, 'amount')).toMatchObject({
    differing_rows: 1,
    estimated: false,
    examples: [{ key: ['4242'] }],
  });
});

test.each([1000, 1001, 6000, 8910, 150_000, 300_000])(
  'on a table that counts as large, %i differing rows are counted exactly up to 1,000',
  async (count) => {
    const options = { limits: { exactRows: 0, ways: ['checksum'] } };
    const result = await compare(table(AMOUNT), table(`${AMOUNT} + (i < ${count})::INT`), options);
    const { differing_rows, estimated } = columnOf(result, 'amount');
    if (count <= 1000) expect(estimated).toBe(false);
    expect(Math.abs(differing_rows / count - 1)).toBeLessThanOrEqual(estimated ? 0.15 : 0);
  },
);

test.each([
  ['the last bits', `${AMOUNT} * (1 + 1e-15 * (${noise(2)} - 0.5))`],
  ['a billionth', `${AMOUNT} * (1 + 1e-9 * (${noise(2)} - 0.5))`],
  ['nearly the tolerance', `${AMOUNT} * (1 + 9e-7)`],
])('noise of %s in every row is rounding, and does not hide a wrong row', async (_, noisy) => {
  const agreeing = columnOf(await compare(table(AMOUNT), table(noisy)), 'amount');
  expect(agreeing.verdict).toBe('rounding');
  const wrong = columnOf(await compare(table(AMOUNT), table(`${noisy} + ${CENT} * 10`)), 'amount');
  expect(wrong).toMatchObject({ differing_rows: 1, examples: [{ key: ['4242'] }] });
});

test('a wide tolerance forgives drift in every row and still finds a wrong one', async () => {
  const drifted = `${AMOUNT} * (1 + 0.004 * ${noise(2)})`;
  expect((await compare(table(AMOUNT), table(drifted), { tolerance: 0.01 })).status).toBe('PASS');
  const wrong = await compare(table(AMOUNT), table(`${drifted} * (1 + (i = 7)::INT)`), { tolerance: 0.01 });
  expect(columnOf(wrong, 'amount').examples).toMatchObject([{ key: ['7'] }]);
});

test('a ledger that nets to zero and dust in place of zeros do not alarm', async () => {
  const ledger = `CASE WHEN i % 3 = 0 THEN 0 ELSE (i // 3 + 1) * (i % 3 * 2 - 3) / 7 END`;
  const result = await compare(table(ledger), table(`${ledger} + 1e-12 * ${noise(3)}`));
  expect(result.status).toBe('PASS');
});

test('a vast outlier hides neither a small difference nor the trimmed sum', async () => {
  const values = (rest: string) => table(`CASE WHEN i = 0 THEN 1e300 ELSE ${rest} END`, '1000');
  const column = columnOf(await compare(values('i / 4'), values('i / 4 + (i = 9)::INT / 1000')), 'amount');
  expect(column).toMatchObject({ differing_rows: 1, old: { trimmed_sum: '124874.75', max: '1e+300' } });
});

test('sums too large for their type are approximate, and the rows still exact', async () => {
  const huge = (last: string) => table(`('${'9'.repeat(37)}' || (${last}))::DECIMAL(38,0)`, '50');
  const column = columnOf(await compare(huge('1'), huge('1 + (i = 3)::INT')), 'amount');
  expect(column).toMatchObject({ differing_rows: 1, old: { sum: '≈5e+39' } });
});

test('keys that DuckDB hashes alike stay apart', async () => {
  const keys =
    "SELECT lpad(a::VARCHAR, 8, '0') || lpad(b::VARCHAR, 8, '0') AS id FROM range(300) x(a), range(300) y(b)";
  expect((await compare(keys, keys)).key).toMatchObject({ matched: 90_000, duplicates_old: 0 });
});

test.each(["date_trunc('millisecond', t)", "date_trunc('millisecond', t + INTERVAL 500 MICROSECOND)"])(
  'a timestamp key shortened by %s still matches',
  async (shortened) => {
    const rows = (key: string, from: number) =>
      `SELECT ${key} AS id, i FROM (SELECT i, TIMESTAMP '2026-01-01' + to_microseconds(i * 12345) AS t FROM range(${from}, 5000) r(i))`;
    const result = await compare(rows('t', 0), rows(`${shortened}::TIMESTAMP_MS`, 3));
    expect(result.key).toMatchObject({ matched: 4997, only_old: 3, only_new: 0 });
  },
);

test('a join that doubles a third of the rows blames no column, and a changed row is still found', async () => {
  const fanned = `${table(`${AMOUNT} + ${CENT}`, '30000')}, range(2) c(copy) WHERE copy = 0 OR i % 3 = 1`;
  const result = await compare(table(AMOUNT, '30000'), fanned);
  expect(result.key).toMatchObject({ matched: 30_000, duplicates_new: 10_000, uneven: true });
  expect(result.columns.map(({ differing_rows }) => differing_rows)).toEqual([0, 0, 1]);
});

test('under a key that repeats too much to fetch at once, equal tables pass and one wrong row is found', async () => {
  const options = { ...pinned('office'), limits: { fetchRows: 100, pageBytes: 20_000 } };
  expect((await compare(table('i', '5000'), table('i', '5000'), options)).status).toBe('PASS');
  const result = await compare(table('i', '5000'), table('i + (i = 9)::INT', '5000'), options);
  expect(columnOf(result, 'amount')).toMatchObject({ differing_rows: 1, examples: [{ old: '9', new: '10' }] });
});

test('sides that share almost nothing get an estimate, and the exact count on request', async () => {
  const sides = [table('1', '50000'), table('1', '49000, 99000')] as const;
  const limits = { exactKeys: 5000, sketchKeys: 40_000, exactRows: 0, ways: ['checksum'] };
  const rough = await compare(...sides, { limits });
  expect(rough.key?.estimated).toBe(true);
  expect(rough.notes.join()).toContain('--exact counts');
  expect((await compare(...sides, { limits, exactKeys: true })).key).toMatchObject({
    matched: 1000,
    only_old: 49_000,
    estimated: false,
  });
});

test('a sample takes the same rows on both sides', async () => {
  const result = await compare(table(AMOUNT), `${table(AMOUNT)} ORDER BY hash(i)`, { sample: 0.1 });
  expect(result).toMatchObject({ status: 'PASS', sample: 0.1 });
  expect(Math.abs((result.rows?.old ?? 0) - 30_000)).toBeLessThan(1000);
});

test('names, expressions, filters and tolerances apply per side and per column', async () => {
  const result = await compare(
    "SELECT i AS id, i AS cents, 1.0 AS rate, now() AS loaded, DATE '2026-01-01' + i::INT AS day FROM range(20) r(i)",
    "SELECT i AS key, i / 100 AS euros, 1.004 AS rate, DATE '2026-01-01' + i::INT AS day FROM range(-5, 30) r(i)",
    {
      columns: {
        id: { names: { new: 'KEY' } },
        cents: { sql: { new: 'round(euros * 100) -- back' } },
        rate: { tolerance: 0.01 },
      },
      ignore: ['LOADED', 'euros', 'absent'],
      where: { new: 'key >= 0 -- no refunds' },
      dateColumn: 'day',
      until: '2026-01-10T12:00:00Z',
    },
  );
  expect(result).toMatchObject({ status: 'PASS', rows: { old: 10, new: 10 } });
  expect(verdictsOf(result)).toEqual({ id: 'equal', cents: 'equal', rate: 'rounding', day: 'equal' });
});

test('a key column that is not there is named, with the nearest one', async () => {
  const result = await compare(table('1', '1'), table('1', '1'), pinned('ofice'));
  expect(result).toMatchObject({ status: 'ERROR', error: expect.stringMatching(/ofice.*nearest name is office/) });
});

test('a column that the engine cannot read does not stop the rest, and is never a pass', async () => {
  const columns = { amount: { sql: { new: 'CAST(office AS INTEGER)' } } };
  const result = await compare(table('1', '10'), table('1', '10'), { columns });
  expect(verdictsOf(result)).toEqual({ id: 'equal', office: 'equal', amount: 'not_compared' });
  expect(result.status).toBe('ERROR');
});

test('verdicts stream in batches, the wanted column first, and a cancelled run keeps them', async () => {
  const wide = `SELECT i AS id, ${Array.from({ length: 30 }, (_, index) => `i + ${index} AS c${index}`)} FROM range(100) r(i)`;
  const stop = new AbortController();
  const listener = (event) => event.type === 'progress' && event.result.columns.length > 0 && stop.abort();
  const comparison = await localComparison(wide, wide, { ...pinned('id'), limits: { batchColumns: 2 }, listener });
  comparison.prioritise('c27');
  const result = await comparison.run(stop.signal);
  expect(result).toMatchObject({ status: 'ERROR', error: expect.stringMatching(/^Cancelled\./) });
  expect(result.columns.map(({ name }) => name)).toEqual(['id', 'c27']);
});

test('a dry run gives the statements and sends none', async () => {
  const sent: string[] = [];
  const listener = (event) => event.type === 'query' && sent.push(event.query.sql);
  const comparison = await localComparison(table('1', '5'), table('1', '5'), { ...pinned('id'), listener });
  const planned = await comparison.dryRun(never);
  expect(sent).toEqual([]);
  await comparison.run(never);
  expect(new Set(sent).size).toBe(planned.old.length + planned.new.length);
  expect(sent).toContain(planned.old[0]?.replace(/^--.*\n/, ''));
});

test('names that differ only by case are kept apart, and are an error only when asked for', async () => {
  const folder = scratch({ 'old.csv': 'id,a,A\n1,2,3\n', 'new.csv': 'ID,A,a\n1,4,2\n' });
  const drivers = await onBoth((side) => openFile(join(folder, `${side}.csv`)));
  const run = (key: string) => createComparison(drivers, { name: 't', ...pinned(key) }).run(never);
  expect(verdictsOf(await run('Id'))).toEqual({ id: 'equal', a: 'equal', A: 'systemic' });
  expect((await run('a')).error).toMatch(/could be a or A/);
});

test('a statement that could not be cancelled is named in the result', async () => {
  const { old, new: next } = await localSides(table('1', '5'), table('1', '5'));
  const query = (_, { signal }) =>
    new Promise((_, reject) =>
      signal.addEventListener('abort', () => reject(new Problem('left_running', 'Cancel q1.'))),
    );
  const stuck = { ...next, describe: next.describe.bind(next), query };
  const stop = new AbortController();
  const listener = (event) => event.type === 'query' && event.query.state === 'done' && stop.abort();
  const result = await createComparison({ old, new: stuck }, { name: 't', ...pinned('id') }, listener).run(stop.signal);
  expect(result).toMatchObject({ status: 'ERROR', notes: ['Cancel q1.'] });
});

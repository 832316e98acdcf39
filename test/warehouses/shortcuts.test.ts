// Work that is saved on Trino and Spark, with the same results as DuckDB gives.
import { expect, test } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import {
  columnOf,
  compareSelects,
  differingOf,
  IN_SQL,
  never,
  noise,
  openFile,
  pinned,
  verdictsOf,
} from '../support/compare.ts';
import { useWarehouses } from './harness/fixture.ts';

const warehouses = await useWarehouses();

async function compare(name: string, old: string, next: string, spec = {}, limits = {}) {
  await Promise.all([warehouses.load(['trino'], name, old), warehouses.load(['spark'], name, next)]);
  const sent: { side: string; purpose: string; sql: string }[] = [];
  const listener = (event) => event.type === 'query' && event.query.state === 'running' && sent.push(event.query);
  const result = await warehouses.compare({ name, ...spec }, undefined, listener, { ...IN_SQL, ...limits });
  return { result, sent };
}

test('DOUBLEs that are equal need no search, and the last bit of one is seen', async () => {
  const rows = (zero: string, nan: string, one: string) => `
    SELECT id, v, if(id = 1, ${one}, v) AS w FROM (
      SELECT unnest(range(9)) AS id, unnest([${zero}, 1, ${nan}, 'inf', '-inf', 5e-324, -1.7e308, 0.1, NULL]::DOUBLE[]) AS v)`;
  const { result, sent } = await compare(
    'doubles',
    rows("'-0'::DOUBLE", "-('nan'::DOUBLE)", '1'),
    rows('0', "'nan'::DOUBLE", 'nextafter(1::DOUBLE, 2::DOUBLE)'),
    pinned('id'),
  );
  expect(verdictsOf(result)).toEqual({ id: 'equal', v: 'equal', w: 'rounding' });
  expect(sent.map(({ purpose }) => purpose)).not.toContain('estimate the differing rows');
});

test('one wrong cent is found among keys that are half one-sided, by reading their hashes', async () => {
  const rows = (from: number, cent: number) =>
    `SELECT i AS id, (1000 * ${noise(1)} + if(i = 25000, ${cent}, 0))::DECIMAL(18,2) AS amount FROM range(${from}, ${from + 40_000}) r(i)`;
  const [old, next] = [rows(0, 0), rows(20_000, 0.01)];
  const { result, sent } = await compare('halves', old, next, pinned('id'));
  expect(result.key).toMatchObject({ matched: 20_000, only_old: 20_000, only_new: 20_000 });
  expect(differingOf(result)).toEqual({ amount: 1 });
  const local = await compareSelects(old, next, pinned('id'));
  expect(columnOf(result, 'amount').examples).toEqual(columnOf(local, 'amount').examples);
  expect(sent.some(({ purpose, sql }) => purpose === 'list differing keys' && sql.includes(' AS entry '))).toBe(true);
});

test('many candidates for the key take several statements on Spark, and one on Trino', async () => {
  const others = ['a', 'b', 'c', 'd', 'e'].map((name) => `(9000 * ${noise(name)})::INT AS ${name}_id`);
  const rows = `SELECT i // 5 AS order_id, i % 5 AS line_number, ${others} FROM range(30000) r(i)`;
  const { result, sent } = await compare('candidates', rows, rows);
  expect(result).toMatchObject({ status: 'PASS', key: { columns: ['order_id', 'line_number'] } });
  const probes = (wanted: string) =>
    sent.filter(({ side, purpose }) => side === wanted && purpose === 'try candidate keys');
  expect(probes('new').length).toBeGreaterThan(probes('old').length);
});

test('in stacks of every type, over 100 columns in all, one wrong cell is laid to its own column', async () => {
  const TYPES = {
    whole: (n) => n,
    ratio: (n) => `${n} / 8`,
    money: (n) => `(${n} / 4)::DECIMAL(18, 2)`,
    label: (n) => `'label ' || ${n}`,
    flag: (n) => `${n} % 2 = 0`,
    day: (n) => `DATE '2020-01-01' + ${n}::INT`,
    moment: (n) => `TIMESTAMP '2020-01-01' + INTERVAL (${n}) SECOND`,
    bytes: (n) => `encode(${n}::VARCHAR)`,
    list: (n) => `[${n}, 1]`,
    record: (n) => `{'a': ${n}}`,
  };
  // Each type has another number of columns, so that most stacks end below the top level.
  const columns = Object.entries(TYPES).flatMap(([type, write], height) =>
    Array.from({ length: 6 + height }, (_, at) => ({ name: `${type}_${at}`, write, at, isLast: at === 5 + height })),
  );
  const table = (error: string) => {
    const cells = columns.map(({ name, write, at, isLast }) => {
      const value = write(`(i + ${at} + ${isLast ? error : 0})`);
      return `CASE WHEN i % 17 <> ${at} THEN ${value} END AS ${name}`;
    });
    return `SELECT i AS id, ${cells} FROM range(11000) t(i)`;
  };
  await warehouses.load(['trino'], 'stacked', table('0'));
  await warehouses.load(['spark'], 'stacked', table('(i = 16)::INT'));
  const result = await warehouses.compare({ name: 'stacked', ...pinned('id') });
  const wrong = columns.filter(({ isLast }) => isLast).map(({ name }) => [name, 1]);
  expect(differingOf(result)).toEqual(Object.fromEntries(wrong));
});

test("in the wider stacks of a large table on Trino, each column has DuckDB's figures and its own wrong cell", async () => {
  const table = (error: string) => {
    const cells = Array.from({ length: 27 }, (_, at) => {
      const value = `(i * ${at + 3}) % 1009 + ${[11, 12, 26].includes(at) ? error : 0}`;
      return `CASE WHEN i % 29 <> ${at} THEN ${at < 13 ? value : `((${value}) / 4)::DECIMAL(18, 2)`} END AS c${at}`;
    });
    return `SELECT i AS id, ${cells} FROM range(500000) t(i)`;
  };
  const [old, next] = [table('0'), table('(i = 28)::INT')];
  await warehouses.load(['trino'], 'large', old);
  const drivers = {
    old: await warehouses.open('trino'),
    new: await openFile(await warehouses.load([], 'large', next)),
  };
  const result = await createComparison(drivers, { name: 'large', ...pinned('id') }).run(never);
  expect(differingOf(result)).toEqual({ c11: 1, c12: 1, c26: 1 });
  const figures = ({ columns }) =>
    columns.map(({ old: { sum, trimmed_sum, min, max, nulls } }) => ({ sum, trimmed_sum, min, max, nulls }));
  expect(figures(result)).toEqual(figures(await compareSelects(old, next, pinned('id'))));
  expect(columnOf(result, 'c26').old.trimmed_sum).toBeTruthy();
});

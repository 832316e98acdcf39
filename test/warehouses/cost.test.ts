// The bounds on cost, counted at the gateways and not by the product.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { INVOICE_TABLE } from '../../src/demo/invoice.ts';
import { compareSelects, IN_SQL, never, noise } from '../support/compare.ts';
import { runSql, tempDir } from '../support/duck.ts';
import { useWarehouses } from './harness/fixture.ts';
import { ENGINES } from './harness/warehouses.ts';

const warehouses = await useWarehouses();

const pinned = (...columns: string[]) => ({ columns, source: 'pinned' });

/** Compares, and adds up what each service did for it. Reading the schema and opening the session count too. */
async function measure(spec, annotate, limits = {}) {
  await warehouses.reset();
  const result = await warehouses.compare(spec, undefined, undefined, limits);
  const [athena, databricks] = ENGINES.map((engine) => warehouses.gateways[engine].statements());
  const sum = (statements, field) => statements.reduce((total, statement) => total + statement[field], 0);
  const cost = {
    queries: [athena.length, databricks.length],
    rows: sum([...athena, ...databricks], 'rows'),
    pages: sum(athena, 'pages'),
    bytes: sum(athena, 'bytesScanned'),
    largestRow: Math.max(...athena.map(({ largestRow }) => largestRow)),
  };
  await annotate(`${spec.name}: ${JSON.stringify(cost)} in ${result.seconds} s`);
  return { result, ...cost };
}

const LONG_TAILS = { ...IN_SQL, tailValues: 0, medianRows: 200, exactCells: 0 };

const ledger = (rows: number, wrongRow = -1) =>
  `SELECT range AS id, (hash(range) % 1000000 / 100 + if(range = ${wrongRow}, 0.01, 0))::DECIMAL(12,2) AS amount,
     'account ' || range % 97 AS account FROM range(${rows})`;

describe('157 columns that agree', () => {
  const spec = { name: 'invoice', key: pinned(...INVOICE_TABLE.key) };
  let size: number;
  beforeAll(async () => {
    // Trino reads a file under 3 MB whole, whichever columns are asked for. This one is about 7 MB.
    size = statSync(await warehouses.load(ENGINES, 'invoice', `${INVOICE_TABLE.select('old')} LIMIT 6000`)).size;
  });

  const WAYS = { 'read whole': {}, 'left in the engines': IN_SQL };
  test.for(Object.keys(WAYS))(
    'take at most 8 queries a side and scan at most twice their size, %s',
    async (way, { annotate }) => {
      const { result, queries, bytes, largestRow } = await measure(spec, annotate, WAYS[way]);
      expect(largestRow).toBeLessThan(8_000_000);
      await annotate(`invoice is ${size} bytes and ${result.rows?.old} rows`);
      expect(result).toMatchObject({ status: 'PASS', columns: { length: 157 }, cost: { bytes_scanned: bytes } });
      expect(Math.max(...queries)).toBeLessThanOrEqual(8);
      expect(bytes).toBeGreaterThan(size / 2);
      expect(bytes).toBeLessThanOrEqual(2 * size);
    },
  );

  test('take no more when the tails are too long to bring back, as those of billions of rows are', async ({
    annotate,
  }) => {
    const { result, queries } = await measure(spec, annotate, LONG_TAILS);
    expect(result.status).toBe('PASS');
    const trimmed = result.columns.flatMap(({ old }) => old?.trimmed_sum ?? []);
    expect(trimmed.filter((sum) => sum.startsWith('≈')).length).toBeGreaterThan(50);
    expect(Math.max(...queries)).toBeLessThanOrEqual(8);
  });

  test('are stopped by max_scan before they are read in full', async ({ annotate }) => {
    const { result, bytes } = await measure({ ...spec, maxScanBytes: 1000 }, annotate);
    expect(result).toMatchObject({ status: 'ERROR', error: expect.stringContaining('max_scan') });
    expect(bytes).toBeLessThan(size);
    expect(await warehouses.running()).toEqual([]);
  });
});

test('long tails of columns that differ get the same exact bounds and sums as short ones', async ({ annotate }) => {
  const kinds = {
    cents: (salt) => `(${noise(salt)} * 2000 - 1000)::DECIMAL(12,2)`,
    zeros: (salt) => `greatest(0, floor(${noise(salt)} * 64) - 40)`,
    ids: (salt) => `4000000000000000000 + (${noise(salt)} * 9000)::BIGINT`,
  };
  const select = (rows) => {
    const columns = Object.entries(kinds).flatMap(([name, make]) =>
      [1, 2, 3, 4, 5, 6].map((at) => `${make(at)} AS ${name}${at}`),
    );
    return `SELECT i AS id, ${columns} FROM range(${rows}) r(i)`;
  };
  await warehouses.load(['trino'], 'tails', select(8000));
  await warehouses.load(['spark'], 'tails', select(8100));
  const spec = { key: pinned('id'), trim: 0.02 };
  const { result } = await measure({ name: 'tails', ...spec }, annotate, LONG_TAILS);
  const trims = ({ columns }) =>
    columns.map((each) => [each.trim_bounds, each.old.trimmed_sum, each.new.trimmed_sum, each.verdict]);
  expect(trims(result)).toEqual(trims(await compareSelects(select(8000), select(8100), spec)));
  expect(warehouses.gateways.spark.statements().some(({ sql }) => sql.includes('AS reached'))).toBe(true);
});

test('the gateway refuses a row of over 32 MB, as Athena does', async () => {
  const athena = await warehouses.open('trino');
  const cells = (count) =>
    Array.from({ length: count }, (_, at) => `rpad(CAST(n AS VARCHAR), 1000000, '${at}') AS c${at}`);
  const ask = (count) => athena.query(`SELECT ${cells(count)} FROM UNNEST(sequence(1, 1)) t (n)`, { signal: never });
  expect((await ask(2)).rows).toHaveLength(1);
  await expect(ask(33)).rejects.toThrow(/over 32 MB|too large/);
});

test.for(ENGINES)(
  '398,000 phantom keys on %s are counted exactly in at most 100 pages',
  async (engine, { annotate }) => {
    for (const each of ENGINES) await warehouses.load([each], 'phantoms', ledger(each === engine ? 898_000 : 500_000));
    const { result, pages } = await measure({ name: 'phantoms', key: pinned('id') }, annotate);
    const [only_old, only_new] = engine === 'trino' ? [398_000, 0] : [0, 398_000];
    expect(result).toMatchObject({ status: 'FAIL', key: { matched: 500_000, only_old, only_new, estimated: false } });
    expect(result.columns.map((column) => column.differing_rows)).toEqual([0, 0, 0]);
    expect(pages).toBeLessThanOrEqual(100);
  },
);

test('one wrong row fetches under 5,000 rows, and four times the rows take no more queries', async ({ annotate }) => {
  const counts = [];
  for (const size of [600_000, 2_400_000]) {
    const name = `ledger_${size}`;
    await warehouses.load(['trino'], name, ledger(size));
    await warehouses.load(['spark'], name, ledger(size, 12_345));
    const { result, rows, queries } = await measure({ name, key: pinned('id') }, annotate);
    expect(result.columns.filter(({ verdict }) => verdict !== 'equal')).toMatchObject([
      { name: 'amount', differing_rows: 1, examples: [{ key: ['12345'] }] },
    ]);
    expect(rows).toBeLessThan(5000);
    counts.push(Math.max(...queries));
  }
  expect(counts[1]).toBeLessThanOrEqual(counts[0]);
});

describe.each([
  ['date', 'day', {}],
  ['text', 'day', { trino: { types: { day: 'varchar' } }, spark: { types: { day: 'string' } } }],
])('partitions by a %s column', (_, dateColumn, options) => {
  test('are pruned by since and until, and both sides stop at the same moment', async ({ annotate }) => {
    // The new side has loaded two days more.
    for (const [engine, days] of Object.entries({ trino: 20, spark: 22 })) {
      const folder = join(tempDir(), 'daily');
      const select = `SELECT *, DATE '2024-03-01' + (id // 1000)::INT AS day FROM (${ledger(days * 1000)})`;
      await runSql(`COPY (${select}) TO '${folder}' (FORMAT parquet, PARTITION_BY day)`);
      await warehouses.loadParquet(engine, 'daily', folder, options[engine]);
    }
    const spec = { name: 'daily', key: pinned('id'), dateColumn, until: '2024-03-21' };
    const all = await measure(spec, annotate);
    const recent = await measure({ ...spec, since: '2024-03-19' }, annotate);
    expect(all.result).toMatchObject({ status: 'PASS', rows: { old: 20_000, new: 20_000 } });
    expect(recent.result).toMatchObject({ status: 'PASS', rows: { old: 2000, new: 2000 } });
    expect(recent.bytes).toBeLessThan(all.bytes / 8);

    const { sql } = warehouses.gateways.spark.statements().at(-1);
    const [[plan]] = await warehouses.execute('spark', `EXPLAIN FORMATTED ${sql}`);
    expect(plan).toMatch(/PartitionFilters: .*2024-03-19/);
  });
});

test.for(ENGINES)('on %s, a repeat among neighbouring integer keys is counted', async (engine) => {
  const keys = 'SELECT i // 9 - 700 AS doc, (i % 9 - 4)::INT AS pos FROM range(12000) r(i)';
  const spec = { name: 'neighbours', key: pinned('doc', 'pos') };
  for (const [extra, repeats] of [
    ['false', 0],
    ['doc = -3 AND pos = -1', 1],
  ] as const) {
    await warehouses.load([engine], 'neighbours', `${keys} UNION ALL SELECT * FROM (${keys}) WHERE ${extra}`);
    await warehouses.reset();
    const driver = await warehouses.open(engine);
    const { key } = await createComparison({ old: driver, new: driver }, spec).run(never);
    expect(key).toMatchObject({ matched: 12_000, duplicates_old: repeats });
    const listed = warehouses.gateways[engine].statements().some(({ sql }) => sql.includes('AS repeated_keys'));
    expect(listed).toBe(repeats > 0);
  }
});

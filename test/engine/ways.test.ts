// Tables that checksums cannot settle, through the join and through the stream.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openDriver } from '../../src/adapters/registry.ts';
import { createComparison } from '../../src/comparison/comparison.ts';
import { limitsFor } from '../../src/engine/limits.ts';
import { Problem } from '../../src/model/errors.ts';
import {
  columnOf,
  compareSelects,
  differingOf,
  exportOf,
  localComparison,
  localSides,
  never,
  noise,
  openFile,
  pinned,
  portable,
  values,
  verdictsOf,
} from '../support/compare.ts';
import { runSql, tempDir, writeParquet } from '../support/duck.ts';
import { noisyTable } from '../support/noise.ts';

const table = (value: string, rows = 100_000) => `SELECT i AS id, ${value} AS v FROM range(${rows}) r(i)`;

function purposes() {
  const sent: string[] = [];
  const listener = (event) => event.type === 'query' && event.query.state === 'done' && sent.push(event.query.purpose);
  return { sent, listener };
}

test('10 million rows of noise pass, and one wrong row is found', { timeout: 600_000 }, async () => {
  const compare = (wrongRow?: number) => compareSelects(noisyTable(1e7), noisyTable(1e7, 0.7, wrongRow), pinned('id'));
  expect((await compare()).status).toBe('PASS');
  const result = await compare(7_654_321);
  expect([result.status, differingOf(result)]).toEqual(['FAIL', { c: 1 }]);
  expect(columnOf(result, 'c')).toMatchObject({ estimated: false, examples: [{ key: ['7654321'] }] });
});

describe.each([
  ['join', 'native'],
  ['stream', 'portable'],
] as const)('through the %s', (way, hashes) => {
  const compare = (old: string, next: string, options = {}) =>
    compareSelects(old, next, { ...pinned('id'), hashes, ...options });

  test('a quarter is found among 2 million FLOATs against cents', async () => {
    const amounts = (type: string, extra: number) => {
      const amount = (salt: number) =>
        `(CASE WHEN i = 4242 THEN 95000 + ${salt ? 0 : extra} ELSE round(1e5 * ${noise(salt)}, 2) END)::${type} AS c${salt}`;
      return `SELECT i AS id, ${[0, 1, 2, 3, 4, 5].map(amount)} FROM range(2000000) r(i)`;
    };
    const result = await compare(amounts('FLOAT', 0), amounts('DECIMAL(18,2)', 0.25));
    expect(differingOf(result)).toEqual({ c0: 1 });
    expect(columnOf(result, 'c0').examples).toEqual([{ key: ['4242'], old: '95000', new: '95000.25' }]);
    expect(columnOf(result, 'c1').verdict).toBe('rounding');
  });

  test.each([
    ['up to the tolerance', `1 + 999 * ${noise(1)}`, '* (1 + 0.999e-6)', '* (1 + 1.01e-6)'],
    ['under half a cent', `1e4 + 1e7 * ${noise(1)}`, '+ 0.004', '+ 0.0051'],
    ['on billions', `1e9 + 1e12 * ${noise(1)}`, '* (1 + 0.7e-11)', '* (1 + 1.1e-11)'],
    ['on the smallest DOUBLEs', `(1 + ${noise(1)}) * 1e-300`, '* (1 + 0.7e-6)', '* 2'],
    ['on negative and tiny values', `(${noise(1)} - 0.5) / 1e9`, '* (1 - 0.7e-6)', '* -1'],
  ])('noise %s passes and does not hide one row just past it', async (_, value, within, past) => {
    const noisy = (wrong: number) =>
      table(`CASE WHEN i = ${wrong} THEN (${value}) ${past} ELSE (${value}) ${within} END`);
    const { sent, listener } = purposes();
    expect(verdictsOf(await compare(table(value), noisy(-1), { listener }))).toEqual({ id: 'equal', v: 'rounding' });
    expect(sent.join()).toMatch(
      way === 'join' ? /join the two sides/ : /stream a code|estimate.*read the rows.*read the rows/,
    );
    const wrong = columnOf(await compare(table(value), noisy(4242)), 'v');
    expect(wrong).toMatchObject({ differing_rows: 1, estimated: false, examples: [{ key: ['4242'] }] });
  });

  test('jumps of every size are found among noise, as are NULL, NaN and the infinities', async () => {
    const value = `(1 + 999 * ${noise(1)})`;
    const odd = (shift: number) => `['nan', 'inf', '-inf', NULL][1 + (i + ${shift}) % 4]::DOUBLE`;
    const old = `CASE WHEN i < 40 THEN ${odd(0)} ELSE ${value} END`;
    const next = `CASE WHEN i < 20 THEN ${odd(1)} WHEN i < 40 THEN ${odd(0)} WHEN i < 100 THEN ${value} * (1 + 1.1e-6 + i * 1e-7)
      WHEN i = 100 THEN 1e305 ELSE ${value} * (1 + 5e-7) END`;
    const result = await compare(table(old), table(next), { limits: { bucketRows: 16 } });
    expect(differingOf(result)).toEqual({ v: 81 });
  });

  test('a jump of a whole turn of the codes and of their first checksum is found', async () => {
    const rows = (value: number) => table(`CASE WHEN i = 3 THEN ${value} ELSE 10000 + i END::DOUBLE`, 50);
    const result = await compare(rows(10_003), rows(20_834_086.85), { limits: { ways: [way] } });
    expect(differingOf(result)).toEqual({ v: 1 });
  });

  test('an export has as many trades as the report, in whatever order the rows come', async () => {
    const rows = (b: string, order = 'i') =>
      `SELECT i // 2 AS id, hash(i, 1) % 1000 AS a, ${b} AS b FROM range(120) r(i) ORDER BY ${order}`;
    const limits = { sampleKeys: 10, fewKeys: 15, mostListedKeys: 10, repeatedKeys: 5 };
    const counts = [];
    for (const order of ['i', '-i']) {
      const comparison = await localComparison(rows('i'), rows('xor(i, 1)', order), {
        ...pinned('id'),
        hashes,
        limits,
      });
      counts.push(differingOf(await comparison.run(never)));
      expect(await exportOf(comparison)).toHaveLength(60);
    }
    expect(counts).toEqual([{ b: 60 }, { b: 60 }]);
  });

  test('an export names a near key with rows to spare, and none that found a partner', async () => {
    const old = values('x, y', '1.5::DOUBLE, 1', '1.5, 1', '2.5, 1', '2.5, 2', '9, 1');
    const next = values('x, y', '1.5000001::DOUBLE, 1', '2.5000001, 1', '2.5000002, 2');
    const lines = await exportOf(await localComparison(old, next, { ...pinned('x'), hashes }));
    expect(lines).toEqual([
      { kind: 'only_old', key: ['9'], copies: { old: 1, new: 0 } },
      { kind: 'copies', key: ['1.5'], copies: { old: 2, new: 1 } },
    ]);
  });

  test('8,939 of 10,000 rows differ, and 150,000 of 300,000', async () => {
    for (const [count, rows] of [
      [8939, 10_000],
      [150_000, 300_000],
    ]) {
      const result = await compare(
        table("'a,\"' || i", rows),
        table(`'a,"' || i || (CASE WHEN i < ${count} THEN '\\' ELSE '' END)`, rows),
      );
      expect(columnOf(result, 'v')).toMatchObject({ differing_rows: count, estimated: false });
    }
  });

  test('a large table gets an exact count on request, and an export of every row either way', async () => {
    const sides = [table('i'), `${table('i + (i % 3 = 0)::INT', 130_000)} WHERE i >= 6`] as const;
    const options = { ...pinned('id'), hashes, limits: { exactRows: 1000, pageBytes: 1_000_000 } };
    expect(columnOf(await compareSelects(...sides, { ...options, exact: true }), 'v')).toMatchObject({
      differing_rows: 33_332,
      estimated: false,
    });
    const lines = await exportOf(await localComparison(...sides, options));
    const keysOf = (kind: string) => new Set(lines.flatMap((line) => (line.kind === kind ? line.key : [])));
    expect(['value', 'only_old', 'only_new'].map((kind) => keysOf(kind).size)).toEqual([33_332, 6, 30_000]);
    expect(lines).toHaveLength(63_338);
    expect(lines.find(({ key }) => key[0] === '99999')).toMatchObject({ column: 'v', old: '99999', new: '100000' });
  });

  test('with no key, one wrong value in a million rows blames its column alone', async () => {
    const rows = (extra: number) =>
      `SELECT 'r' || i % 4 AS region, 1e3 * ${noise(1)} + ${extra} * (i = 7)::INT AS x, 1e3 * ${noise(2)} AS y FROM range(1000000) r(i)`;
    const result = await compare(rows(0), rows(100), { key: undefined });
    expect([result.status, differingOf(result), columnOf(result, 'y').verdict]).toEqual(['FAIL', { x: 1 }, 'equal']);
  });

  test.each(['i IN (5, 1000005)', 'i IN (1000001, 1000005)'])(
    'beside one key on a million rows, two keys differ where %s',
    async (wrong) => {
      const rows = (extra: string) =>
        `SELECT greatest(0, i - 999999) AS id, i + ${extra} AS v FROM range(1001000) r(i)`;
      const result = await compare(rows('0'), rows(`(${wrong})::INT * 5000000`));
      expect(columnOf(result, 'v')).toMatchObject({ differing_rows: 2, estimated: false });
    },
  );

  describe('under a key with more rows than a page holds', () => {
    const rows = (x: string, y: string, count = 20_000) =>
      `SELECT 1 AS id, ${x} AS x, ${y} AS y FROM range(${count}) r(i)`;
    const [X, Y] = [`(1e3 * ${noise(1)})`, `(1e3 * ${noise(2)})`];
    const noisy = (value: string) => `${value} * (1 + 7e-7 * (2 * ${noise(3)} - 1))`;
    const paged = (old: string, next: string) =>
      compare(old, next, { limits: { pageBytes: 100_000, fetchRows: 1000 } });

    test.each([
      ['noise', noisy(X), noisy(Y), {}],
      ['one wrong value', `${noisy(X)} + 100 * (i = 7)::INT`, noisy(Y), { x: 1 }],
      ['a factor on every row', `${X} * 100`, Y, { x: 1 }],
    ])('%s is judged rightly', async (_, x, y, differing) => {
      const result = await paged(rows(X, Y), rows(x, y));
      expect([result.error, differingOf(result)]).toEqual([undefined, differing]);
    });

    test('its rows are counted in full, and paired in order for max_gap', async () => {
      const options = { ...pinned('id'), hashes, limits: { pageBytes: 100_000 }, maxGaps: [{ column: 'x', gap: 1 }] };
      const comparison = await localComparison(rows('i', '0'), rows('i + 1', '0'), options);
      expect(columnOf(await comparison.run(never), 'x')).toMatchObject({ largest_gap: '1', gap_within: 1 });
      const lost = await exportOf(await localComparison(rows('i', '0'), rows('i', '0', 19_999), options));
      expect(lost).toEqual([{ kind: 'copies', key: ['1'], copies: { old: 20_000, new: 19_999 } }]);
    });

    test('a lost row blames no column', async () => {
      const result = await paged(rows(X, Y), rows(noisy(X), Y, 19_999));
      expect([result.status, differingOf(result)]).toEqual(['FAIL', {}]);
    });

    test.each(['CASE WHEN i IN (3, 9000) THEN 9003 - i ELSE i END', '19999 - i'])('a trade shows: %s', async (y) => {
      const result = await paged(rows('i', 'i'), rows('i', y));
      expect([result.status, Object.values(differingOf(result)).at(0)]).toEqual(['FAIL', 1]);
    });

    test('fractions that all changed rows never pass', async () => {
      const result = await paged(rows('i / 7', 'i / 7'), rows('i / 7', '(19999 - i) / 7'));
      expect(result).toMatchObject({ status: 'ERROR', error: expect.stringMatching(/20,000 rows share one key/) });
    });
  });

  test('cancelling ends it, and leaves the columns with no verdict', async () => {
    const stop = new AbortController();
    const step = way === 'join' ? 'joining' : 'streaming';
    const listener = (event) => event.type === 'progress' && event.progress.step.startsWith(step) && stop.abort();
    const sides = [noisyTable(100_000), noisyTable(100_000, 0.7)] as const;
    const result = await (await localComparison(...sides, { ...pinned('id'), hashes, listener })).run(stop.signal);
    expect([result.status, verdictsOf(result)]).toEqual(['ERROR', { id: 'equal' }]);
  });
});

test('where half the keys are one-sided, the join is chosen at once', async () => {
  const { sent, listener } = purposes();
  const next = `SELECT i AS id, i + (i = 70000)::INT AS v FROM range(50000, 150000) r(i)`;
  const result = await compareSelects(table('i'), next, { ...pinned('id'), listener });
  expect(result.key).toMatchObject({ matched: 50_000, only_old: 50_000, only_new: 50_000, estimated: false });
  expect(differingOf(result)).toEqual({ v: 1 });
  expect(sent.filter((purpose) => /^(estimate|list differing keys)/.test(purpose))).toEqual([]);
});

test.each([45_000, 49_990])('an export lacks nothing where the key counts were estimates, from %i', async (from) => {
  const next = `SELECT i AS id, i + (i % 7 = 0)::INT AS v FROM range(${from}, ${from + 50_000}) r(i)`;
  const limits = { exactRows: 0, exactKeys: 1000 };
  const comparison = await localComparison(table('i', 50_000), next, { ...pinned('id'), hashes: 'portable', limits });
  expect((await comparison.run(never)).key?.estimated).toBe(true);
  const lines = (await exportOf(comparison)).filter(({ kind }) => kind === 'value');
  expect(lines).toHaveLength(Math.ceil(50_000 / 7) - Math.ceil(from / 7));
});

test('whole rows too wide for a checksum are streamed', async () => {
  const wide = `SELECT i // 2 AS id, ${Array.from({ length: 60 }, (_, at) => `i / ${at + 2} AS c${at}`)} FROM range(100) r(i)`;
  const sides = await localSides(wide, wide);
  const narrow = portable(sides.new);
  const drivers = { ...sides, new: { ...narrow, dialect: { ...narrow.dialect, maxStatementBytes: 30_000 } } };
  const limits = { ...limitsFor(true), repeatedKeys: 5 };
  const result = await createComparison(drivers, { name: 't', ...pinned('id') }, undefined, limits).run(never);
  expect([result.status, result.error]).toEqual(['PASS', undefined]);
});

test('two DuckDB databases are joined, as are a database and a file', async () => {
  const folder = tempDir();
  const selects = { old: noisyTable(20_000), new: noisyTable(20_000, 0.7, 77) };
  const drivers = [];
  for (const side of ['old', 'new'] as const) {
    const path = join(folder, `${side}.duckdb`);
    await runSql(`ATTACH '${path}' AS db; CREATE TABLE db.t AS ${selects[side]}`);
    drivers.push(await openDriver({ type: 'duckdb', path }));
  }
  const file = await openFile(await writeParquet(join(folder, 't.parquet'), selects.old));
  for (const old of [drivers[0], file]) {
    const { sent, listener } = purposes();
    const result = await createComparison({ old, new: drivers[1] }, { name: 't', ...pinned('id') }, listener).run(
      never,
    );
    expect(differingOf(result)).toEqual({ c: 1 });
    expect(sent).toContain('join the two sides');
  }
  await Promise.all(drivers.map((driver) => driver.close()));
});

test('if the join is refused, the stream gives the same answer', async () => {
  const sides = await localSides(noisyTable(50_000), `${noisyTable(50_000, 0.7, 77)} WHERE i > 2`);
  const old = Object.create(sides.old, {
    query: {
      value: (sql, context) =>
        /key_id/.test(sql) ? Promise.reject(new Problem('query', 'Access denied.')) : sides.old.query(sql, context),
    },
    describe: { value: sides.old.describe.bind(sides.old) },
  });
  const result = await createComparison({ ...sides, old }, { name: 't', ...pinned('id') }).run(never);
  expect([result.key?.only_old, differingOf(result)]).toEqual([3, { c: 1 }]);
});

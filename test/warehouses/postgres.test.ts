// PostgreSQL's own types, its snapshot and its ways to fail. conformance.test.ts holds it against the other engines.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { limitsFor } from '../../src/engine/limits.ts';
import { columnOf, differingOf, IN_SQL, never, openFile, pinned, values } from '../support/compare.ts';
import { tempDir, writeParquet } from '../support/duck.ts';
import { eventually, usePostgres, watch } from './harness/fixture.ts';

const postgres = await usePostgres();
const { execute } = postgres;

await execute(`CREATE EXTENSION citext; CREATE EXTENSION hstore; CREATE SCHEMA sales;
  CREATE TYPE mood AS ENUM ('sad', 'Happy'); CREATE DOMAIN cents AS numeric(9,2); CREATE TYPE pair AS (a int, "b c" text);
  CREATE TYPE priced AS (amount numeric); CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)`);

const makeTable = (columns: string, ...rows: string[]) =>
  execute(`DROP TABLE IF EXISTS t CASCADE; CREATE TABLE t (${columns}); INSERT INTO t VALUES (${rows.join('), (')})`);

const fileOf = async (select: string) => openFile(await writeParquet(join(tempDir(), 't.parquet'), select));

/** Table t against a DuckDB SELECT, in SQL and read whole. The two must judge alike. */
async function against(select: string, spec = {}) {
  const drivers = { old: await postgres.open(), new: await fileOf(select) };
  const [inSql, held] = await Promise.all(
    [IN_SQL, {}].map((limits) =>
      createComparison(drivers, { name: 't', ...pinned('k'), ...spec }, undefined, {
        ...limitsFor(true),
        ...limits,
      }).run(never),
    ),
  );
  expect([inSql.error, held.error]).toEqual([undefined, undefined]);
  expect([held.status, differingOf(held)]).toEqual([inSql.status, differingOf(inSql)]);
  return inSql;
}

const keysOf = (result, column: string) =>
  columnOf(result, column)
    .examples.map(({ key }) => key[0])
    .sort();

describe('a bare numeric', () => {
  test('keeps its fractions', async () => {
    await makeTable('k int, v numeric', '1, 1.25', '2, 2', '3, 0.4', '4, NULL');
    const result = await against(
      `SELECT k, v::DECIMAL(9,2) AS v FROM (${values('k, v', '1, 1.25', '2, 2', '3, 0', '4, NULL')})`,
    );
    expect(columnOf(result, 'v')).toMatchObject({
      types: { old: 'numeric' },
      old: { sum: '3.65' },
      examples: [{ key: ['3'], old: '0.40', new: '0.00' }],
    });
  });

  test('of whole numbers is an exact key, however they were written', async () => {
    await makeTable('k numeric, v numeric', '12345678901234567890123.00, 1e15', '7.0, 1e15');
    const select = `SELECT k::DECIMAL(38,0) AS k, v FROM (${values('k, v', "'12345678901234567890123', 1000000000000000", "'7', 1000000000000001")})`;
    expect(await against(select)).toMatchObject({ key: { matched: 2 }, columns: [{}, { differing_rows: 1 }] });
  });

  test('forgives nothing for the places that it happens to use', async () => {
    await makeTable('k int, v numeric', '1, 0.000001', '2, 0.000002');
    expect(differingOf(await against(values('k, v', '1, 0.0000014e0', '2, 0.000002e0')))).toEqual({ v: 1 });
  });

  test('with more digits than any DECIMAL agrees with its rounding, and with nothing else', async () => {
    await makeTable('k int, v numeric', '1, round(1, 60) / 3', '2, round(2, 60) / 3');
    for (const type of ['DOUBLE', 'DECIMAL(18,6)']) {
      const select = `SELECT k, v::${type} AS v FROM (${values('k, v', '1, 1 / 3', '2, 0.6666')})`;
      expect(keysOf(await against(select), 'v')).toEqual(['2']);
    }
  });

  test('from an expression or a query is measured too, within the filter', async () => {
    await makeTable('k int, v int', '1, 1', '2, 2', '3, 0');
    const select = values('k, v', '1, 0.5', '2, 0.26');
    const where = { old: 'k < 3' };
    expect(keysOf(await against(select, { where, columns: { v: { sql: { old: '0.5 / v' } } } }), 'v')).toEqual(['2']);
    const query = { old: 'SELECT k, 0.5 / sum(v) AS v FROM t WHERE k < 3 GROUP BY k' };
    expect(keysOf(await against(select, { query }), 'v')).toEqual(['2']);
  });

  test('is not read in a dry run', async () => {
    await execute('DROP TABLE t; CREATE VIEW t AS SELECT 1 AS k, 1.0 / (random() * 0)::numeric AS v');
    const drivers = { old: await postgres.open(), new: await fileOf('SELECT 1 AS k, 1.5 AS v') };
    const statements = await createComparison(drivers, { name: 't', ...pinned('k') }).dryRun(never);
    expect(statements.old.length).toBeGreaterThan(1);
    await execute('DROP VIEW t');
  });
});

test('NaN in a numeric equals NaN and no number', async () => {
  const columns = 'k int, small numeric(18,2), large numeric(38,2), bare numeric';
  await makeTable(
    columns,
    "1, 'NaN', 'NaN', 'Infinity'",
    "2, 'NaN', 'NaN', 'NaN'",
    '3, 1.5, 12345678901234567890.5, 1.5',
  );
  const result =
    await against(`SELECT k, small::DOUBLE AS small, large::DECIMAL(38,2) AS large, bare::DOUBLE AS bare FROM (
    ${values('k, small, large, bare', "1, 'NaN', NULL, 'inf'", "2, '0', '0', '0'", "3, '1.5', '12345678901234567890.5', '1.5'")})`);
  expect(['small', 'large', 'bare'].map((name) => keysOf(result, name))).toEqual([['2'], ['1', '2'], ['2']]);
});

test('a NaN, or a value past all DOUBLEs, blurs no other value of its column', async () => {
  await makeTable(
    'k int, v numeric(14,2), w numeric',
    "1, 'NaN', 1e400",
    '2, 9000000000.01, 900000000000001',
    '3, 1.5, 2',
  );
  await execute('CREATE TABLE sales.t AS SELECT k, v + (k = 2)::int * 0.01 AS v, w + (k = 2)::int AS w FROM t');
  const drivers = { old: await postgres.open(), new: await postgres.open({ schema: 'sales' }) };
  for (const limits of [IN_SQL, {}]) {
    const comparison = createComparison(drivers, { name: 't', ...pinned('k') }, undefined, {
      ...limitsFor(true),
      ...limits,
    });
    expect(differingOf(await comparison.run(never))).toEqual({ v: 1, w: 1 });
  }
  await execute('DROP TABLE sales.t');
});

test('bytes meet the CSV that PostgreSQL writes of them', async () => {
  await makeTable('k int, v bytea', "1, '\\x4142'", "2, '\\x413432'", "3, '\\x00ff10'");
  const path = join(tempDir(), 't.csv');
  writeFileSync(path, 'k,v\n1,\\x4142\n2,\\x4142\n3,\\x00ff10\n');
  const drivers = { old: await postgres.open(), new: await openFile(path) };
  expect(keysOf(await createComparison(drivers, { name: 't', ...pinned('k') }).run(never), 'v')).toEqual(['2']);
});

test('arrays meet the CSV that PostgreSQL writes of them', async () => {
  const arrays = {
    'int[]': '1, NULL',
    'numeric[]': '0.50, -12345678901234567890.125',
    'float8[]': "0.1, 1e300, 'NaN', '-Infinity'",
    'boolean[]': 'true, false',
    'text[]': String.raw`'a', 'b, c', '', 'NULL', NULL, '{"x"}', 'back\slash', E'two\nlines', U&'no\00A0break'`,
    'char(3)[]': "'a', 'abc'",
    'uuid[]': "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', NULL",
    'date[]': "'2026-01-31', '1999-12-31'",
    'timestamptz[]': "'2026-01-31 10:00:00.123456+02', NULL",
    'mood[]': "'sad', 'Happy'",
    'jsonb[]': `'{"a": [1.0, "b"]}', '"text"'`,
  };
  const columns = Object.entries(arrays).map(([type, items], at) => `CAST(ARRAY[${items}] AS ${type}) AS c${at}`);
  const names = columns.map((_, at) => `c${at}`);
  const path = join(postgres.folder, 'arrays.csv');
  await execute(`DROP TABLE IF EXISTS t CASCADE; CREATE TABLE t AS SELECT k, ${columns} FROM generate_series(1, 2) k;
    COPY t TO '${path}' (FORMAT csv, HEADER); UPDATE t SET ${names.map((name) => `${name} = ${name}[2:]`)} WHERE k = 2`);
  const drivers = { old: await postgres.open(), new: await openFile(path) };
  const result = await createComparison(drivers, { name: 't', ...pinned('k') }).run(never);
  expect(names.map((name) => [name, keysOf(result, name)])).toEqual(names.map((name) => [name, ['2']]));
});

test('a rule for JSON suits an array that is compared as JSON', async () => {
  await makeTable('k int, v int[]', "1, '{{1,2},{3,4}}'");
  const columns = { v: { compare: ['json', 'unordered'] } };
  expect((await against(`SELECT 1 AS k, '[[3, 4], [1, 2]]' AS v`, { columns })).status).toBe('PASS');
});

test('the largest and the smallest floats fail no statement', async () => {
  const rows = ["1, '1.7976931348623157e308'", "2, '1.7976931348623157e308'", "3, '5e-324'", "4, '-1e300'", "5, '1.5'"];
  await makeTable('k int, v float8', ...rows);
  const select = (type: string) =>
    `SELECT k, TRY_CAST(v AS ${type}) AS v FROM (${values('k, v', ...rows.slice(2), "1, '0'", "2, '1'")})`;
  expect(keysOf(await against(select('DOUBLE')), 'v')).toEqual(['1', '2']);
  for (const type of ['FLOAT', 'DECIMAL(18,6)', 'DECIMAL(38,10)'])
    expect(keysOf(await against(select(type)), 'v')).toEqual(['1', '2', '4']);
});

test('arrays compare by their elements, and their dimensions count', async () => {
  await makeTable(
    'k int, flat int[], grid int[], amounts numeric[], moods mood[]',
    "1, '{1,NULL}', '{{1,2},{3,4}}', '{1.5,2}', '{sad}'",
    "2, '{}', '{{1,2,3,4}}', '{0.25}', '{Happy,sad}'",
    "3, '{1,2,3,4}', NULL, '{}', NULL",
  );
  const rows = [
    "1, [1, NULL], [[1, 2], [3, 4]], [1.5, 2], ['sad']",
    "2, NULL, [[1, 2], [3, 4]], [0.2], ['sad', 'Happy']",
    '3, [1, 2, 3, 4], NULL, [], NULL',
  ];
  const result = await against(values('k, flat, grid, amounts, moods', ...rows));
  for (const name of ['flat', 'grid', 'amounts', 'moods']) expect(keysOf(result, name), name).toEqual(['2']);

  await execute("UPDATE t SET flat = '{{1,2},{3,4}}' WHERE k = 3");
  expect(keysOf(await against(values('k, flat, grid, amounts, moods', ...rows)), 'flat')).toEqual(['2', '3']);
});

test('jsonb, UUIDs, enums, domains, composites and hstores meet their counterparts', async () => {
  const uuid = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';
  await makeTable(
    'k int, doc jsonb, id uuid, mood mood, price cents, pair pair, priced priced, tags hstore, code char(4), seen timestamptz',
    ...[1, 2].map(
      (k) =>
        `${k}, '{"b": [1.0], "a": null}', '${uuid}', 'Happy', 1.5, (1, NULL), ROW(0.25), 'a=>1, b=>NULL', 'ab', 'infinity'`,
    ),
  );
  const result = await against(
    values(
      'k, doc, id, mood, price, pair, priced, tags, code, seen',
      `1, '{"a":null,"b":[1]}', upper('${uuid}'), 'Happy', 1.5, {a: 1, "b c": NULL::TEXT}, {amount: 0.25}, MAP {'b': NULL, 'a': '1'}, 'ab', 'infinity'::TIMESTAMP`,
      `2, '{"b":[1]}', '${uuid.replace('a11', 'a12')}', 'happy', 1.51, {a: 2, "b c": NULL}, {amount: 0.2}, MAP {'a': '1'}, ' ab', '9999-12-31'`,
    ),
  );
  const [, ...compared] = result.columns;
  expect(compared.map(({ name }) => [name, keysOf(result, name)])).toEqual(compared.map(({ name }) => [name, ['2']]));
  expect(compared.map(({ types }) => types.old)).toEqual([
    'jsonb',
    'uuid',
    'enum(mood)',
    'numeric(9,2)',
    'row("a" integer, "b c" text)',
    'row("amount" numeric)',
    'hstore',
    'character(4)',
    'timestamp with time zone',
  ]);
});

test('a composite of NULLs is not NULL', async () => {
  await makeTable('k int, v pair', '1, ROW(NULL, NULL)', '2, ROW(NULL, NULL)', '3, NULL');
  const result = await against(values('k, v', '1, {a: NULL::INT, "b c": NULL::TEXT}', '2, NULL', '3, NULL'));
  expect(keysOf(result, 'v')).toEqual(['2']);
});

test('no collation makes two texts one, or orders them', async () => {
  await makeTable('k text COLLATE loose, v citext, w text', "'a', 'x', 'École'", "'A', 'y', 'b'", "'á', 'Z', 'Z'");
  const select = values('k, v, w', "'a', 'X', 'éCOLE'", "'A', 'y', 'b'", "'á', 'Z', 'Z'");
  const result = await against(select);
  expect(result.key).toMatchObject({ matched: 3, duplicates_old: 0 });
  expect(differingOf(result)).toEqual({ v: 1, w: 1 });
  expect(columnOf(result, 'w').old).toMatchObject({ min: 'Z', max: 'École' });
  const caseless = await against(select, { ...pinned('w'), columns: { w: { compare: ['caseless'] } } });
  expect(caseless.key).toMatchObject({ matched: 3 });
});

test('a wide table is split where a statement has too many columns', async () => {
  const select = (from: string, cent: string) =>
    `SELECT i AS k, ${Array.from({ length: 160 }, (_, n) => `CAST(i * 0.5 + ${n} + ${n === 99 ? cent : 0} AS FLOAT8) AS c${n}`)} FROM ${from} r(i)`;
  await execute(`DROP TABLE t; CREATE TABLE t AS ${select('generate_series(0, 2999)', '0')}`);
  expect(differingOf(await against(select('range(3000)', '(i = 7)::INT')))).toEqual({ c99: 1 });
});

describe('tables', () => {
  test('are listed without their partitions, and found by any case unless two share it', async () => {
    await execute(`CREATE TABLE sales."Orders" (n int) PARTITION BY LIST (n); CREATE TABLE sales.part PARTITION OF sales."Orders" DEFAULT;
      CREATE VIEW sales.twin AS SELECT 1 AS a; CREATE MATERIALIZED VIEW sales."Twin" AS SELECT 1 AS b`);
    const driver = await postgres.open({ schema: 'sales' });
    expect((await driver.listTables(watch())).sort()).toEqual(['Orders', 'Twin', 'twin']);
    const columnIn = async (name: string) => (await driver.describe(name, watch())).columns[0].name;
    expect(await Promise.all(['orders', 'postgres.SALES."orders"', 'twin', 'Twin'].map(columnIn))).toEqual([
      'n',
      'n',
      'a',
      'b',
    ]);
    await expect(columnIn('TWIN')).rejects.toThrow('could be');
    for (const name of ['nope', "o'no", 'public.orders', 'other.sales.orders'])
      await expect(columnIn(name)).rejects.toMatchObject({ kind: 'no_such_table' });
  });

  test('whose rows a policy would hide are refused', async () => {
    await makeTable('k int', '1', '2');
    await execute('ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY some_rows ON t USING (k = 1)');
    const drivers = { old: await postgres.open(), new: await fileOf('SELECT 1 AS k') };
    const { error } = await createComparison(drivers, { name: 't', ...pinned('k') }).run(never);
    expect(error).toMatch(/row-level security policy.*BYPASSRLS/);
  });

  test('cannot be written, even by a role that may', async () => {
    await makeTable('k int', '1');
    const driver = await postgres.open({ host: postgres.folder, user: 'admin' });
    await expect(driver.query('DELETE FROM t', watch())).rejects.toThrow('read-only transaction');
    await expect(driver.query('SELECT 1; COMMIT; DELETE FROM t', watch())).rejects.toThrow('multiple commands');
    expect(await execute('SELECT k FROM t')).toEqual([[1]]);
  });
});

describe('a write during a comparison', () => {
  const ROWS = 'SELECT i AS k, i AS a, i AS b FROM';

  /** Runs `write` just before the main pass, on a table with one wrong row in column a. */
  async function compareDuring(write: string) {
    await execute(`DROP TABLE IF EXISTS t, next, last; CREATE TABLE t AS ${ROWS} generate_series(0, 499) r(i);
      CREATE TABLE next AS SELECT k, a, b + (k < 2)::int AS b FROM t; UPDATE t SET a = -1 WHERE k = 5`);
    const driver = await postgres.open();
    let written: Promise<unknown> | undefined;
    async function query(sql, context) {
      if (sql.includes('string_agg')) written ??= execute(write);
      await written;
      return driver.query(sql, context);
    }
    const drivers = { old: { ...driver, query }, new: await fileOf(`${ROWS} range(500) r(i)`) };
    const result = await createComparison(drivers, { name: 't', ...pinned('k') }, undefined, {
      ...limitsFor(true),
      ...IN_SQL,
    }).run(never);
    await eventually(postgres.busy).toEqual([]);
    return { differing: differingOf(result), again: result.notes.join().includes('started again') };
  }

  test('is not seen', async () => {
    const write = 'UPDATE t SET a = k, b = -b; DELETE FROM t WHERE k > 400';
    expect(await compareDuring(write)).toEqual({ differing: { a: 1 }, again: false });
  });

  test.each([
    ['empties and fills the table', 'TRUNCATE t; INSERT INTO t TABLE next'],
    ['swaps another in', 'ALTER TABLE t RENAME TO last; ALTER TABLE next RENAME TO t'],
    [
      'ends the snapshot',
      "UPDATE t SET a = k, b = b + (k < 2)::int; SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE query LIKE 'SELECT pg_export%'",
    ],
  ])('that %s starts it again', async (_, write) => {
    expect(await compareDuring(write)).toEqual({ differing: { b: 2 }, again: true });
  });
});

describe('a query', () => {
  const SQL = 'SELECT pg_sleep(600)';
  const reason = new Error('Left the screen.');

  test('is stopped on the server before an abort rejects, and so are the rest on closing', async () => {
    const driver = await postgres.open({ max_concurrent_queries: 2 });
    const contexts = [watch(), watch(), watch()];
    const queries = contexts.map((context) => driver.query(SQL, context).catch((error) => error));
    await eventually(postgres.busy).toEqual([SQL, SQL]);
    const running = async () => (await execute("SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'")).flat();
    const before = await running();
    contexts[0].abort(reason);
    expect(await queries[0]).toBe(reason);
    expect((await running()).filter((pid) => before.includes(pid))).toHaveLength(1);
    await driver.close();
    expect(await running()).toEqual([]);
  });

  test("that someone else cancels is not a column's fault, and one whose connection is cut runs again", async () => {
    const driver = await postgres.open();
    const signal = (how: string) =>
      execute(`SELECT pg_${how}_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep'`);
    const context = watch();
    const query = driver.query(SQL, context).catch((error) => error);
    await eventually(() => signal('terminate')).toHaveLength(1);
    await eventually(() => context.waiting).toContain('reconnecting');
    await eventually(() => signal('cancel')).toHaveLength(1);
    expect(await query).toMatchObject({
      kind: 'limit',
      message: expect.stringMatching(/user request.*not by driftscope/),
    });
  });
});

import { describe, expect, it } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { duckdb } from '../../src/queries/dialects/duckdb/dialect.ts';
import { spark } from '../../src/queries/dialects/spark/dialect.ts';
import { trino } from '../../src/queries/dialects/trino/dialect.ts';
import { readOnlyQuery } from '../../src/queries/written/read-only.ts';
import { tablesRead } from '../../src/queries/written/tables-read.ts';
import { tokenize } from '../../src/queries/written/tokens.ts';
import { never } from '../support/compare.ts';

const DIALECTS = { duckdb, spark, trino };

it('cuts any text into tokens, with their places', () => {
  const sql = "select \"é\" -- a\n/* b\n*/ größe,'x\n'\n'open";
  const tokens = tokenize(sql, trino.syntax);
  expect(tokens.map(({ text }) => text).join('')).toBe(sql);
  expect(tokens.flatMap(({ type, offset, line }) => (type === 'space' ? [] : `${type} ${offset} ${line}`))).toEqual([
    'word 0 1',
    'name 7 1',
    'comment 11 1',
    'comment 16 2',
    'word 24 3',
    'symbol 29 3',
    'string 30 3',
    'unclosed 35 5',
    'word 36 5',
  ]);
});

describe.each(Object.entries(DIALECTS))('on %s', (_, { syntax }) => {
  it.each([
    'SELECT 1',
    'VALUES (1), (2)',
    'TABLE t',
    'FROM t SELECT a',
    '((SELECT 1)) UNION ALL (SELECT 2)',
    'WITH RECURSIVE a (n) AS (SELECT 1), b AS NOT MATERIALIZED (WITH c AS (VALUES 1) TABLE c) (SELECT * FROM b)',
    'WITH a (SELECT 1), b (n) (SELECT 2) SELECT * FROM a',
    'WITH delete AS (SELECT 1), recursive AS (SELECT 2) SELECT * FROM delete',
    "SELECT update, replace(a, 'x', ''), (delete), t.into, 1 AS into, insert(a, 1), set, call, delete FROM t",
    `SELECT 'DROP TABLE t; --', 'it''s )' /* ; ) */ FROM t`,
    'SELECT CAST(a AS timestamp(3) WITH TIME ZONE) FROM UNNEST(b) WITH ORDINALITY',
    'UNPIVOT t ON a, b INTO NAME k VALUE v',
  ])('lets through %j', (sql) => {
    expect(readOnlyQuery(`-- before\n${sql} /* a */ ; ; -- after`, syntax)).toBe(sql);
  });

  it.each([
    ['INSERT INTO t SELECT 1', 'has INSERT where a SELECT should start (its line 1)'],
    ['-- SELECT\ndelete from t', 'has DELETE where a SELECT should start (its line 2)'],
    ['CREATE TABLE t AS SELECT 1', 'has CREATE'],
    ['CALL system.sync()', 'has CALL'],
    ['SET a = 1', 'has SET'],
    ['EXPLAIN ANALYZE SELECT 1', 'has EXPLAIN'],
    ["UNLOAD (SELECT 1) TO 'x'", 'has UNLOAD'],
    ["COPY (SELECT 1) TO 'x'", 'has COPY'],
    ['((DROP TABLE t))', 'has DROP'],
    ['WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a', 'has INSERT where'],
    ['WITH a AS (SELECT 1) MERGE INTO t USING a ON true', 'has MERGE'],
    ['WITH a AS (DELETE FROM t RETURNING *) SELECT * FROM a', 'has DELETE'],
    ['SELECT * FROM (WITH a AS (SELECT 1) UPDATE t SET a = 1)', 'has UPDATE'],
    ['FROM t INSERT INTO u SELECT *', 'has INSERT INTO, which writes'],
    ["FROM t INSERT OVERWRITE DIRECTORY 'x' SELECT *", 'has INSERT OVERWRITE, which writes'],
    ["FROM t WHERE a > 1. INSERT OVERWRITE DIRECTORY 'x' SELECT *", 'has INSERT OVERWRITE, which writes'],
    ['SELECT * INTO u FROM t', 'has INTO, which writes'],
    ["SELECT TRANSFORM (a) USING 'cat' AS b FROM t", 'has TRANSFORM … USING, which runs a program'],
    ['SELECT 1;\nSELECT 2', 'has a second statement (its line 2)'],
    ['SELECT 1 --\r; DROP TABLE t', 'has a second statement'],
    ['SELECT (1; DROP TABLE t)', 'has a semicolon inside brackets'],
    ['SELECT 1) a, (SELECT 2', 'has a ")" that closes nothing'],
    ['SELECT (1]', 'has a "]" that closes nothing'],
    ['SELECT (1', 'has a "(" that is never closed'],
    ["SELECT 'a''", 'has a quote that is never closed'],
    ['SELECT "a', 'has a quote that is never closed'],
    ['SELECT 1 /*/', 'has a comment that is never closed'],
    ['SELECT \u2028$a$, 1 $a$', 'has an invisible character'],
    ['SELECT \u200b$a$, 1 $a$', 'has an invisible character'],
    ['SELECT 1 \0', 'has a NUL character'],
    ['WITH a SELECT 1', 'has a WITH clause that is not'],
    ['WITH a AS (SELECT 1)', 'has no SELECT'],
    ['orders', 'has no SELECT'],
    [' -- nothing\n;', 'is empty'],
    [`${'('.repeat(600)}SELECT 1${')'.repeat(600)}`, 'has brackets more than 500 deep'],
  ])('refuses %j', (sql, cause) => {
    expect(() => readOnlyQuery(sql, syntax)).toThrow(cause);
  });
});

it.each([
  [String.raw`SELECT 'a\'; DROP TABLE t; --'`, ['spark']],
  [String.raw`SELECT 'a\', ';'`, ['duckdb', 'trino']],
  [String.raw`SELECT "a\"; DROP TABLE t; --"`, ['spark']],
  [String.raw`SELECT r'a\'; DROP TABLE t; --'`, []],
  [String.raw`SELECT E'a\'; DROP TABLE t; --'`, ['duckdb', 'spark']],
  [String.raw`SELECT date'a\'; DROP TABLE t; --'`, ['spark']],
  ['SELECT $$;$$, $a$ $$; $a$', ['duckdb']],
  ['SELECT a$b$; DROP TABLE t; $b$', []],
  ['SELECT 1 /* /* */ ; DROP TABLE t; */', ['duckdb', 'spark']],
  ['SELECT 1 /* /* */ + 1', ['trino']],
  ['SELECT 1 /* /*+ */ ; DROP TABLE t; */', ['duckdb']],
  ['SELECT /*+ BROADCAST(t) */* FROM t', ['duckdb', 'spark', 'trino']],
  ['SELECT 1 -- \\\n; DROP TABLE t', ['spark']],
  ['SELECT `;`, 1', ['spark', 'trino']],
])("reads %j by each engine's own rules", (sql, accepting) => {
  const accepts = ({ syntax }) => {
    try {
      return readOnlyQuery(sql, syntax) !== '';
    } catch {
      return false;
    }
  };
  expect(Object.values(DIALECTS).flatMap((dialect) => (accepts(dialect) ? dialect.name : []))).toEqual(accepting);
});

it.each([
  ['FROM a, b.c x JOIN (d CROSS JOIN "E".f) ON p.q = 1, g WHERE h IN (FROM i) ORDER BY j, k', 'a b.c d e.f g i'],
  ['WITH a AS (FROM a), b AS (FROM a, c) FROM a, b, s.a, (WITH d AS (FROM b) FROM d), d', 'a c s.a d'],
  ['WITH RECURSIVE a AS (FROM b UNION FROM a) FROM a', 'b'],
  ['SELECT extract(year FROM a.b), c IS NOT DISTINCT FROM d, e.from, f FROM range(3), (VALUES (g), (h))', ''],
  ['PIVOT a ON b, c USING sum(d)', 'a'],
  ['FROM x: a JOIN b ON a.id::INT = b.id', 'a b'],
])('finds the tables of %j', (sql, tables) => {
  const found = tablesRead(sql, duckdb.syntax).map(({ path }) => path.join('.'));
  expect(found.join(' ')).toBe(tables);
});

it.each([false, true])('asks neither side anything when a query is refused (mask: %s)', async (mask) => {
  const calls = [];
  const noting = (name) => () => calls.push(name);
  const driver = { label: 'side', dialect: trino, remote: true };
  for (const name of ['listTables', 'describe', 'describeQuery', 'query']) driver[name] = noting(name);
  const spec = { name: 't', mask, query: { old: 'SELECT 1', new: 'DELETE FROM t' } };
  const comparison = createComparison({ old: driver, new: driver }, spec);
  const message =
    "The new side's query has DELETE where a SELECT should start (its line 1). It was not sent: a query must be one statement that only reads.";
  expect(await comparison.run(never)).toMatchObject({ status: 'ERROR', error: message });
  await expect(comparison.dryRun(never)).rejects.toThrow(message);
  await expect(comparison.keyCandidates(never)).rejects.toThrow(message);
  expect(calls).toEqual([]);
});

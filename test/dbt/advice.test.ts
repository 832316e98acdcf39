// The advice on a corner fits the engines in use.
import { expect, test } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { findHazards } from '../../src/dbt/hazards/find.ts';
import { runCorners } from '../../src/engine/corners.ts';
import { maskedSavedResult } from '../../src/present/saved/masked.ts';
import { CORNERS } from '../../src/queries/corners/catalogue.ts';
import { columnOf, localSides, never, pinned, portable } from '../support/compare.ts';
import { manifestOf, model } from './manifests.ts';

const ON_SPARK = "Spark's date_sub returns a DATE; use `ts - INTERVAL 7 DAY`.";
const GENERAL = CORNERS.find(({ id }) => id === 'date_sub').advice;

const TIMES = "SELECT i AS id, TIMESTAMP '2026-02-15 14:32:01' + INTERVAL (i) DAY AS t FROM range(50) r(i)";

/** DuckDB answers, under the name of another engine. */
async function sidesNamed(old: string, next: string) {
  const sides = await localSides(TIMES, `SELECT id, CAST(CAST(t AS DATE) AS TIMESTAMP) AS t FROM (${TIMES})`);
  const named = (driver, name) =>
    name === 'files' ? driver : { ...portable(driver), dialect: { ...driver.dialect, name } };
  return { old: named(sides.old, old), new: named(sides.new, next) };
}

test.each([
  ['trino', 'spark', ON_SPARK],
  ['files', 'files', ON_SPARK],
  ['files', 'spark', ON_SPARK],
  ['trino', 'files', ON_SPARK],
  ['spark', 'spark', ON_SPARK],
  ['spark', 'trino', GENERAL],
  ['spark', 'files', GENERAL],
  ['trino', 'duckdb', GENERAL],
  ['trino', 'a new engine', GENERAL],
])('a cause from %s to %s, also when it is saved and then masked', async (old, next, advice) => {
  const result = await createComparison(await sidesNamed(old, next), { name: 't', ...pinned('id') }).run(never);
  for (const shown of [result, maskedSavedResult(result)]) {
    const [cause] = columnOf(shown, 't').causes;
    expect([cause.corner, cause.advice.slice(-advice.length)]).toEqual(['date_sub', advice]);
  }
});

test('masking carries over no saved advice that it does not know', async () => {
  const result = await createComparison(await sidesNamed('files', 'files'), { name: 't', ...pinned('id') }).run(never);
  const column = columnOf(result, 't');
  const columns = [{ ...column, causes: [{ ...column.causes[0], advice: 'Ask Alice.' }] }];
  const [{ advice }] = maskedSavedResult({ ...result, columns }).columns[0].causes;
  expect([advice.includes('Alice'), advice.endsWith(GENERAL)]).toEqual([false, true]);
});

test.each([
  ['trino', 'spark', ON_SPARK],
  ['spark', 'trino', GENERAL],
])('corners from %s to %s', async (old, next, advice) => {
  const [first] = await runCorners(await sidesNamed(old, next), { signal: never }, CORNERS.slice(0, 1));
  expect(first.advice).toBe(advice);
});

test.each([
  ['athena', {}, ON_SPARK],
  ['databricks', {}, ON_SPARK],
  ['duckdb', {}, GENERAL],
  ['athena', { old: 'spark', new: 'trino' }, GENERAL],
])('a hazard in a project on %s, with the engines %j', async (adapter, engines, advice) => {
  const manifest = await manifestOf([model('m', [], { raw_code: 'select date_sub(a, 7)' })], { adapter });
  expect(findHazards(manifest, undefined, engines)).toMatchObject([{ advice }]);
});

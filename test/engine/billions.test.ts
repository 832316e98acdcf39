// The statements that a table too large to build would get, from a dry run in the warehouses' own SQL.
import { describe, expect, test } from 'vitest';
import { ComparisonCache } from '../../src/engine/comparison-cache.ts';
import { dryRun } from '../../src/engine/dry-run.ts';
import { limitsFor } from '../../src/engine/limits.ts';
import { Runner } from '../../src/engine/runner.ts';
import { both, SIDES } from '../../src/model/sides.ts';
import { spark } from '../../src/queries/dialects/spark/dialect.ts';
import { trino } from '../../src/queries/dialects/trino/dialect.ts';
import { never, pinned } from '../support/compare.ts';

const DIALECTS = { trino, spark };
/** Athena's types take one statement. On Databricks, a session takes one and the schema another. */
const FOR_THE_SCHEMA = { trino: 1, spark: 2 };

function driverOf(engine, measure: string) {
  const text = engine === 'trino' ? 'varchar' : 'string';
  const types = ['bigint', 'bigint', ...Array(25).fill(text), ...Array(10).fill('date'), ...Array(120).fill(measure)];
  const columns = types.map((type, index) => ({ name: `c${index}`, type }));
  return { label: engine, dialect: DIALECTS[engine], remote: true, describe: async () => ({ relation: 't', columns }) };
}

function statementsFor(engines, rows: number) {
  const drivers = both((side) => driverOf(engines[side], side === 'old' ? 'double' : 'decimal(18,6)'));
  const spec = { name: 't', ...pinned('c0', 'c1') };
  const runner = new Runner(drivers, spec, limitsFor(true), () => {});
  return runner.session(never, (session) => dryRun(session, new ComparisonCache(drivers, spec), {}, rows));
}

/** The values that a statement's tails and sample can put in one row of its answer. */
function valuesInARow(sql: string, rows: number) {
  const tails = [...sql.matchAll(/(?:min|max)\(v_\d+, (\d+)\)|, 1, (\d+)\) AS ARRAY/g)];
  const [, limit = 0, cells = ''] = /CASE WHEN v_\d+ < (\d+) THEN (.*?) END\)/.exec(sql) ?? [];
  const sampled = (Number(limit) / 2 ** 30) * rows * cells.split('coalesce').length;
  return tails.reduce((sum, [, trinos, sparks]) => sum + Number(trinos ?? sparks), sampled);
}

describe.each([
  { old: 'trino', new: 'spark' },
  { old: 'spark', new: 'trino' },
  { old: 'spark', new: 'spark' },
])('157 columns on $old and $new', (engines) => {
  test.each([5e6, 35e6, 2e8, 1e9, 5e9])(
    'take 8 statements a side or fewer at %d rows, with small answers',
    async (rows) => {
      const statements = await statementsFor(engines, rows);
      for (const side of SIDES) {
        expect(FOR_THE_SCHEMA[engines[side]] + statements[side].length).toBeLessThanOrEqual(8);
      }
      const most = Math.max(...[...statements.old, ...statements.new].map((sql) => valuesInARow(sql, rows)));
      expect(most).toBeGreaterThan(1000);
      // At 25 bytes a value, a quarter of Athena's limit.
      expect(most).toBeLessThan(320_000);
    },
  );
});

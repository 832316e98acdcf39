import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { writeDemo } from '../../src/demo/demo.ts';
import { MODELS } from '../../src/demo/pipeline/models.ts';
import { runCli, scratch } from '../support/cli.ts';

const cwd = scratch();
beforeAll(() => writeDemo(cwd));

async function json(...args: string[]) {
  const { code, stdout } = await runCli([...args, '--format', 'json'], { cwd });
  return { code, ...JSON.parse(stdout) };
}

it('traces fact_user_month to one line of int_feedback_window', async () => {
  const { code, stdout } = await runCli(['trace', 'fact_user_month'], { cwd });
  expect(stdout).toContain('## `fact_user_month` diverges, starting at `int_feedback_window`');
  const [, file, line] = /\*\*Likely\*\*: `(.+?):(\d+)`/.exec(stdout) ?? [];
  expect(file).toBe('models/int_feedback_window.sql');
  expect(readFileSync(join(cwd, 'dbt', file), 'utf8').split('\n')[Number(line) - 1]).toContain(
    'date_sub(submitted_at, 7)',
  );
  expect(stdout).toContain('ts - INTERVAL 7 DAY');
  expect(code).toBe(1);
});

it('finds that the per-line window and the daily pre-aggregate agree, in one comparison', async () => {
  expect(await json('trace', 'fact_order_impact')).toMatchObject({
    code: 0,
    tables: [{ name: 'fact_order_impact', status: 'PASS', key: { source: 'dbt', matched: 12_000 } }],
  });
});

it('groups the five drifting tables of a run under their root', async () => {
  const { tables } = await json(
    'run',
    '--table',
    MODELS.filter(({ sql }) => sql.old)
      .map(({ name }) => name)
      .join(),
  );
  expect(Object.fromEntries(tables.map(({ name, root }) => [name, root]))).toEqual({
    fact_order_impact: undefined,
    int_feedback_window: 'int_feedback_window',
    fact_feedback_orders: 'int_feedback_window',
    fact_user_month: 'int_feedback_window',
    fact_feedback_day: 'int_feedback_window',
    fact_score_revenue: 'int_feedback_window',
    dim_user_value: 'int_feedback_window',
  });
});

it("compares a snapshot with its history, on dbt's key", async () => {
  expect((await json('compare', '--table', 'snap_contract_price')).tables).toMatchObject([
    { rows: { old: 40_000 }, key: { columns: ['contract_id', 'dbt_valid_from'], source: 'dbt', only_new: 25_000 } },
  ]);
});

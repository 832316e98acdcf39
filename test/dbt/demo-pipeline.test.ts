import { readFileSync, writeFileSync } from 'node:fs';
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

it('traces fact_user_month to one line of int_feedback_window, past a parent that differs', async () => {
  const { code, stdout } = await runCli(['trace', 'fact_user_month'], { cwd });
  expect(stdout).toContain('## `fact_user_month` diverges, starting at `int_feedback_window`');
  expect(stdout).toContain('**Not to blame**: `members` differs in `credit_limit`');
  const [, file, line] = /in step `windows`, at `(.+?):(\d+)`/.exec(stdout) ?? [];
  expect(file).toBe('models/int_feedback_window.sql');
  expect(readFileSync(join(cwd, 'dbt', file), 'utf8').split('\n')[Number(line) - 1]).toContain(
    'date_sub(submitted_at, 7)',
  );
  expect(stdout).toMatch(/\| `date_add\('day', -7, submitted_at\).*\| `date_sub\(submitted_at, 7\)/);
  expect(stdout).toContain('ts - INTERVAL 7 DAY');
  expect(stdout).toMatch(/Ran \d of \d cuts: \d+ queries/);
  expect(code).toBe(1);
});

it("points to the likely line from the new side's SQL alone, without the old manifest", async () => {
  const config = readFileSync(join(cwd, 'driftscope.yml'), 'utf8').replace(/, old_manifest: \S+/, '');
  writeFileSync(join(cwd, 'new-only.yml'), config);
  const { stdout } = await runCli(['trace', 'fact_user_month', '--config', 'new-only.yml'], { cwd });
  expect(stdout).toMatch(/\*\*Likely\*\*: `models\/int_feedback_window.sql:\d+` `date_sub/);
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
    ['members', ...MODELS.filter(({ sql }) => sql.old).map(({ name }) => name)].join(),
  );
  expect(Object.fromEntries(tables.map(({ name, root }) => [name, root]))).toEqual({
    members: undefined,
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

import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { renderReport } from '../../src/reports/render.ts';
import { runCli, scratch } from '../support/cli.ts';
import { writeParquet } from '../support/duck.ts';
import { schemaErrors } from '../support/schemas.ts';

const cwd = scratch();
const run = (...args) => runCli(args, { cwd, home: cwd });
const orders = (amount, rows) =>
  `SELECT 'order-' || range AS order_id, ['Lyon', 'Oslo', 'Rome', 'Bern'][range % 4 + 1] AS office, ${amount} AS amount FROM range(${rows})`;

beforeAll(async () => {
  await writeParquet(join(cwd, 'old/orders.parquet'), orders('range + 1.5', 400));
  await writeParquet(join(cwd, 'new/orders.parquet'), orders('(range + 1.5) * if(range % 4 = 0, 2, 1)', 402));
  for (const side of ['old', 'new']) await writeParquet(join(cwd, `${side}/same.parquet`), orders('1.5', 10));
  expect((await run('init', 'old', 'new')).code).toBe(0);
});

test("from init's config to a report that fits the published schema and tells the story in every format", async () => {
  const { code, stdout } = await run('run', '--pin', '--format', 'json');
  const report = JSON.parse(stdout);
  expect(code).toBe(1);
  expect(schemaErrors('report', report)).toEqual([]);
  for (const format of ['md', 'junit', 'html'] as const) {
    const text = await renderReport(report, format);
    for (const part of ['2 keys only in new', 'systemic', 'office = Lyon', 'constant factor', 'order-401']) {
      expect(text).toContain(part);
    }
  }
  expect((await run('doctor')).stdout).toContain('same: readable on both sides, key order_id');
});

test('a masked, sampled report says so and shows no key or value', async () => {
  const report = JSON.parse((await run('run', '--mask', '--sample', '0.5', '--format', 'json')).stdout);
  expect(schemaErrors('report', report)).toEqual([]);
  for (const format of ['md', 'junit', 'html'] as const) {
    const text = await renderReport(report, format);
    expect(text).toContain('(sampled 50%, masked)');
    expect(text).not.toMatch(/order-\d|Lyon/);
  }
});

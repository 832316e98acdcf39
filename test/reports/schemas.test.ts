import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { renderReport } from '../../src/reports/render.ts';
import { scratch } from '../support/cli.ts';
import { nightlyReport } from '../support/results.ts';
import { schemaErrors } from '../support/schemas.ts';

const CONFIG = `
version: 1
environments:
  prod:
    old: { type: athena, region: eu-west-1, database: analytics, workgroup: primary }
    new: { type: databricks, host: "\${DATABRICKS_HOST}", http_path: /sql/1.0/warehouses/abc, catalog: main, schema: analytics }
  local:
    old: { type: files, path: exports/old }
    new: { type: duckdb, path: new.duckdb }
defaults: { tolerance: 1e-6, trim: 0.0001 }
tables:
  fact_invoice:
    tier: 1
    date_col: invoice_date
    composite_key: [invoice_number, line_item_number, ship_to_sequence_number]
    waivers: [{ column: fee, reason: legacy rounding, ceiling: 0.5%, expires: 2026-12-31 }]
  fact_trigger_all_opps: { tier: 2, date_col: write_date, timeout: 1800, sample: 0.1 }
  fact_user_month_legacy: { tier: 5, date_col: month }
  dim_office:
`;

test('the published schemas are what `npm run schemas` writes', () => {
  const folder = scratch();
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/schemas.ts', folder]);
  for (const name of ['driftscope.schema.json', 'report.schema.json']) {
    expect(readFileSync(join('schemas', name), 'utf8')).toBe(readFileSync(join(folder, name), 'utf8'));
  }
});

test('a config is valid', () => {
  expect(schemaErrors('driftscope', parse(CONFIG))).toEqual([]);
});

test.each([
  ['tier: 2', 'teir: 2'],
  ['type: athena', 'type: redshift'],
  ['sample: 0.1', 'sample: 10'],
  ['catalog: main', 'token: dapi123'],
])('an editor marks %s changed to %s', (right, wrong) => {
  expect(schemaErrors('driftscope', parse(CONFIG.replace(right, wrong)))).not.toEqual([]);
});

test('a report is valid, stays so when it gains a field, and is not with a number for a sum', async () => {
  const report = JSON.parse(await renderReport(nightlyReport(), 'json'));
  expect(schemaErrors('report', report)).toEqual([]);
  expect(schemaErrors('report', { ...report, later: true })).toEqual([]);
  report.tables[0].columns[0].old.sum = 5000;
  expect(schemaErrors('report', report)).not.toEqual([]);
});

import { expect, test } from 'vitest';
import { trendPoint } from '../../src/engine/gate/trend.ts';
import { columnDamage, driftDamage, tableDamage } from '../../src/model/damage.ts';
import { faultyColumns, worstFirst } from '../../src/model/verdicts.ts';
import { renderReport } from '../../src/reports/render.ts';
import { compareSelects, pinned } from '../support/compare.ts';
import { columnResult, reportOf, tableResult } from '../support/results.ts';

const BASE = `SELECT i AS id, 100.0 + i % 50 AS cents, 100.0 + i % 70 AS fare, (i % 2 * 2 - 1) * 50 AS balance,
  'n' || i AS note, TIMESTAMP '2026-01-01 00:00:00.25' + to_minutes(i) AS seen FROM range(2000) r(i)`;
const FAULTS = {
  cents: 'cents + 0.01 AS cents',
  fare: 'fare * CASE WHEN id % 50 = 0 THEN 100 ELSE 1 END AS fare',
  balance: '-balance AS balance',
  note: "CASE WHEN id % 20 = 0 THEN 'x' ELSE note END AS note",
  seen: "date_trunc('second', seen) AS seen",
};
const withFaults = (...faults: string[]) => `SELECT * REPLACE (${faults.join(', ')}) FROM (${BASE})`;
const compare = (next: string) => compareSelects(BASE, next, pinned('id'));
const names = (columns) => columns.map(({ name }) => name);

test('columns come in order of damage, whatever their verdicts and counts', async () => {
  const result = await compare(withFaults(...Object.values(FAULTS)));
  // The flipped signs cancel in the sum, and the last two differ in every row, by a hair.
  expect(names(faultyColumns(result))).toEqual(['fare', 'balance', 'note', 'cents', 'seen']);
});

test('a column is not blamed for the sum of rows that were lost', async () => {
  for (const value of ['fare + 1', 'NULL']) {
    const fare = `CASE WHEN id = 2 THEN ${value} ELSE fare END AS fare`;
    const result = await compare(`${withFaults(fare, FAULTS.note)} WHERE id < 1000`);
    expect(names(faultyColumns(result))).toEqual(['note', 'fare']);
  }
});

test('tables come in order of damage, in a report and from their points', async () => {
  const sides = {
    factor: withFaults(FAULTS.fare),
    dropped: `SELECT * EXCLUDE (note) FROM (${BASE})`,
    halved: `${BASE} WHERE i < 1000`,
    rounded: withFaults(FAULTS.cents),
    one_lost: `${BASE} WHERE i > 0`,
  };
  const results = [];
  for (const [name, next] of Object.entries(sides)) results.unshift({ ...(await compare(next)), name });
  expect(names(results.toSorted((a, b) => tableDamage(b) - tableDamage(a)))).toEqual(Object.keys(sides));
  expect(results.map((result) => driftDamage(trendPoint(result).drift))).toEqual(results.map(tableDamage));
  const report = await renderReport(reportOf(...results), 'md');
  expect(report.indexOf('factor')).toBeLessThan(report.indexOf('halved'));
  expect(tableDamage(tableResult('t'))).toBe(0);
});

test('a point from an earlier release goes by its share and its gap', () => {
  expect(driftDamage({ share: 0.02, columns: 1, gap: 16.4 })).toBe(16.4);
  expect(driftDamage({ share: 0.5, columns: 0, gap: 0 })).toBe(0.5);
});

test('gaps that are no numbers sort sanely', () => {
  const side = { nulls: 0, sum: 'NaN', max: 'Infinity' };
  const column = (name: string, sum_gap: number) =>
    columnResult(name, { verdict: 'values', differing_rows: 10, sum_gap, old: side, new: side });
  const columns = [columnResult('equal'), column('nan', NaN), column('half', 0.5), column('endless', -Infinity)];
  expect(names(columns.toSorted(worstFirst(1000)))).toEqual(['endless', 'half', 'nan', 'equal']);
  for (const rows of [0, 1000]) expect(columns.every((each) => Number.isFinite(columnDamage(each, rows)))).toBe(true);
});

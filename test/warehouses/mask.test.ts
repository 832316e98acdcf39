import { inspect } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { both, onBoth, SIDES } from '../../src/model/sides.ts';
import { never, pinned } from '../support/compare.ts';
import { expectMaskToHideAll, markedRows, markersIn } from '../support/markers.ts';
import { readsData, useWarehouses } from './harness/fixture.ts';
import { ENGINES } from './harness/warehouses.ts';

const warehouses = await useWarehouses();

beforeAll(async () => {
  for (const side of SIDES) await warehouses.load(ENGINES, `marked_${side}`, markedRows(side));
  await warehouses.load(ENGINES, 'notes', "SELECT 1 AS id, 'zqnote' AS note");
});

test.each([
  { old: 'trino', new: 'spark' },
  { old: 'spark', new: 'trino' },
] as const)('no marker leaves a comparison of $old with $new', async (engines) => {
  const drivers = await onBoth((side) => warehouses.open(engines[side]));
  const names = both((side) => `marked_${side}`);
  await expectMaskToHideAll((spec, listener) =>
    createComparison(drivers, { name: 'marked', names, ...spec }, listener),
  );
});

async function onNotes(engine: (typeof ENGINES)[number], spec: object) {
  const drivers = await onBoth(() => warehouses.open(engine));
  return createComparison(drivers, { name: 'notes', ...pinned('id'), ...spec });
}

test.each(ENGINES)("%s's errors are replaced, with the query's id to look them up by", async (engine) => {
  const column = { columns: { note: { sql: both(() => 'CAST(note AS INTEGER)') } } };
  const table = { where: { new: 'CAST(note AS INTEGER) > 0' } };
  const run = async (spec: object) => (await onNotes(engine, spec)).run(never);
  for (const spec of [column, table]) expect(markersIn(await run(spec))).toEqual(['text']);
  const masked = [await run({ ...column, mask: true }), await run({ ...table, mask: true })];
  expect(markersIn(masked)).toEqual([]);
  expect(masked[1].error).toMatch(/^The new side could not count rows.*query [\da-f-]{36}\)/);
});

test.each(ENGINES)('a drill-down that fails on %s quotes nothing, whatever the error reads like', async (engine) => {
  const comparisons = [await onNotes(engine, {}), await onNotes(engine, { mask: true })];
  for (const comparison of comparisons) await comparison.run(never);
  const { faults } = warehouses.gateways[engine];
  for (const fail of [
    'Invalid format: zqnote',
    'Access Denied PERMISSION_DENIED zqnote',
    'exhausted resources zqnote',
  ]) {
    faults.clear();
    faults.inject({ fail, sql: readsData });
    const errors = await Promise.all(comparisons.map((each) => each.lookUp(['1'], never).then(String, inspect)));
    expect(errors.map((each) => markersIn(each))).toEqual([['text'], []]);
  }
});

test.each(ENGINES)('a table that %s does not have is still named', async (engine) => {
  const { error } = await (await onNotes(engine, { name: 'nowhere', mask: true })).run(never);
  expect(error).toContain('nowhere');
});

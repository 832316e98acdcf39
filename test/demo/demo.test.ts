import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openDriver } from '../../src/adapters/registry.ts';
import { createComparison } from '../../src/comparison/comparison.ts';
import { DEMO_TABLES, writeDemo } from '../../src/demo/demo.ts';
import { onBoth } from '../../src/model/sides.ts';
import { tempDir } from '../support/duck.ts';

const dir = join(tempDir(), "it's a demo");
const { signal } = new AbortController();
const drivers = await onBoth((side) => openDriver({ type: 'files', path: join(dir, side) }));

beforeAll(() => writeDemo(dir));
afterAll(() => onBoth((side) => drivers[side].close()));

function compare({ name, key, guessKey, dateColumn }) {
  const spec = { name, dateColumn, key: guessKey ? undefined : { columns: key, source: 'pinned' } };
  return createComparison(drivers, spec).run(signal);
}

test.each(DEMO_TABLES)('$name: $story', async (table) => {
  const { status, keys, verdicts = {} } = table.expected;
  const result = await compare(table);
  expect([result.status, result.error]).toEqual([status, undefined]);
  expect(result.key).toMatchObject({ only_old: 0, only_new: 0, duplicates_old: 0, duplicates_new: 0, ...keys });
  expect(result.key.columns.toSorted()).toEqual(table.key.toSorted());
  expect(Object.fromEntries(result.columns.map(({ name, verdict }) => [name, verdict]))).toMatchObject(verdicts);
  const blamed = result.columns.filter(({ verdict }) => !['equal', 'rounding', 'cardinality'].includes(verdict));
  expect(blamed.filter(({ name }) => !(name in verdicts))).toEqual([]);
});

test('2.97% of the invoice lines drift, all of them in Lyon', async () => {
  const { columns, rows } = await compare(DEMO_TABLES.find(({ name }) => name === 'fact_invoice'));
  const price = columns.find(({ name }) => name === 'price_local');
  expect(columns).toHaveLength(157);
  expect(price.differing_rows / rows.old).toBe(0.0297);
  expect(price.segments[0]).toMatchObject({ column: 'office', value: 'Lyon', share: 1 });
});

test('a second run writes the same bytes and keeps an edited config', async () => {
  const files = DEMO_TABLES.flatMap(({ name }) => ['old', 'new'].map((side) => join(dir, side, `${name}.parquet`)));
  const before = files.map((file) => readFileSync(file));
  appendFileSync(join(dir, 'driftscope.yml'), '# mine\n');
  const { configPath } = await writeDemo(dir);
  expect(files.filter((file, index) => !readFileSync(file).equals(before[index]))).toEqual([]);
  expect(readFileSync(configPath, 'utf8')).toContain('# mine');
});

test("a folder of someone's files is left alone", async () => {
  const theirs = tempDir();
  writeFileSync(join(theirs, 'driftscope.yml'), 'mine');
  await expect(writeDemo(theirs)).rejects.toThrow(/already holds other files/);
  expect(readdirSync(theirs)).toEqual(['driftscope.yml']);
});

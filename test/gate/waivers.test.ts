// A waiver hides nothing but itself.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, scratch } from '../support/cli.ts';
import { writeParquet } from '../support/duck.ts';
import { jsonCli } from '../support/gate.ts';

async function waived(waiver: object, old: string) {
  const environments = { e: { old: { type: 'files', path: 'old' }, new: { type: 'files', path: 'new' } } };
  const tables = { t: { composite_key: ['id'], waivers: [{ reason: 'Known', expires: '2999-01-01', ...waiver }] } };
  const cwd = scratch({ 'driftscope.yml': JSON.stringify({ version: 1, environments, tables }) });
  await writeParquet(join(cwd, 'old/t.parquet'), old);
  async function against(select: string, ...args: string[]) {
    await writeParquet(join(cwd, 'new/t.parquet'), select);
    const { code, tables } = await jsonCli(['run', ...args], { cwd });
    return { code, ...tables.t };
  }
  return { cwd, against };
}

const amounts = (amount: string) => `SELECT id, (${amount})::DOUBLE AS amount FROM range(60000) t(id)`;
const EXACT = '1 + id / 7';
const ROUNDED = `round(${EXACT}, 2)`;

test.each([[[]], [['--mask']]])('max_gap bounds every row, with %j', async (args) => {
  const { cwd, against } = await waived({ column: 'amount', ceiling: '100%', max_gap: 0.01 }, amounts(EXACT));
  expect(await against(amounts(ROUNDED), ...args)).toMatchObject({ code: 0, status: 'WARN' });
  for (const wrong of [
    `${ROUNDED} * 100`,
    `${ROUNDED} + (id = 31337)::INT * 0.05`,
    `CASE WHEN id <> 7 THEN ${ROUNDED} END`,
  ]) {
    expect(await against(amounts(wrong), ...args), wrong).toMatchObject({
      code: 1,
      waivers: [{ state: 'exceeded', max_gap: 0.01 }],
    });
  }
  const { stdout } = await runCli(['run', ...args], { cwd });
  expect(stdout).toMatch(/Waiver exceeded.*max_gap 0.01.*a row is off by more than its max_gap/s);
});

test('a waived row does not hide values that were traded between the rows of a key', async () => {
  const rows = (b: string, c: string) => `SELECT i // 2 AS id, i AS a, ${b} AS b, ${c} AS c FROM range(40) t(i)`;
  const { against } = await waived({ column: 'c', ceiling: 1 }, rows('i', '0'));
  expect(await against(rows('i', '(i = 3)::INT'))).toMatchObject({ code: 0, status: 'WARN' });
  expect(await against(rows('xor(i, 1)', '(i = 3)::INT'))).toMatchObject({ code: 1, status: 'FAIL' });
});

test('a waiver with no max_gap bounds the rows only, and a count does not cover the loss of its column', async () => {
  const { against } = await waived({ column: 'amount', ceiling: 60000 }, amounts(EXACT));
  expect(await against(amounts(`${EXACT} + 5`))).toMatchObject({ code: 0, status: 'WARN' });
  expect(await against('SELECT id FROM range(60000) t(id)')).toMatchObject({
    code: 1,
    notes: [expect.stringContaining('the column is missing')],
  });
});

test('a waiver for keys covers what the missing rows do to the totals, and no shared row', async () => {
  const rows = (count: number, v = 'id') => `SELECT id, ${v} AS v FROM range(${count}) t(id)`;
  const { against } = await waived({ ceiling: 120 }, rows(99_995));
  expect(await against(rows(100_000))).toMatchObject({ code: 0, status: 'WARN' });
  expect(await against(rows(100_000, 'id + (id = 99999)::INT * 1000000000'))).toMatchObject({
    code: 0,
    status: 'WARN',
  });
  expect(await against(rows(100_000, 'id + (id = 50)::INT'))).toMatchObject({ code: 1, status: 'FAIL' });
});

test('a waiver for keys does not cover a table of which nothing was compared', async () => {
  const { against } = await waived({ ceiling: 120 }, 'SELECT id, id AS v FROM range(50) t(id)');
  expect(await against('SELECT 1 AS id, 1 AS v LIMIT 0')).toMatchObject({ code: 2, status: 'ERROR' });
});

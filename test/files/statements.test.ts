import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { context, fileOf, open, problem } from './helpers.ts';

process.env.TZ = 'Asia/Kolkata';

const ENDLESS = 'SELECT sum(hash(range))::VARCHAR FROM range(10000000000000)';
const anyDriver = () => open(fileOf('id\n1\n'));
const cell = async (driver, sql) => (await driver.query(`SELECT (${sql})::VARCHAR`, context)).rows[0][0];

test('works in UTC and never fetches an extension', async () => {
  const driver = await anyDriver();
  expect(await cell(driver, "TIMESTAMPTZ '2024-01-01 00:00:01-01'")).toBe('2024-01-01 01:00:01+00');
  expect(
    await cell(
      driver,
      "current_setting('autoinstall_known_extensions') OR current_setting('autoload_known_extensions')",
    ),
  ).toBe('false');
});

test('a long answer keeps its order, NULLs and every length of text', async () => {
  const sql = "SELECT CASE WHEN range % 7 > 0 THEN repeat('é', range % 20) END FROM range(20000) ORDER BY range";
  const { rows } = await (await anyDriver()).query(sql, context);
  expect(rows.flat()).toEqual(Array.from({ length: 20_000 }, (_, i) => (i % 7 ? 'é'.repeat(i % 20) : null)));
});

test("a statement's own failure is one line, and the driver goes on", async () => {
  const driver = await anyDriver();
  await expect(cell(driver, "'x'::INT")).rejects.toMatchObject(problem('query', /^Conversion Error: .*$/));
  expect((await driver.query('SELECT 1, NULL', context)).rows).toEqual([['1', null]]);
});

test('a statement runs beside others, and an abort stops the running and the queued', async () => {
  const driver = await anyDriver();
  const controller = new AbortController();
  const start = () => driver.query(ENDLESS, { signal: controller.signal }).catch((error) => error);
  const endless = [start()];
  expect(await cell(driver, '1')).toBe('1');
  endless.push(...Array.from({ length: 12 }, start));
  const reason = new Error('stop');
  controller.abort(reason);
  expect(await Promise.all(endless)).toEqual(Array(13).fill(reason));
});

test('closing stops what runs and removes the private spill folder', async () => {
  const driver = await anyDriver();
  const endless = driver.query(ENDLESS, context).catch((error) => error);
  const folder = dirname(await cell(driver, "current_setting('temp_directory')"));
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  await driver.close();
  expect(await endless).toMatchObject(problem('connection', /closed/));
  expect(existsSync(folder)).toBe(false);
});

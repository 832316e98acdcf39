import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDriver } from '../../src/drivers/open.ts';
import { tempDir, writeParquet } from '../support/duck.ts';

test('reads a Parquet file', async () => {
  const path = await writeParquet(join(tempDir(), 'a.parquet'), 'SELECT 1 AS id');
  const driver = await openDriver({ type: 'files', path });
  const context = { signal: new AbortController().signal };
  const { relation } = await driver.describe('any', context);
  expect((await driver.query(`SELECT id::VARCHAR FROM ${relation} t`, context)).rows).toEqual([['1']]);
});

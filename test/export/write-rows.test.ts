import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { oneSubject } from '../../src/export/columns.ts';
import { type RowsFile, writeRows } from '../../src/export/write-rows.ts';
import { duckdb } from '../../src/queries/dialects/duckdb/dialect.ts';
import { scratch } from '../support/cli.ts';
import { runSql } from '../support/duck.ts';

const fileAt = (path: string, more: Partial<RowsFile> = {}): RowsFile => ({
  path,
  columns: [
    { name: 'n', type: 'count' },
    { name: '=a "value"', type: 'text' },
  ],
  overwrite: true,
  signal: new AbortController().signal,
  onProgress: () => {},
  ...more,
});

test("a column's rows come with their key, both values and the gap", async () => {
  const path = join(scratch(), 'rows.csv');
  const { columns, cells } = oneSubject(['=invoice', 'line'], { column: 'price' });
  const row = { key: ['17', '2'], old: '10.00', new: '9.50', gap: '-0.50', copies: { old: 1, new: 1 } };
  await writeRows(fileAt(path, { columns }), (write) => write([cells(row)]));
  expect(readFileSync(path, 'utf8')).toBe(
    '\ufeff\'=invoice,line,"price (old)","price (new)",gap,"rows (old)","rows (new)"\n17,2,10.00,9.50,-0.50,1,1\n',
  );
});

test('Parquet holds any text untouched', async () => {
  const path = join(scratch(), "it's.parquet");
  const values = [null, '', 'NULL', '=1+1', "'x", ' a,"b"\r\n\\', 'a\0b', '数🚚', '007', 'é'.repeat(9_000_000)];
  await writeRows(fileAt(path), (write) => write(values.map((value, at) => [String(at), value])));
  const read = await runSql(`SELECT "=a ""value""" FROM ${duckdb.string(path)} WHERE typeof(n) = 'BIGINT' ORDER BY n`);
  expect(read.map(([value], at) => value === values[at])).toEqual(values.map(() => true));
});

describe.each(['csv', 'parquet'])('%s', (extension) => {
  const name = `rows.${extension}`;

  test('takes page after page, in little memory', async () => {
    const path = join(scratch(), name);
    const progress: number[] = [];
    const file = fileAt(path, { memoryLimit: 100e6, onProgress: (rows) => progress.push(rows) });
    const rows = await writeRows(file, async (write) => {
      for (const page of [0, 1, 2])
        await write(Array.from({ length: 100_000 }, (_, at) => [String(page * 100_000 + at), 'x']));
    });
    expect([rows, progress]).toEqual([300_000, [100_000, 200_000, 300_000]]);
    expect(await runSql(`SELECT count(*), count(DISTINCT n) FROM '${path}'`)).toEqual([['300000', '300000']]);
  });

  test.each(['failure', 'abort'])('keeps the older file after a %s, and leaves nothing else', async (ending) => {
    const folder = scratch({ [name]: 'older' });
    const stop = new AbortController();
    const reason = new Error('Stopped.');
    const writing = writeRows(fileAt(join(folder, name), { signal: stop.signal }), async (write) => {
      await write([['1', 'x']]);
      if (ending === 'failure') throw reason;
      stop.abort(reason);
    });
    await expect(writing).rejects.toBe(reason);
    expect([readdirSync(folder), readFileSync(join(folder, name), 'utf8')]).toEqual([[name], 'older']);
  });

  test('replaces a file through its link, and keeps it private', async () => {
    const folder = scratch({ real: 'older' });
    chmodSync(join(folder, 'real'), 0o600);
    symlinkSync('real', join(folder, name));
    await writeRows(fileAt(join(folder, name)), (write) => write([['1', 'x']]));
    expect(lstatSync(join(folder, name)).isSymbolicLink()).toBe(true);
    expect(statSync(join(folder, 'real')).mode & 0o777).toBe(0o600);
    expect(await runSql(`FROM '${join(folder, name)}'`)).toEqual([['1', 'x']]);
  });
});

test('without overwrite, a file that appears meanwhile stays', async () => {
  const path = join(scratch(), 'rows.csv');
  const writing = writeRows(fileAt(path, { overwrite: false }), async () => writeFileSync(path, 'mine'));
  await expect(writing).rejects.toThrow('exists already');
  expect(readFileSync(path, 'utf8')).toBe('mine');
});

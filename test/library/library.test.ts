import { getEventListeners } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { compare, type DriftscopeEvent, exitStatus, Problem, run } from '../../src/index.ts';
import { scratch } from '../support/cli.ts';
import { csv, gateProject, jsonCli, SLOW } from '../support/gate.ts';

afterEach(() => vi.unstubAllEnvs());

function pair(newText = csv(3)) {
  const cwd = scratch({ 'a.csv': csv(), 'b.csv': newText });
  return { old: join(cwd, 'a.csv'), new: join(cwd, 'b.csv') };
}
const timeless = ({ seconds, ...table }) => table;

describe('compare', () => {
  test('gives what --format json prints', async () => {
    const sides = pair();
    const { tables } = await jsonCli(['compare', sides.old, sides.new, '--key', 'id'], {});
    const table = await compare({ ...sides, key: ['id'] });
    expect(timeless(table)).toStrictEqual(timeless(tables.a));
    expect([table.status, exitStatus({ tables: [table] })]).toEqual(['FAIL', 1]);
  });

  test("takes connections, with variables, and a table's settings", async () => {
    const sides = pair(csv(3).replace('note', 'remark').replaceAll(',', '|'));
    vi.stubEnv('NEW_PATH', sides.new);
    const table = await compare({
      old: sides.old,
      // biome-ignore lint/suspicious/noTemplateCurlyInString: a variable of the config
      new: { type: 'files', path: '${NEW_PATH}', delimiter: '|' },
      columns: { note: { names: { new: 'remark' } } },
      where: 'id > 3',
      date_col: 'day',
      until: '2026-01-15',
    });
    expect(table).toMatchObject({ status: 'PASS', rows: { old: 47, new: 47 } });
  });

  test("lays its settings over a configured table's", async () => {
    const { cwd } = gateProject({ orders: ['composite_key: [id, day], ignore: [note]', csv(1)] });
    const table = await compare({ config: join(cwd, 'driftscope.yml'), table: 'orders', ignore: ['amount'] });
    expect(table).toMatchObject({ status: 'PASS', key: { columns: ['id', 'day'] } });
    expect(table.columns.map(({ name }) => name)).toEqual(['id', 'day']);
  });

  test('needs a table where the sides hold several', async () => {
    const { cwd } = gateProject({ a: [''], b: ['', csv(1)] });
    const sides = { old: join(cwd, 'old'), new: join(cwd, 'new') };
    await expect(compare(sides)).rejects.toThrow('Choose one with table: a, b.');
    expect(await compare({ ...sides, table: 'b' })).toMatchObject({ name: 'b', status: 'FAIL' });
  });

  test.each([
    [{ tolerence: 0.1 }, 'Unknown setting "tolerence". The nearest known one is "tolerance".'],
    [{ key: 'id' }, 'key must be a list'],
    [{ key: ['id'], composite_key: ['id'] }, 'not both'],
    [{ sample: 2 }, 'sample must be at most 1.'],
    [{ new: { type: 'files', path: 'x', delimeter: ';' } }, 'Unknown setting "delimeter" in new.'],
    [{ new: { type: 'athena' } }, 'new.database is missing.'],
    [{ new: 5 }, 'new must be a path, or a connection'],
    [{ new: undefined }, 'needs both old and new'],
    [{ new: 'no-such.csv' }, 'does not exist'],
    [{ since: '2026-02-30' }, 'since must be a date'],
    [{ since: '2026-02-01' }, 'need a date column'],
    [{ signal: {} }, 'signal must be an AbortSignal.'],
    [{ rows: 'rows.csv', mask: true }, 'keeps hidden'],
  ])('rejects %j', async (wrong, message) => {
    const error = await compare({ ...pair(), ...wrong }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Problem);
    expect(error.message).toContain(message);
  });

  test('writes rows, and tells a listener of each step', async () => {
    const rows = join(scratch(), 'rows.csv');
    const events: DriftscopeEvent[] = [];
    await compare({ ...pair(), rows, onEvent: (event) => events.push(event) });
    expect(readFileSync(rows, 'utf8')).toContain('\n2,value,amount,20,21,1,1\n');
    expect(new Set(events.map(({ type }) => type))).toEqual(
      new Set(['started', 'progress', 'query', 'finished', 'writing', 'written']),
    );
    expect(events.at(-1)).toEqual({ type: 'written', path: rows, lines: 3 });
  });

  test('resolves with TIMEOUT, and then writes no rows', async () => {
    const folder = scratch();
    const table = await compare({ ...pair(), where: SLOW.SLOW, timeout: 0.3, rows: join(folder, 'rows.csv') });
    expect([table.status, readdirSync(folder)]).toEqual(['TIMEOUT', []]);
  });

  test.each(['query', 'writing'])(
    "an abort at a %s event rejects with the signal's reason, and leaves nothing",
    async (at) => {
      const [sides, temporary] = [pair(), scratch()];
      vi.stubEnv('TMPDIR', temporary);
      const stop = new AbortController();
      const reason = new Error('Enough.');
      const onEvent = ({ type }: DriftscopeEvent) => type === at && stop.abort(reason);
      const rows = join(temporary, 'rows.parquet');
      await expect(compare({ ...sides, rows, signal: stop.signal, onEvent })).rejects.toBe(reason);
      expect([readdirSync(temporary), getEventListeners(stop.signal, 'abort')]).toEqual([[], []]);
    },
  );

  test("a listener's error ends the call", async () => {
    const mistake = new Error('Mine.');
    const onEvent = ({ type }: DriftscopeEvent) => {
      if (type === 'progress') throw mistake;
    };
    await expect(compare({ ...pair(), where: SLOW.SLOW, onEvent })).rejects.toBe(mistake);
  });

  test('concurrent calls keep apart, also when one is aborted', async () => {
    const aborted = compare({ ...pair(), where: SLOW.SLOW, signal: AbortSignal.timeout(200) }).catch(
      ({ name }) => name,
    );
    const tables = await Promise.all([0, 1, 2, 3, 4].map((wrong) => compare(pair(csv(wrong)))));
    expect(tables.map(({ columns }) => columns[1].differing_rows)).toEqual([0, 1, 2, 3, 4]);
    expect(await aborted).toBe('TimeoutError');
  });
});

describe('run', () => {
  const tables = (): Parameters<typeof gateProject>[0] => ({
    good: ['composite_key: [id]'],
    minor: ['tier: 2, composite_key: [id]', csv(1)],
    major: ['tier: 3, blocking: true, composite_key: [id]', csv(2)],
  });

  test("gives the command's report and status", async () => {
    const printed = await gateProject(tables()).run();
    const report = await run({ config: join(gateProject(tables()).cwd, 'driftscope.yml'), env: 'local' });
    expect(report.tables.map(timeless)).toStrictEqual(Object.values(printed.tables).map(timeless));
    expect([exitStatus(report), printed.code]).toEqual([1, 1]);
  });

  test('chooses tables, takes settings for all, and saves the run', async () => {
    const config = join(gateProject(tables()).cwd, 'driftscope.yml');
    const report = await run({ config, tiers: [1, 2] });
    expect([report.tables.map(({ status }) => status), exitStatus(report)]).toEqual([['PASS', 'WARN'], 0]);
    expect((await run({ config, failed: true })).tables.map(({ name }) => name)).toEqual(['minor', 'major']);
    expect((await run({ config, tables: ['major'], ignore: ['amount'] })).tables).toMatchObject([{ status: 'PASS' }]);
  });

  test("an abort rejects with the signal's reason", async () => {
    const config = join(gateProject({ slow: [`where: "${SLOW.SLOW}"`] }).cwd, 'driftscope.yml');
    const stop = new AbortController();
    const onEvent = ({ type }: DriftscopeEvent) => type === 'query' && stop.abort('Enough.');
    await expect(run({ config, signal: stop.signal, onEvent })).rejects.toBe('Enough.');
  });
});

import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { openDriver } from '../../src/adapters/registry.ts';
import { createComparison } from '../../src/comparison/comparison.ts';
import { aboutQuery, Problem } from '../../src/model/errors.ts';
import { both, onBoth } from '../../src/model/sides.ts';
import { scratch } from '../support/cli.ts';
import { columnOf, compareSelects, localComparison, localSides, never, openFile, pinned } from '../support/compare.ts';
import { runSql, writeParquet } from '../support/duck.ts';
import { expectMaskToHideAll, MARKED, markedRows, markersIn } from '../support/markers.ts';

test('no marker is in a result, an event, the SQL log or a drill-down', async () => {
  const drivers = await localSides(markedRows('old'), markedRows('new'));
  await expectMaskToHideAll((spec, listener) => createComparison(drivers, { name: 't', ...spec }, listener));
});

test('masking changes no verdict, count, cause or segment', async () => {
  const [open, masked] = await Promise.all(
    [false, true].map(async (mask) => {
      const result = await compareSelects(markedRows('old'), markedRows('new'), { ...MARKED, mask });
      const columns = result.columns.map(({ name, verdict, types, differing_rows, causes, segments }) => [
        [name, verdict, types, differing_rows],
        causes.map(({ kind, share, advice }) => [kind, share, advice]),
        segments.map(({ column, share, size }) => [column, share, size]),
      ]);
      return [result.status, result.rows, result.notes, columns, result.causes.map(({ advice }) => advice)];
    }),
  );
  expect(masked).toEqual(open);
});

// A search finds only the values that were planted. This also finds whatever is worked out from them.
test('tables that differ in the same rows by other amounts give the same masked result', async () => {
  const masked = async (base: number, bonus: number, extraId: number) => {
    const rows = (
      side: string,
    ) => `SELECT i AS id, CASE WHEN i = 7 THEN ${side === 'old' ? 0 : bonus} ELSE 0 END AS lone,
      ${base} + i + CASE WHEN i = 9 THEN ${side === 'old' ? 0 : bonus} ELSE 0 END AS pay,
      ${base} + i + CASE WHEN i % 4 = 0 THEN ${side === 'old' ? 0 : bonus} ELSE 0 END AS fee
      FROM (FROM range(500) UNION ALL SELECT ${extraId} WHERE '${side}' = 'new') r(i)`;
    const result = await compareSelects(rows('old'), rows('new'), { ...pinned('id'), mask: true });
    return { ...result, cost: undefined, seconds: undefined };
  };
  expect(await masked(1000, 73_519, 901)).toEqual(await masked(2500, 41_007, 777));
});

test.each([{ column: 'price' }, { keys: 'only_new' } as const])(
  'the context of %o keeps its names only',
  async (subject) => {
    const list = async (mask: boolean) => {
      const comparison = await localComparison(markedRows('old'), markedRows('new'), { ...MARKED, mask });
      await comparison.run(never);
      return comparison.rows(subject, never);
    };
    const [open, masked] = [await list(false), await list(true)];
    expect(markersIn(open.rows[0].context)).toContain('date');
    expect(masked.context).toEqual(open.context);
    for (const { context } of masked.rows) expect(context).toEqual(open.context.map(() => '•••'));
  },
);

test('filters that the user wrote are named, and a slice is not', async () => {
  const result = await compareSelects(markedRows('old'), markedRows('new'), {
    ...MARKED,
    mask: true,
    where: both(() => 'bonus >= 0'),
    since: '2020-01-01',
    slices: [{ column: 'office', value: 'zqoffice\\0' }],
  });
  expect(result.filters).toEqual(['bonus >= 0', 'day from 2020-01-01', 'office = •••']);
});

const NOTES = "SELECT 1 AS id, 'zqnote' AS note";
const UNREADABLE = { columns: { note: { sql: { new: 'note::INTEGER::VARCHAR' } } } };

test.each([
  ['a column', UNREADABLE, /^Column note was not compared\. The new side could not .*without --mask/],
  ['a table', { where: { new: 'note::INTEGER > 0' } }, /^The new side could not count rows.*without --mask/],
])("the engine's error on %s is replaced", async (_, spec, wording) => {
  const run = (mask: boolean) => compareSelects(NOTES, NOTES, { ...pinned('id'), ...spec, mask });
  expect(markersIn(await run(false))).toEqual(['text']);
  const masked = await run(true);
  expect(markersIn(masked)).toEqual([]);
  expect(masked).toMatchObject({ status: 'ERROR', error: expect.stringMatching(wording) });
});

test('an error on the key screen holds no value, not even in its cause', async () => {
  const dump = async (mask: boolean) => {
    const comparison = await localComparison(NOTES, NOTES, { ...UNREADABLE, mask });
    const asked = [comparison.checkKey(['note'], never), comparison.keyCandidates(never)];
    return Promise.all(asked.map((each) => each.then(() => 'no error', inspect)));
  };
  expect((await dump(false)).map((each) => markersIn(each))).toEqual([['text'], ['text']]);
  expect(markersIn(await dump(true))).toEqual([]);
});

test('a query that could not be cancelled is still named', async () => {
  const { old } = await localSides(NOTES, NOTES);
  const stop = new AbortController();
  const stuck = {
    ...old,
    describe: old.describe.bind(old),
    async query() {
      stop.abort();
      throw aboutQuery(new Problem('left_running', 'zqnote. Cancel q1.'), { query: 'q1' });
    },
  };
  const result = await createComparison({ old, new: stuck }, { name: 't', mask: true }).run(stop.signal);
  expect(result).toMatchObject({
    error: 'Cancelled. Still to be settled: id and note.',
    notes: [expect.stringMatching(/^Query q1 on the new side/)],
  });
});

test('a mistake in the settings is still named', async () => {
  const result = await compareSelects(NOTES, NOTES, { ...pinned('idd'), mask: true });
  expect(result.error).toContain('The nearest name is id');
});

test.each([
  ['a cell that reads two ways', { 't/a.csv': 'id,v\n1,03/04/2087\n' }, /04\/2087/],
  ['a partition', { 't/office=zqoffice/a.csv': 'id,v\n1,a\n', 't/office=b/a.csv': 'id,w\n1,a\n' }, /zqoffice/],
  ['a note', { 't/office=zqoffice/a.csv': 'sep=,\nid,v\n1,a\n' }, /zqoffice/],
])('what the file reader says of %s is kept back', async (_, files, telling) => {
  const folder = scratch(files);
  const run = async (mask: boolean) => {
    const drivers = await onBoth(() => openFile(folder));
    return JSON.stringify(await createComparison(drivers, { name: 't', mask }).run(never));
  };
  expect(await run(false)).toMatch(telling);
  const masked = await run(true);
  expect(masked).not.toMatch(telling);
  expect(masked).toMatch(/•••|without --mask/);
});

test('a dry run names no partition', async () => {
  const folder = scratch();
  for (const office of ['zqoffice1', 'zqoffice2'])
    await writeParquet(join(folder, 't', `office=${office}`, 'a.parquet'), 'SELECT 1 AS id');
  const drivers = await onBoth(() => openFile(folder));
  const statements = (mask: boolean) => createComparison(drivers, { name: 't', mask }).dryRun(never);
  expect(markersIn(await statements(false))).toEqual(['slice']);
  const masked = await statements(true);
  expect([markersIn(masked), masked.old[0]]).toEqual([[], expect.stringContaining('FROM "t"')]);
});

test("an ENUM's type does not list its values", async () => {
  const path = join(scratch(), 'a.duckdb');
  await runSql("CREATE TABLE t AS SELECT 1 AS id, 'zqnote'::ENUM('zqnote') AS v", path);
  const driver = await openDriver({ type: 'duckdb', path });
  const run = (mask: boolean) =>
    createComparison(
      both(() => driver),
      { name: 't', mask },
    ).run(never);
  const [open, masked] = [await run(false), await run(true)];
  await driver.close();
  expect([markersIn(columnOf(open, 'v').types), markersIn(masked)]).toEqual([['text'], []]);
});

test("a key whose types do not go together does not list an ENUM's values", async () => {
  const path = join(scratch(), 'a.duckdb');
  await runSql(
    "CREATE TABLE a AS SELECT 'zqnote'::ENUM('zqnote') AS id; CREATE TABLE b AS SELECT TIME '10:00' AS id",
    path,
  );
  const driver = await openDriver({ type: 'duckdb', path });
  const spec = { name: 't', names: { old: 'a', new: 'b' }, ...pinned('id') };
  const run = (mask: boolean) => createComparison({ old: driver, new: driver }, { ...spec, mask }).run(never);
  const [open, masked] = [await run(false), await run(true)];
  await driver.close();
  expect([markersIn(open.error), markersIn(masked)]).toEqual([['text'], []]);
  expect(masked.error).toMatch(/types cannot be compared/);
});

import { expect, it } from 'vitest';
import { createComparison } from '../../src/comparison/comparison.ts';
import { limitsFor } from '../../src/engine/limits.ts';
import { compareSelects, differingOf, localSides, never, pinned } from '../support/compare.ts';

const ROWS = 'SELECT i AS id, i * 10 AS amount, i / 7 AS share FROM range(3000) r(i)';

/** The new side's query has `424242` replaced by `rowOf(n)` in its nth statement, as chance might have it. */
async function compareChanging(query, rowOf, ways) {
  const sides = await localSides(ROWS, ROWS);
  let statements = 0;
  const changing = (driver) =>
    new Proxy(driver, {
      get(target, name) {
        if (name !== 'query') return typeof target[name] === 'function' ? target[name].bind(target) : target[name];
        return (sql, context) =>
          target.query(sql.includes('424242') ? sql.replaceAll('424242', rowOf(statements++, sql)) : sql, context);
      },
    });
  const drivers = { old: changing(sides.old), new: changing(sides.new) };
  const spec = { name: 't', ...pinned('id'), query: { new: query } };
  return createComparison(drivers, spec, undefined, { ...limitsFor(false), ...(ways && { ways }) }).run(never);
}

const wrongIn = (column) => `SELECT * REPLACE (${column} + (id = 424242)::INT AS ${column}) FROM "new"`;

it.each([
  ['amount', ['checksum', 'join', 'stream']],
  ['amount', ['checksum', 'stream']],
  ['share', ['checksum', 'join', 'stream']],
])('does not pass a query whose %s is wrong in the main pass alone (%j)', async (column, ways) => {
  let passes = 0;
  const result = await compareChanging(
    wrongIn(column),
    (_, sql) => (/bit_xor/.test(sql) && passes++ === 0 ? 5 : -1),
    ways,
  );
  expect(result.status).toBe('ERROR');
  expect(result.error).toMatch(/each statement runs the query anew. Make it repeatable/);
});

it('does not pass a query that is wrong in another row at each run', async () => {
  const { status } = await compareChanging(wrongIn('amount'), (run) => run, ['checksum', 'stream']);
  expect(status).not.toBe('PASS');
});

it('runs a query that leaves something to chance a second time, though its first run agreed', async () => {
  let passes = 0;
  const query = `${wrongIn('amount')} WHERE random() < 2`;
  const result = await compareChanging(query, (_, sql) => (/bit_xor/.test(sql) && passes++ > 0 ? 5 : -1));
  expect(result.error).toMatch(/runs the query anew/);
});

it('says why when a key turns up that the first statement did not see', async () => {
  const { error } = await compareChanging('SELECT * REPLACE (id + 424242 AS id) FROM "new"', (run) => run * 1000 + 1);
  expect(error).toMatch(/runs the query anew/);
});

it('says why when the rows themselves change', async () => {
  const query = { new: 'FROM "new" WHERE random() < 0.5' };
  const result = await compareSelects(ROWS, ROWS, { ...pinned('id'), query });
  expect(result).toMatchObject({ status: 'ERROR', error: expect.stringMatching(/runs the query anew/) });
  expect(result.notes).toContain(
    "The new side's query uses random(), so its rows can change from one run to the next.",
  );
});

it('passes a steady query whose floats only round alike', async () => {
  const query = { new: 'SELECT id, amount, share * (1 + 9e-7) AS share FROM "new"' };
  const result = await compareSelects(ROWS, ROWS, { ...pinned('id'), query });
  expect(result).toMatchObject({ status: 'PASS', notes: [] });
});

it('names the clock and a bare LIMIT, and still compares the other columns', async () => {
  const old = `SELECT *, TIMESTAMPTZ '2020-01-01' AS loaded_at FROM (${ROWS})`;
  const query = { new: 'SELECT *, current_timestamp AS loaded_at FROM (FROM "new" ORDER BY id LIMIT 5000) LIMIT 4000' };
  const result = await compareSelects(old, ROWS, { ...pinned('id'), query, mask: true });
  expect(differingOf(result)).toEqual({ loaded_at: 3000 });
  expect(result.notes.join()).toMatch(/uses current_timestamp, LIMIT without ORDER BY, so/);
  expect((await compareSelects(old, ROWS, { ...pinned('id'), query, ignore: ['loaded_at'] })).status).toBe('PASS');
});

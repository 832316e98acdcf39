// A small table in a warehouse is read whole. Nothing in the result may show that.
import { expect, test } from 'vitest';
import { columnOf, compareSelects, pinned } from '../support/compare.ts';
import { CASES, specOf } from '../support/conformance.ts';

/** Floats are added up in another order. */
const roughly = (name: string, value) =>
  /sum$/.test(name) && /\.\d{3}/.test(value) ? Number(value).toPrecision(10) : value;
const findings = ({ status, rows, key, columns }) => {
  const own = columns.map(({ name, verdict, differing_rows, old, new: next }) => [
    name,
    verdict,
    differing_rows,
    old,
    next,
  ]);
  return JSON.parse(JSON.stringify([status, rows, key, own], roughly));
};

test.each(CASES.filter(({ limits }) => !limits))(
  '$name: verdicts, keys and statistics are those of SQL',
  async (each) => {
    const held = await compareSelects(each.old, each.new, { ...specOf(each), hashes: 'held' });

    expect(findings(held)).toEqual(
      findings(await compareSelects(each.old, each.new, { ...specOf(each), hashes: 'portable' })),
    );
  },
);

async function purposesOf(old: string, next: string, options = {}) {
  const purposes = new Set();
  const listener = ({ query }) => query?.state === 'done' && purposes.add(query.purpose);
  return {
    result: await compareSelects(old, next, { ...pinned('id'), hashes: 'held', listener, ...options }),
    purposes,
  };
}

test('a relabelled column, a rule, an outlier and a slice on NULL need no further statement', async () => {
  const select = (moved: boolean) => `
    SELECT i AS id, md5((i % 50 + ${moved ? '1000 + (i = 7)::INT' : 0})::TEXT) AS sk, ${moved ? "'A'" : "'a'"} || i AS name,
      CASE WHEN i % 4 > 0 THEN [i] END AS tags, i + ${moved ? '(i % 4 = 0)::INT' : 0} AS n,
      CASE WHEN i = 9 THEN ${moved ? '1e15' : 1} ELSE i / 4 END AS amount FROM range(2000) r(i)`;
  const columns = { sk: { compare: ['relabelled'] }, name: { compare: ['caseless'] } };
  const { result, purposes } = await purposesOf(select(false), select(true), { columns });
  expect(result.columns.map(({ differing_rows }) => differing_rows)).toEqual([0, 1, 0, 0, 500, 1]);
  expect(columnOf(result, 'amount')).toMatchObject({ verdict: 'tails', new: { trimmed_sum: '499747.75' } });
  expect(columnOf(result, 'n').segments[0].text).toBe('all in tags = NULL');
  expect([...purposes].sort()).toEqual(['count rows and checksum keys', 'find repeated keys', 'read the whole table']);
});

test('few rows with very long texts are left in the engines', async () => {
  const select = (last: string) =>
    `SELECT i AS id, repeat('x', 1000000) || if(i = 3, '${last}', '') AS doc FROM range(41) r(i)`;
  const { result, purposes } = await purposesOf(select('a'), select('b'));
  expect(columnOf(result, 'doc').differing_rows).toBe(1);
  expect(purposes).toContain('list differing rows');
});

import { expect, it } from 'vitest';
import { traceLineage } from '../../src/engine/trace/trace.ts';
import { unfinishedResult } from '../../src/model/verdicts.ts';

const OUTCOMES = {
  pass: (name) => ({ ...unfinishedResult(name), status: 'PASS' }),
  fail: (name) => ({ ...unfinishedResult(name), status: 'FAIL' }),
  timeout: (name) => ({ ...unfinishedResult(name, 'too slow'), status: 'TIMEOUT' }),
  failsThenTimesOut: (name) => ({ ...OUTCOMES.timeout(name), rows: { old: 1, new: 2 } }),
  oneSided: () => ({ unchecked: 'only on the new side' }),
  throws: () => {
    throw new Error('no permission');
  },
};

/** `tables` maps each name, parents first, to its outcome and then its parents. */
async function walk(tables: Record<string, string[]>, target: string, options = {}) {
  const lineage = new Map(
    Object.entries(tables).map(([id, [outcome, ...parents]]) => [
      id,
      { id, table: id, kind: 'model', ephemeral: outcome === 'ephemeral', parents },
    ]),
  );
  const compared = [];
  const compare = async ({ id }) => {
    compared.push(id);
    return OUTCOMES[tables[id][0]](id);
  };
  const { signal } = new AbortController();
  const { trace } = await traceLineage({ lineage, target, compare, concurrency: 2, signal, ...options });
  const roots = trace.roots.map((root) => ({ ...root, unverified: root.unverified.map(({ table }) => table) }));
  return { ...trace, roots, compared: compared.sort().join('') };
}

it('compares only the target when it agrees', async () => {
  expect(await walk({ a: ['fail'], t: ['pass', 'a'] }, 't')).toMatchObject({ compared: 't', roots: [] });
});

it('stops at tables that agree, so a difference that never arrives is not blamed', async () => {
  const tables = {
    a: ['fail'],
    b: ['pass', 'a'],
    c: ['fail', 'b'],
    s: ['fail', 'c'],
    t: ['fail', 'c'],
    u: ['fail', 't'],
  };
  expect(await walk(tables, 't')).toMatchObject({
    compared: 'bct',
    roots: [{ table: 'c', explains: ['t'], downstream: ['s', 'u'], unverified: [] }],
  });
});

it('compares the top of a diamond once, and finds every root', async () => {
  const tables = { a: ['fail'], b: ['fail', 'a'], c: ['fail', 'a'], d: ['fail'], t: ['fail', 'b', 'c', 'd'] };
  expect(await walk(tables, 't')).toMatchObject({
    compared: 'abcdt',
    roots: [
      { table: 'a', explains: ['b', 'c', 't'] },
      { table: 'd', explains: ['t'] },
    ],
  });
});

it.each(['ephemeral', 'oneSided', 'timeout', 'throws'])('never takes a parent that is %s to agree', async (middle) => {
  const through = await walk({ a: ['fail'], m: [middle, 'a'], t: ['fail', 'm'] }, 't');
  expect(through.roots).toMatchObject([{ table: 'a', explains: ['t'] }]);
  const named = await walk({ a: ['pass'], m: [middle, 'a'], t: ['fail', 'm'] }, 't');
  expect(named.roots).toMatchObject([{ table: 't', unverified: ['m'] }]);
});

it('keeps a difference that was found before a timeout', async () => {
  expect((await walk({ a: ['failsThenTimesOut'], t: ['fail', 'a'] }, 't')).roots).toMatchObject([{ table: 'a' }]);
});

it('spends nothing upstream of a target with no verdict', async () => {
  const trace = await walk({ a: ['fail'], t: ['throws', 'a'] }, 't');
  expect(trace).toMatchObject({ compared: 't', roots: [], target: { state: 'error', reason: 'no permission' } });
});

it('reports each change, and starts nothing once aborted', async () => {
  const stop = new AbortController();
  const seen = [];
  const onChange = ({ steps }) => {
    seen.push(steps.map(({ state }) => state).join());
    if (steps[1].state === 'diverges') stop.abort(new Error('stopped'));
  };
  await expect(walk({ a: ['fail'], t: ['fail', 'a'] }, 't', { signal: stop.signal, onChange })).rejects.toThrow(
    'stopped',
  );
  expect(seen).toEqual(['not_compared,not_compared', 'not_compared,comparing', 'not_compared,diverges']);
});

it.each([
  ['in every shared row', { estimated: false }, 5, 'agrees'],
  ['only in a sample of them', { estimated: true }, 5, 'error'],
  ['with no shared row', { estimated: false }, 0, 'error'],
])('takes one column that agrees %s, beside lost rows, for what that proves', async (_, fields, matched, state) => {
  const column = { name: 'note', verdict: 'equal', differing_rows: 0, causes: [], explanation: 'why', ...fields };
  const key = { columns: ['id'], matched, only_old: 1, only_new: 0, duplicates_old: 0, duplicates_new: 0 };
  const compare = async () => ({
    ...OUTCOMES.fail('t'),
    rows: { old: matched + 1, new: matched },
    key,
    columns: [column],
  });
  expect((await walk({ t: ['fail'] }, 't', { column: 'note', compare })).target.state).toBe(state);
});

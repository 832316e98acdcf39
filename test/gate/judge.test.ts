import { describe, expect, test } from 'vitest';
import { byTier, withTierTimeout } from '../../src/comparison/batch.ts';
import { judge, whyNotToPin } from '../../src/comparison/gate.ts';
import { isSettled } from '../../src/engine/gate/status.ts';
import { changeSince, trendPoint } from '../../src/engine/gate/trend.ts';
import { lowestCeiling, suggestedMaxGap } from '../../src/engine/gate/waivers.ts';
import { watchTables } from '../../src/engine/gate/watch.ts';
import { upgraded } from '../../src/present/saved/upgrade.ts';
import { wordChange } from '../../src/present/words/trend.ts';
import { columnResult, keyResult, tableResult } from '../support/results.ts';

const TODAY = '2030-06-15';
const table = (rest = {}) => ({ spec: { name: 't' }, blocking: true, waivers: [], ...rest });
const waiver = (column, ceiling, expires = TODAY) => ({ column, ceiling, expires, reason: 'known' });
const bounded = (column, max_gap) => ({ ...waiver(column, '100%'), max_gap });
const off = (name, rows, rest = {}) => columnResult(name, { verdict: 'values', differing_rows: rows, ...rest });
const failing = (columns, rest = {}) => tableResult('t', { status: 'FAIL', columns, ...rest });
const guessed = { key: keyResult({ source: 'guessed', columns: ['a', 'b'] }) };
const phantoms = { rows: { old: 1000, new: 1005 }, key: keyResult({ only_new: 5 }) };
const follower = columnResult('total', { verdict: 'cardinality' });

describe('status', () => {
  test.each([
    ['agrees', table(), tableResult('t'), 'PASS'],
    ['differs and blocks', table(), failing([off('x', 1)]), 'FAIL'],
    ['differs and does not block', table({ blocking: false }), failing([off('x', 1)]), 'WARN'],
    ['timed out and does not block', table({ blocking: false }), tableResult('t', { status: 'TIMEOUT' }), 'TIMEOUT'],
    ['agrees on a guess and blocks', table(), tableResult('t', guessed), 'ERROR'],
    ['agrees on a guess and does not block', table({ blocking: false }), tableResult('t', guessed), 'PASS'],
    ["agrees on dbt's key", table(), tableResult('t', { key: keyResult({ source: 'dbt' }) }), 'PASS'],
    ['differs on a guess', table(), failing([off('x', 1)], guessed), 'FAIL'],
    ['is waived on a guess', table({ waivers: [waiver('x', '1')] }), failing([off('x', 1)], guessed), 'ERROR'],
  ])('a table that %s', (_, settings, found, status) => {
    expect(judge(settings, found, TODAY).status).toBe(status);
  });

  test('a table that lacks only a pinned key is settled, however its error is worded', () => {
    const result = judge(table(), tableResult('t', guessed));
    expect(isSettled({ ...result, error: 'Pin it.' })).toBe(true);
    const unfinished = tableResult('t', { ...guessed, status: 'ERROR', error: result.error });
    expect(isSettled(judge(table(), unfinished))).toBe(false);
  });

  test('the guess is shown', () => {
    expect(judge(table(), tableResult('t', guessed)).error).toContain('[a, b]');
    expect(judge(table(), failing([off('x', 1)], guessed)).notes.join()).toContain('[a, b]');
  });
});

describe('waivers', () => {
  const estimate = (rows) => failing([off('x', rows, { estimated: true })], { key: keyResult({ matched: 1e5 }) });
  const uneven = keyResult({ uneven: true, duplicates_old: 40, duplicates_new: 40 });
  test.each([
    ['at the ceiling, on the last day', [waiver('X', '10')], failing([off('x', 10)]), 'WARN', ['applied']],
    ['above the ceiling', [waiver('x', '10')], failing([off('x', 11)]), 'FAIL', ['exceeded']],
    ['at a share', [waiver('x', '0.7%')], failing([off('x', 7)]), 'WARN', ['applied']],
    ['above a share', [waiver('x', '0.7%')], failing([off('x', 8)]), 'FAIL', ['exceeded']],
    ['the day after', [waiver('x', '10', '2030-06-14')], failing([off('x', 1)]), 'FAIL', ['expired']],
    ['with nothing to waive', [waiver('x', '10')], tableResult('t'), 'PASS', ['unused']],
    ['beside another column', [waiver('x', '10')], failing([off('x', 1), off('y', 1)]), 'FAIL', ['applied']],
    ['beside phantom rows', [waiver('x', '10')], failing([off('x', 1)], phantoms), 'FAIL', ['applied']],
    [
      'for a column that only follows the rows',
      [waiver('total', '100%')],
      failing([follower], phantoms),
      'FAIL',
      ['unused'],
    ],
    ['for keys', [waiver(undefined, '5')], failing([follower], phantoms), 'WARN', ['applied']],
    [
      'for keys, with an outlier in a phantom row',
      [waiver(undefined, '5')],
      failing([off('x', 0, { verdict: 'tails' })], phantoms),
      'WARN',
      ['applied'],
    ],
    [
      'for keys, with an outlier in a shared row',
      [waiver(undefined, '5')],
      failing([off('x', 1, { verdict: 'tails' })], phantoms),
      'FAIL',
      ['applied'],
    ],
    [
      'for keys, when none is shared',
      [waiver(undefined, '5000')],
      failing([], { key: keyResult({ matched: 0, only_old: 1000, only_new: 1000 }) }),
      'ERROR',
      ['applied'],
    ],
    [
      'for one of two columns that differ in case',
      [waiver('x', '9')],
      failing([off('X', 1), off('x', 1)]),
      'FAIL',
      ['applied'],
    ],
    [
      'with a max_gap that every row keeps to',
      [bounded('x', 0.5)],
      failing([off('x', 1, { gap_within: 0.5 })]),
      'WARN',
      ['applied'],
    ],
    [
      'with a max_gap that was not proved',
      [bounded('x', 0.5)],
      failing([off('x', 1, { largest_gap: '≈0.1' })]),
      'FAIL',
      ['exceeded'],
    ],
    [
      'with two bounds',
      [bounded('x', 0.5), bounded('x', 2)],
      failing([off('x', 1, { gap_within: 2 })]),
      'WARN',
      ['exceeded', 'applied'],
    ],
    [
      'with a max_gap, for a missing column',
      [bounded('x', 9)],
      failing([off('x', 0, { verdict: 'missing' })]),
      'FAIL',
      ['exceeded'],
    ],
    [
      'for keys, beside a column that agrees on a sample',
      [waiver(undefined, '5')],
      failing([columnResult('x', { estimated: true })], phantoms),
      'ERROR',
      ['applied'],
    ],
    ['for too few keys', [waiver(undefined, '4')], failing([follower], phantoms), 'FAIL', ['exceeded']],
    ['for keys, beside a column', [waiver(undefined, '5')], failing([off('x', 1)], phantoms), 'FAIL', ['applied']],
    [
      'for both',
      [waiver(undefined, '5'), waiver('x', '1')],
      failing([off('x', 1)], phantoms),
      'WARN',
      ['applied', 'applied'],
    ],
    ['for duplicates that cancel out', [waiver(undefined, '5')], failing([], { key: uneven }), 'FAIL', ['exceeded']],
    [
      'with a count, for a missing column',
      [waiver('x', '5000')],
      failing([off('x', 0, { verdict: 'missing' })]),
      'FAIL',
      ['exceeded'],
    ],
    [
      'for all of a missing column',
      [waiver('x', '100%')],
      failing([off('x', 0, { verdict: 'missing' })]),
      'WARN',
      ['applied'],
    ],
    [
      'beside an unchecked column',
      [waiver('x', '1'), waiver('y', '100%')],
      failing([off('x', 1), off('y', 0, { verdict: 'not_compared' })]),
      'ERROR',
      ['applied', 'unused'],
    ],
    ['on a sample, scaled up', [waiver('x', '99')], failing([off('x', 10)], { sample: 0.1 }), 'FAIL', ['exceeded']],
    ['on an estimate well under', [waiver('x', '3000')], estimate(2500), 'WARN', ['applied']],
    ['on an estimate that may be over', [waiver('x', '3000')], estimate(2900), 'FAIL', ['exceeded']],
    [
      'on a table that timed out',
      [waiver('x', '1')],
      failing([off('x', 1)], { status: 'TIMEOUT' }),
      'TIMEOUT',
      ['applied'],
    ],
  ])('%s', (_, waivers, found, status, states) => {
    const result = judge(table({ waivers }), found, TODAY);
    expect([result.status, result.waivers.map(({ state }) => state)]).toEqual([status, states]);
    expect(isSettled(result)).toBe(status === 'PASS' || status === 'WARN');
  });

  test('an estimate near the ceiling is explained, and the lowest ceiling covers it', () => {
    expect(judge(table({ waivers: [waiver('x', '3000')] }), estimate(2900), TODAY).notes.join()).toContain(
      '3,412 rows',
    );
    const waivers = [waiver('x', lowestCeiling(estimate(2900), 'x'))];
    expect(judge(table({ waivers }), estimate(2900), TODAY).status).toBe('WARN');
  });
});

test('only a guess that is unique on all rows of both sides is pinned', () => {
  const reasons = [
    [{}, {}],
    [{}, { key: keyResult({ duplicates_new: 1 }) }],
    [{}, { rows: { old: 0, new: 0 } }],
    [{}, { status: 'TIMEOUT' }],
    [{ sample: 0.5 }, {}],
    [{ since: '2026-01-01' }, {}],
  ].map(([spec, found]) => whyNotToPin({ name: 't', ...spec }, tableResult('t', found)) !== undefined);
  expect(reasons).toEqual([false, true, true, true, true, true]);
});

test('tier 1 goes first and has the longest timeout', () => {
  const tables = byTier([9, 2, undefined, 1].map((tier) => table({ tier }))).map(withTierTimeout);
  expect(tables.map(({ tier, spec }) => [tier, spec.timeoutSeconds])).toEqual([
    [undefined, 3600],
    [1, 3600],
    [2, 1800],
    [9, 600],
  ]);
});

describe('change', () => {
  const million = { key: keyResult({ matched: 1e6 }) };
  const point = (...columns) => trendPoint(columns.length > 0 ? failing(columns, million) : tableResult('t'));
  const timeout = trendPoint(tableResult('t', { status: 'TIMEOUT' }));
  test.each([
    [[point(off('x', 29_700))], point(off('x', 3)), 'better', '2.97% → 0.0003%'],
    [[point(off('x', 3))], point(off('x', 29_700)), 'worse', '0.0003% → 2.97%'],
    [[point(off('x', 29_700))], point(), 'fixed', '2.97% → PASS'],
    [[point()], point(off('x', 29_700)), 'new', 'PASS → 2.97%'],
    [[point()], point(), 'same', 'PASS'],
    [[point(off('x', 1e4))], point(off('x', 10), off('y', 1)), 'worse', '1% → 0.001%, 1 column → 2 columns'],
    [
      [point(off('x', 1e6, { sum_gap: -0.05 }))],
      point(off('x', 1e6, { sum_gap: 0.001 })),
      'better',
      'sum gap 5% → 0.1%',
    ],
    [[point(off('x', 1e4)), timeout], point(off('x', 1e4)), 'same', '1%'],
    [[point(off('x', 1e4))], timeout, 'worse', '1% → TIMEOUT'],
    [[point(off('x', 1e4))], point(off('x', 0, { verdict: 'not_compared' })), 'worse', '1% → 100%'],
    [[point()], timeout, 'new', 'PASS → TIMEOUT'],
  ])('%#', (earlier, now, kind, text) => {
    expect(wordChange(changeSince(earlier, now))).toEqual({ kind, text });
  });
});

describe('watch', () => {
  const cost = { ...tableResult('').cost, bytes_scanned: 100 };
  async function watch(passesAt, limits = {}) {
    const rounds = [];
    const tables = Object.keys(passesAt).map((name) => table({ spec: { name } }));
    const compare = async (pending, round) => {
      rounds.push(pending.map(({ spec }) => spec.name).join(''));
      return pending.map(({ spec: { name } }) => ({
        ...(round < passesAt[name] ? failing([off('x', 1)]) : tableResult(name)),
        name,
        cost,
      }));
    };
    const state = await watchTables(tables, {
      intervalSeconds: 0,
      signal: new AbortController().signal,
      compare,
      ...limits,
    });
    return { rounds, state };
  }

  test('reruns only what fails, until it passes', async () => {
    const { rounds, state } = await watch({ a: 1, b: 3, c: 2 });
    expect(rounds).toEqual(['abc', 'bc', 'b']);
    expect(state).toMatchObject({ end: 'passed', failing: [], spent: { bytesScanned: 600 } });
  });

  test('ends before it would overspend', async () => {
    const { state } = await watch({ a: 1, b: 99 }, { budgetBytes: 450 });
    expect(state).toMatchObject({ end: 'budget', round: 3, failing: ['b'], spent: { bytesScanned: 400 } });
  });

  test('keeps a bounded trend', async () => {
    const { state } = await watch({ a: 999 }, { maxRounds: 100 });
    expect([state.end, state.round, state.trends.get('a').length]).toEqual(['rounds', 100, 60]);
  });

  test('an abort ends the pause', async () => {
    const stop = new AbortController();
    const { state } = await watch(
      { a: 9 },
      { intervalSeconds: 3600, signal: stop.signal, onRound: () => stop.abort() },
    );
    expect(state.end).toBe('stopped');
  });
});

test('an outlier in a phantom row counts as the unmatched rows, not as the whole table', () => {
  const found = failing([off('x', 0, { verdict: 'tails' })], phantoms);
  expect(trendPoint(found).drift.share).toBe(0.005);
  expect(lowestCeiling(found)).toBe('5');
});

test.each([
  ['0.0043', 0.005],
  ['0.01', 0.01],
  ['≈0.00499', 0.01],
  ['3600', 5000],
  ['1e-9', 1e-9],
  [undefined, undefined],
])('a largest gap of %s suggests a max_gap of %s', (largest_gap, suggested) => {
  expect(suggestedMaxGap(upgraded(failing([off('x', 1, { largest_gap })])).columns[0])).toBe(suggested);
});

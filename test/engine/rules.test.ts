import { describe, expect, test } from 'vitest';
import { fitsPattern } from '../../src/model/names.ts';
import { columnOf, compareSelects, differingOf, noise, pinned, values, verdictsOf } from '../support/compare.ts';
import { runSql } from '../support/duck.ts';
import { RULE_SIDES } from '../support/rule-cases.ts';

const { old, agreeing, faulty, columns } = RULE_SIDES;
const names = Object.keys(columns);

describe.each(['checksum', 'join', 'stream', 'held'] as const)('by %s', (way) => {
  const options = {
    ...pinned('k'),
    limits: { ways: [way], bucketRows: 16 },
    hashes: way === 'join' ? 'native' : 'portable',
  } as const;

  test('the rules forgive their kinds of difference, which differ without them', async () => {
    const result = await compareSelects(old, agreeing, { ...options, columns });
    expect([result.status, differingOf(result)]).toEqual(['PASS', {}]);
    expect(verdictsOf(result)).toMatchObject({
      composed: 'equal',
      tags: 'equal',
      amount: 'rounding',
      seen_at: 'rounding',
    });
    expect(Object.keys(differingOf(await compareSelects(old, agreeing, options)))).toEqual(names);
  });

  test('a wrong row is still found, also under a repeated key', async () => {
    const one = Object.fromEntries(names.map((name) => [name, 1]));
    expect(differingOf(await compareSelects(old, faulty, { ...options, columns }))).toEqual(one);
    const paired = (select: string) => `SELECT * REPLACE (k // 2 AS k) FROM (${select})`;
    const { units, ...others } = one;
    const result = await compareSelects(paired(old), paired(faulty), { ...options, columns, ignore: ['units'] });
    expect(differingOf(result)).toEqual(others);
  });

  test('an absolute tolerance counts the rows that are past it', async () => {
    const gap = `((${noise(2)} * 400)::INT - 200)`;
    const rows = (amount: string, at: string) =>
      `SELECT i AS k, ${amount} AS amount, TIMESTAMP '2026-01-01' + to_milliseconds(${at}) AS at FROM range(3000) r(i)`;
    const spec = { ...options, columns: { amount: { absTolerance: 1.5 }, at: { absTolerance: '150ms' } } };
    const result = await compareSelects(
      rows('(i * 7)::DECIMAL(12,2)', 'i'),
      rows(`(i * 7 + ${gap} / 100)::DECIMAL(12,2)`, `i + ${gap}`),
      spec,
    );
    const [[past]] = await runSql(`SELECT count(*)::INT FROM range(3000) r(i) WHERE abs(${gap}) > 150`);
    expect(differingOf(result)).toEqual({ amount: past, at: past });
  });
});

test('an absolute tolerance never pairs two keys', async () => {
  const result = await compareSelects(values('k, v', '1.0::DOUBLE, 5'), values('k, v', '1.5::DOUBLE, 5'), {
    ...pinned('k'),
    columnDefaults: { '*': { absTolerance: 1 } },
  });
  expect(result.key).toMatchObject({ matched: 0, only_old: 1, only_new: 1 });
});

test('one wrong row among rounded ones is not systemic', async () => {
  const rows = (amount: string) => `SELECT i AS k, ${amount} AS amount FROM range(2000) r(i)`;
  const result = await compareSelects(
    rows('i % 10 + 0.004::DOUBLE'),
    rows('(i % 10 + (i = 5)::INT / 50)::DECIMAL(9,2)'),
    {
      ...pinned('k'),
      columns: { amount: { absTolerance: 0.005 } },
    },
  );
  expect(columnOf(result, 'amount')).toMatchObject({ verdict: 'values', differing_rows: 1 });
});

describe('settings by pattern', () => {
  const sides = [
    values('k, a_code, b_code, n, "count(*)", "count(x)"', "1, 'x', ' y', 1, 1, 1"),
    values('k, a_code, b_code, n, "count(*)", "count(x)"', "1, 'X', 'Y', 2, 2, 2"),
  ] as const;
  const differing = async (spec) =>
    Object.keys(differingOf(await compareSelects(...sides, { ...pinned('k'), ...spec })));

  test.each([
    ['a pattern ignores what it fits', { ignore: ['*_CODE', 'c*'] }, ['n']],
    ['a name with a star in it means only itself', { ignore: ['*_code', 'count(*)'] }, ['n', 'count(x)']],
    [
      'rules add up',
      {
        ignore: ['c*', 'n'],
        columnDefaults: { '*': { compare: ['caseless'] } },
        columns: { b_code: { compare: ['trimmed'] } },
      },
      [],
    ],
    [
      'an empty list drops them',
      {
        ignore: ['c*', 'n'],
        columnDefaults: { '*': { compare: ['caseless', 'trimmed'] } },
        columns: { b_code: { compare: [] } },
      },
      ['b_code'],
    ],
    [
      'a name wins over a pattern',
      { ignore: ['*_code'], columns: { n: { absTolerance: 0 }, '*': { absTolerance: 1 } } },
      ['n'],
    ],
    [
      'the defaults may name a column that is not there',
      { ignore: ['*_code', 'c*'], columnDefaults: { gone: { names: { old: 'went' } } } },
      ['n'],
    ],
  ])('%s', async (_, spec, expected) => expect(await differing(spec)).toEqual(expected));

  test.each([
    [{ n: { compare: ['trimmed'] } }, 'compare: trimmed on column n, but that is for text'],
    [{ n: { absTolerance: '2s' } }, 'abs_tolerance: 2s on column n, but that is for dates and timestamps'],
    [{ a_code: { compare: ['unordered'] } }, 'is for arrays'],
  ])('%j is refused', async (own, message) => {
    expect((await compareSelects(...sides, { ...pinned('k'), columns: own })).error).toContain(message);
  });

  test.each([
    ['a*a', 'a', false],
    ['a*a', 'aa', true],
    ['*b*b', 'ab', false],
    ['*.*', 'a.b', true],
    ['a.b', 'axb', false],
  ])('%s against %s is %s', (pattern, name, fits) => expect(fitsPattern(pattern, name)).toBe(fits));
});

describe('until common', () => {
  const DATES = {
    date: "DATE '2026-01-01' + (i // 10)::INT",
    timestamp: "TIMESTAMP '2026-01-01' + to_days((i // 10)::INT)",
    text: "(DATE '2026-01-01' + (i // 10)::INT)::VARCHAR",
    number: '20260101 + i // 10',
  };
  const rows = (date: string, where: string) => `SELECT i AS k, ${date} AS d FROM range(100) r(i) WHERE ${where}`;
  const compare = (before: string, after: string, more = {}) =>
    compareSelects(before, after, { ...pinned('k'), dateColumn: 'd', until: 'common', ...more });

  test.each(Object.entries(DATES))(
    'on a %s, whole days that are late are left out, and a lost row is not',
    async (_, date) => {
      const result = await compare(rows(date, 'i < 70'), rows(date, 'i <> 12'));
      expect(result.key).toMatchObject({ matched: 69, only_old: 1, only_new: 0 });
      expect(result.filters).toEqual([expect.stringMatching(/d up to 2026-01-07.*0 old rows and 30 new rows/)]);
    },
  );

  test('a day that is partly loaded is left out on both sides', async () => {
    const result = await compare(rows(DATES.date, 'TRUE'), rows(DATES.date, 'i < 75'));
    expect(result).toMatchObject({
      status: 'PASS',
      rows: { old: 70, new: 70 },
      filters: [expect.stringContaining('before 2026-01-08')],
    });
  });

  test('rows with no date or a stand-in are still compared', async () => {
    const date = `CASE i WHEN 1 THEN NULL WHEN 2 THEN DATE '9999-12-31' ELSE ${DATES.date} END`;
    expect((await compare(rows(date, 'TRUE'), rows(date, 'i < 70 AND i NOT IN (1, 2)'))).key).toMatchObject({
      matched: 68,
      only_old: 2,
    });
  });

  test('with neither side behind, or one empty, nothing is left out', async () => {
    expect(await compare(rows(DATES.date, 'TRUE'), rows(DATES.date, 'TRUE'))).toMatchObject({
      status: 'PASS',
      filters: [],
    });
    expect(await compare(rows(DATES.date, 'TRUE'), rows(DATES.date, 'FALSE'))).toMatchObject({
      status: 'FAIL',
      key: { only_old: 100 },
    });
  });

  test('under mask the date is hidden', async () => {
    const { filters } = await compare(rows(DATES.date, 'TRUE'), rows(DATES.date, 'i < 70'), { mask: true });
    expect(filters).toEqual([expect.stringContaining('d up to •••')]);
  });

  test('without it, the cause counts the rows that lateness does not explain', async () => {
    const { causes } = await compareSelects(
      rows(DATES.date, 'TRUE'),
      rows(DATES.date, 'i < 70 AND i % 9 <> 1 OR i = 64'),
      pinned('k'),
    );
    expect(causes).toMatchObject([
      { kind: 'after_last_load', evidence: expect.stringContaining('does not explain the other 7.') },
    ]);
  });
});

describe('causes that name a rule', () => {
  const causeOf = async (name: string, before: string, after: string) => {
    const rows = (value: string) => `SELECT i AS k, ${value} AS ${name} FROM range(400) r(i)`;
    const { causes } = columnOf(await compareSelects(rows(before), rows(after), pinned('k')), name);
    return causes.map(({ kind, pattern }) => pattern ?? kind);
  };
  const at = (seconds: string) => `TIMESTAMP '2026-01-01' + to_milliseconds((1000 * (${seconds}))::BIGINT)`;

  test.each([
    ['tags', "['a', 'b' || i]", "['b' || i, 'a']", ['element_order']],
    ['tags', "['a', 'b' || i]", "CASE WHEN i = 1 THEN ['b1', 'a'] ELSE ['c'] END", ['element_order']],
    ['doc', `'{"a":1,"b":' || i || '}'`, `'{"b": ' || i || ', "a": 1}'`, ['json_spelling']],
    ['doc', `'[1,' || (i + 2) || ']'`, `'[' || (i + 2) || ',1]'`, ['json_element_order']],
    ['name', 'chr(233) || i', "'e' || chr(769) || i", ['unicode_form']],
    ['name', "'a' || i", "' A' || i", ['case_and_whitespace']],
    ['name', "''", 'NULL::VARCHAR', ['empty_to_null']],
    ['seen_at', at('i * 601'), at(`i * 601 + 3 * ${noise(1)} - 1.5`), ['clock_jitter']],
    ['_loaded_at', at('0'), at('86400'), ['load_time']],
    ['etl_ts', at('i * 9000'), at('i + 9e6'), ['load_time']],
    ['loaded_at', at('i'), at('9e6'), ['load_time']],
    ['loaded_at', at('i * 9000'), at('9e6'), ['became_constant']],
    ['dbt_updated_at', at('i * 9000'), at('9e6'), ['became_constant']],
    ['created_at', at('i'), at('9e6'), ['became_constant']],
    ['_loaded_at', at('i * 9000'), at('i * 9000 + 3600'), ['time_shift']],
    ['customer_sk', "md5('' || i)", "sha256('' || i)", ['rehashed_key']],
    ['customer_sk', 'i % 41', '(i % 41 * 17 + 5) % 41 + 100', ['rehashed_key']],
    ['customer_sk', "md5('' || i % 40)", "sha256('' || hash(i) % 40)", []],
    ['customer_key', "md5('' || i)", "md5('' || xor(i, 1))", []],
    ['secret', "md5('' || i)", "sha256('' || i)", []],
    ['status', "['A', 'B'][1 + i % 2]", "['open', 'paid'][1 + i % 2]", ['remapped_code']],
  ])('%s: %s against %s is %j', async (name, before, after, expected) => {
    expect(await causeOf(name, before, after)).toEqual(expected);
  });
});

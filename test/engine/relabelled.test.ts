import { describe, expect, test } from 'vitest';
import {
  columnOf,
  compareSelects,
  differingOf,
  exportOf,
  localComparison,
  never,
  pinned,
  values,
} from '../support/compare.ts';
import { relabelled } from '../support/relabelled-cases.ts';

const SK = { ...pinned('k'), ...relabelled('sk') };
const BY_PATTERN = { columnDefaults: relabelled('*sk').columns };
const rows = (sk: string, count = 1000) => `SELECT i AS k, i % 4 AS shop, ${sk} AS sk FROM range(${count}) r(i)`;
const listed = (...labels: (string | number)[]) => values('k, sk', ...labels.map((label, k) => `${k}, ${label}`));
const OLD = rows('i % 50');
const wrongWhere = (condition: string, count?: number) => rows(`md5(((i + (${condition})::INT) % 50)::TEXT)`, count);

async function offMapping(old: string, next: string, options = {}) {
  const comparison = await localComparison(old, next, { ...SK, ...options });
  const column = columnOf(await comparison.run(never), 'sk');
  const keys = (await exportOf(comparison, { column: 'sk' })).map(({ key }) => Number(key[0])).sort((a, b) => a - b);
  expect(column).toMatchObject({ verdict: keys.length ? 'values' : 'equal', differing_rows: keys.length });
  return keys;
}

describe('the mapping', () => {
  test.each([
    ['a split', listed(1, 1, 1), listed(7, 7, 8), [2]],
    ['a merge', listed(1, 1, 2), listed(7, 7, 7), [2]],
    ['a swap', listed(1, 1, 1, 2, 2, 2), listed(7, 7, 8, 8, 8, 7), [2, 5]],
    ['values that kept their spelling on the wrong rows', listed(1, 1, 1), listed(2, 2, 1), [2]],
    ['NULL for a value', listed(1, 1, 2, 'NULL'), listed('NULL', 'NULL', 8, 9), [0, 1, 3]],
    ['NULL for NULL', listed(1, 'NULL'), listed("''", 'NULL'), []],
    ['a tie, by the pair that shuts out fewer rows', listed(1, 1, 2), listed(7, 8, 8), [1]],
    ['a loser, by its second choice', listed(1, 1, 1, 2, 2, 2), listed(7, 7, 8, 7, 7, 7), [0, 1]],
  ])('judges %s', async (_, old, next, off) => expect(await offMapping(old, next)).toEqual(off));

  test('is not moved by one-sided keys, however many', async () => {
    const next = `${rows('-(i % 50)')} UNION ALL SELECT i, 0, 0 FROM range(1000, 9000) r(i)`;
    expect(await offMapping(OLD, next)).toEqual([]);
    expect(await offMapping(OLD, next, { hashes: 'portable', limits: { listedKeys: 8 } })).toEqual([]);
  });

  test('comes after the other rules', async () => {
    const compare = ['relabelled', 'trimmed', 'caseless', 'empty_is_null'];
    const options = { columns: { sk: { compare } } };
    expect(await offMapping(listed("'ß'", "' SS'", "' '"), listed(1, 1, 'NULL'), options)).toEqual([]);
    expect(await offMapping(listed(1, 1, 2), listed("'ß'", "'ß'", "'ss'"), options)).toEqual([2]);
  });

  test('is found under keys that match only nearly', async () => {
    const next = (wrong: number) => `SELECT k + 1e-9 AS k, sk FROM (${wrongWhere(`i = ${wrong}`)})`;
    const old = `SELECT k + 0e0 AS k, sk FROM (${OLD})`;
    expect(await offMapping(old, next(-1))).toEqual([]);
    expect(await offMapping(old, next(77))).toEqual([77]);
  });

  test('is taken from the rows that a filter or a sample keeps', async () => {
    const next = wrongWhere('i % 8 = 1');
    expect(await offMapping(OLD, next, { where: { old: 'shop <> 1', new: 'shop <> 1' } })).toEqual([]);
    expect(await offMapping(OLD, wrongWhere('false'), { sample: 0.5 })).toEqual([]);
    const off = await offMapping(rows('i % 50', 9000), wrongWhere('i % 8 = 1', 9000), { sample: 0.5 });
    expect(off.filter((k) => k % 8 !== 1)).toEqual([]);
    expect(off.length / 1125).toBeCloseTo(0.5, 1);
  });

  test('counts and exports every key where only a sample is kept', async () => {
    const limits = { mostListedKeys: 10, fewKeys: 5, pageBytes: 20_000 };
    const off = await offMapping(OLD, wrongWhere('i < 200'), { limits });
    expect(off).toEqual(Array.from({ length: 200 }, (_, k) => k));
  });
});

describe('under a repeated key', () => {
  const lines = (...each: string[]) => values('k, n, a_sk, b_sk', ...each);
  const differing = async (old: string, next: string) =>
    differingOf(await compareSelects(old, next, { ...pinned('k'), ...BY_PATTERN }));

  test('values that could go either way pass whichever way they went', async () => {
    const old = lines('1, 0, 1, 1', '1, 0, 2, 2', '2, 0, 3, 1');
    expect(await differing(old, lines('1, 0, 7, 4', '1, 0, 8, 5', '2, 0, 9, 4'))).toEqual({});
    expect(await differing(old, lines('1, 0, 8, 4', '1, 0, 7, 5', '2, 0, 9, 4'))).toEqual({});
  });

  test('two relabelled columns must keep their values together', async () => {
    const known = ['2, 0, 1, 1', '3, 0, 2, 2'];
    const found = await differing(
      lines('1, 0, 1, 1', '1, 0, 2, 2', ...known),
      lines('1, 0, 1, 2', '1, 0, 2, 1', ...known),
    );
    expect(Object.values(found)).toEqual([1]);
  });

  test('a trade shows against a column that differs under another key', async () => {
    const old = lines('1, 1, 1, 0', '1, 2, 2, 0', '2, 0, 1, 0', '3, 0, 2, 0');
    expect(await differing(old, lines('1, 1, 2, 0', '1, 2, 1, 0', '2, 5, 1, 0', '3, 0, 2, 0'))).toEqual({
      n: 1,
      a_sk: 1,
    });
  });

  test('a fault in another column is not blamed on it', async () => {
    const old = lines('1, 1, 1, 0', '1, 2, 2, 0', '2, 0, 1, 0');
    expect(await differing(old, lines('1, 2, 7, 0', '1, 3, 8, 0', '2, 0, 7, 0'))).toEqual({ n: 1 });
  });
});

describe('the key', () => {
  test('is not guessed from a relabelled column', async () => {
    const table = (sk: string) => `SELECT ${sk} AS order_sk, 'n' || i AS label FROM range(100) r(i)`;
    const result = await compareSelects(table('i'), table('99 - i'), BY_PATTERN);
    expect(result).toMatchObject({ status: 'PASS', key: { columns: ['label'] } });
  });

  test('may be a column that only a pattern relabels, if it kept its values', async () => {
    const result = await compareSelects(rows('i'), rows('i'), { ...pinned('sk'), ...BY_PATTERN });
    expect(result).toMatchObject({ status: 'PASS', key: { matched: 1000 } });
  });

  test.each([
    ['named for the rule', rows('i'), relabelled('sk')],
    ['that shares no value', rows('-1 - i'), BY_PATTERN],
    ['of another type', rows('unhex(md5(i::TEXT))'), BY_PATTERN],
  ])('cannot be a column %s', async (_, next, spec) => {
    const result = await compareSelects(rows('i'), next, { ...pinned('sk'), ...spec });
    expect(result.status).toBe('ERROR');
    expect(result.error).toMatch(/^The key names column sk, which is relabelled.*Pin a key/);
  });

  test('needs a column that is not relabelled', async () => {
    expect((await compareSelects('SELECT 1 AS sk', 'SELECT 2 AS sk', BY_PATTERN)).error).toMatch(/^Every column is/);
  });
});

describe('what follows the search', () => {
  test('lists the rows, and marks only them in a whole row', async () => {
    const comparison = await localComparison(rows('i % 50'), rows('i % 50 + 100 + (i = 77)::INT'), SK);
    expect(columnOf(await comparison.run(never), 'sk')).toMatchObject({
      explanation: '1 of 1,000 shared keys (0.1%) is off the one-to-one mapping of old to new values.',
      examples: [{ key: ['77'], old: '27', new: '128' }],
      causes: [],
    });
    expect((await comparison.rows({ column: 'sk' }, never)).rows).toMatchObject([{ key: ['77'], new: '128' }]);
    const marked = async (key: string) =>
      (await comparison.lookUp([key], never)).cells.flatMap(({ column, differs }) => (differs ? column : []));
    expect(await Promise.all(['77', '27', '28', '3'].map(marked))).toEqual([['sk'], [], [], []]);
  });

  test('gives no gap that a waiver could accept', async () => {
    const result = await compareSelects(listed(1, 1, 1), listed(2, 2, 1), {
      ...SK,
      maxGaps: [{ column: 'sk', gap: 9 }],
    });
    expect(columnOf(result, 'sk').differing_rows).toBe(1);
    expect(columnOf(result, 'sk').gap_within).toBeUndefined();
  });

  test('masks the values and keeps the count', async () => {
    const result = await compareSelects(OLD, wrongWhere('i < 3'), { ...SK, mask: true });
    expect(columnOf(result, 'sk')).toMatchObject({ differing_rows: 3, examples: [] });
    expect(columnOf(result, 'sk').explanation).toMatch(/off the one-to-one mapping/);
    expect(JSON.stringify(result)).not.toMatch(/[0-9a-f]{32}/);
  });
});

describe('the cost', () => {
  const two = (sign: string) => `SELECT i AS k, ${sign}(i % 50) AS a_sk, ${sign}i AS b_sk FROM range(1000) r(i)`;

  test('of columns that map one to one is a statement a side, which a dry run shows', async () => {
    const purposes: string[] = [];
    const listener = (event) => event.query?.state === 'done' && purposes.push(event.query.purpose);
    const comparison = await localComparison(two(''), two('-'), { ...pinned('k'), ...BY_PATTERN, listener });
    const dry = await comparison.dryRun(never);
    expect(dry.old.filter((sql) => /relabelled/.test(sql))).toHaveLength(1);
    expect((await comparison.run(never)).status).toBe('PASS');
    expect(purposes.filter((purpose) => /relabelled/.test(purpose))).toHaveLength(2);
    expect(purposes.filter((purpose) => /(read|fetch).* rows/.test(purpose))).toEqual([]);
  });

  test.each([
    [rows('i % 31'), rows('i % 37'), /more than one possible partner/],
    [
      'SELECT 1 AS k, i AS sk FROM range(30) r(i)',
      'SELECT 1 AS k, -i AS sk FROM range(30) r(i)',
      /tells the rows of a key apart/,
    ],
  ])('has a limit that says what to change', async (old, next, message) => {
    const result = await compareSelects(old, next, { ...SK, limits: { pairedValues: 500 } });
    expect(result).toMatchObject({ status: 'ERROR', error: expect.stringMatching(message) });
  });
});

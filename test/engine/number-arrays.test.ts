// DuckDB hashes an array of numbers, and a join judges one, without printing it.
import { describe, expect, test } from 'vitest';
import { columnOf, compareSelects, noise, pinned } from '../support/compare.ts';

const PAIRS = [
  ['[1, 2]', '[2, 1]'],
  ['[]', '[NULL]'],
  ['[]', 'NULL'],
  ['[NULL]', '[NULL, NULL]'],
  ['[1, NULL]', '[NULL, 1]'],
  ['[1, 1]', '[2, 2]'],
  ['[0]', '[0, 0]'],
  ['[1, 2, 3]', '[1, 2, 3.001]'],
  ["['nan']", '[NULL]'],
  ["['inf']", "['-inf']"],
];

describe.each(['checksum', 'join'] as const)('by %s', (way) => {
  const compare = (old: string, next: string) =>
    compareSelects(old, next, { ...pinned('id'), limits: { ways: [way] } });

  test.each(['DOUBLE', 'FLOAT'])('each pair differs against %s, alone among rows that agree', async (type) => {
    const alike = ["['nan', '-0', 'inf']", '[]', 'NULL', '[NULL, 0.5]'];
    const select = (side: number, as: string) => {
      const rows = alike.map(
        (array, id) => `(${id}, ${PAIRS.map(() => `${array.replace('-0', side ? '0' : '-0')}::${as}[]`)})`,
      );
      const odd = `(9, ${PAIRS.map((pair) => `${pair[side]}::${as}[]`)})`;
      return `SELECT * FROM (VALUES ${[...rows, odd]}) v(id, ${PAIRS.map((_, at) => `c${at}`)})`;
    };
    const { columns } = await compare(select(0, 'DOUBLE'), select(1, type));
    expect(columns.slice(1).map(({ examples }) => examples.map(({ key }) => key))).toEqual(PAIRS.map(() => [['9']]));
  });

  test('noise in every element passes, and one element past the tolerance does not', async () => {
    const select = (factor: string) =>
      `SELECT i AS id, list_transform(range(20), lambda k: (k + 1 + ${noise(1)}) * ${factor}) AS v FROM range(300) r(i)`;
    const noisy = await compare(select('1'), select('(1 + 7e-7)'));
    expect([noisy.status, columnOf(noisy, 'v').verdict]).toEqual(['PASS', 'rounding']);
    const faulty = await compare(select('1'), select('(1 + if(i = 77 AND k = 13, 2e-6, 7e-7))'));
    expect(columnOf(faulty, 'v')).toMatchObject({ differing_rows: 1, examples: [{ key: ['77'] }] });
  });
});

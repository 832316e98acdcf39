// Tables that a weak checksum or a loose tolerance would pass, for every pair of engines.
import { expect } from 'vitest';
import { type Case, columnOf, differingOf, pinned, values, verdictsOf } from './compare.ts';

const differ =
  (counts: Record<string, number>): Case['check'] =>
  (result) => {
    expect(differingOf(result)).toEqual(counts);
    expect(result.status).toBe('FAIL');
  };

/** One row from columns that each give their old and their new value. */
function oneRow(columns: Record<string, [string, string]>) {
  const select = (at: number) =>
    `SELECT 1 AS k, ${Object.entries(columns).map(([name, both]) => `${both[at]} AS ${name}`)}`;
  return { old: select(0), new: select(1) };
}

const lines = (rank: string, flag: string) =>
  `SELECT i // 4 AS k, 1 + i % 4 AS line, ${rank} AS rank, ${flag} AS flag FROM range(400) r(i)`;
const bits = (rows: string) =>
  `SELECT 1 AS k, ${[0, 1, 2].map((bit) => `(i >> ${bit}) % 2 = 1 AS b${bit}`)} FROM unnest(${rows}) r(i)`;
const trades = (b: string, c: string) =>
  `SELECT i // 2 AS k, i AS a, 1000 + ${b} AS b, ${c} AS c, -i AS d FROM range(60) r(i)`;
const cents = (amount: string) => `SELECT i AS k, (${amount})::DECIMAL(18,2) AS amount FROM range(3000) r(i)`;

const CHECKSUMS: Case[] = [
  {
    name: 'values that trade places with their keys differ',
    old: values('k, v, w', '1, 1, 1', '2, 2, 2'),
    new: values('k, v, w', '1, 2, 1', '2, 1, 2'),
    check: differ({ v: 2 }),
  },
  {
    name: 'ranks turned upside down, and booleans that follow the key, differ',
    old: lines('1 + i % 4', 'i % 2 = 0'),
    new: lines('4 - i % 4', 'i % 2 = 1'),
    spec: pinned('k', 'line'),
    check: differ({ rank: 400, flag: 400 }),
  },
  {
    name: 'an inverse permutation differs beside repeated rows',
    old: values('k, v', '1, 2', '2, 3', '3, 1', '9, 9', '9, 9'),
    new: values('k, v', '1, 3', '2, 1', '3, 2', '9, 9', '9, 9'),
    check: differ({ v: 3 }),
  },
  {
    name: "a key's rows differ though their sums and sums of squares agree, or they come in pairs",
    old: values('k, v', '1, 1', '1, 5', '1, 6', '2, 7', '2, 7'),
    new: values('k, v', '1, 2', '1, 3', '1, 7', '2, 8', '2, 8'),
    check: differ({ v: 2 }),
  },
  {
    name: 'four booleans of one row that all flip differ',
    old: values('k, a, b, c, d', '1, true, false, false, true'),
    new: values('k, a, b, c, d', '1, false, true, true, false'),
    check: differ({ a: 1, b: 1, c: 1, d: 1 }),
  },
  {
    name: 'rows under one key differ though every two of their columns agree',
    old: bits('[0, 3, 5, 6]'),
    new: bits('[1, 2, 4, 7]'),
    limits: { repeatedKeys: 1, fetchRows: 8 },
    check: (result) => expect(result.status).toBe('FAIL'),
  },
  {
    name: 'values a modulus apart, and words that CRC-32 confuses, differ',
    ...oneRow({
      prime: ['0::BIGINT', '2147483647::BIGINT'],
      moduli: ['1::BIGINT', '1 + 1073741789::BIGINT * 1073741783'],
      top_bit: ['0::BIGINT', '(-9223372036854775807 - 1)::BIGINT'],
      word: ["'plumless'", "'buckeroo'"],
      tiny: ['5e-324', '1e-323'],
    }),
    check: differ({ prime: 1, moduli: 1, top_bit: 1, word: 1, tiny: 1 }),
  },
  {
    name: 'keys whose columns move against each other stay apart',
    old: values('k, j, i', '0, 48272, 0', '1, 2, 3', '0, 0, 0'),
    new: values('k, j, i', '48271, 0, 1', '3, 2, 1', '0, 0, 0'),
    spec: pinned('k', 'j', 'i'),
    check: (result) => expect(result.key).toMatchObject({ matched: 1, only_old: 2, only_new: 2 }),
  },
  ...[1000, 4].map(
    (repeatedKeys): Case => ({
      name: `a column traded between a key's rows shows beside another difference, with ${repeatedKeys} repeats fetched`,
      old: trades('i', '0'),
      new: trades('xor(i, 1)', '(i = 7)::INT'),
      limits: { repeatedKeys },
      check: differ({ b: 30, c: 1 }),
    }),
  ),
];

const TOLERANCE: Case[] = [
  {
    name: 'the tolerance and its floors forgive no money',
    ...oneRow({
      cents: ['25000.01::DECIMAL(18,2)', '25000.03::DECIMAL(18,2)'],
      doubles: ['25000.01::DOUBLE', '25000.02::DOUBLE'],
      half_a_cent: ['25000.125::DOUBLE', '25000.13::DECIMAL(18,2)'],
      vast: ['2e9::DOUBLE', '2000000000.03::DOUBLE'],
      widened: ['5000000000::BIGINT', '5000001000::DOUBLE'],
      id: ['1234567890123456789::BIGINT', '1234567890123456789::DOUBLE'],
      long_id: ['12345678901234567890123::DECIMAL(38,0)', '12345678901234567890123::DOUBLE'],
      short_id: ['16777217', '16777217::FLOAT'],
      epoch: ['1767225600::DOUBLE', '1767227100::DOUBLE'],
      nested: ['[25000.01::DOUBLE]', '[25000.02::DOUBLE]'],
      nested_id: ['[1234567890123456789::BIGINT]', '[1234567890123456789::DOUBLE]'],
    }),
    check: (result) =>
      expect(result.columns.filter(({ differing_rows }) => differing_rows !== 1)).toMatchObject([{ name: 'k' }]),
  },
  {
    name: 'noise, and what a float cannot hold, is still forgiven',
    ...oneRow({
      noise: ['25000.01::DOUBLE', '25000.0149::DOUBLE'],
      single: ['250000.01::DECIMAL(18,2)', '250000.01::FLOAT'],
      vast: ['2e12::DOUBLE', '2000000000010::DOUBLE'],
      near_integer: ['5000000000::BIGINT', '5000000000.001::DOUBLE'],
      held: ['1152921504606846976::BIGINT', '1152921504606846976::DOUBLE'],
      own: ['25000.01::DOUBLE', '25000.03::DOUBLE'],
    }),
    spec: { columns: { own: { tolerance: 1e-6 } } },
    check(result) {
      expect(result.status).toBe('PASS');
      expect(verdictsOf(result)).toMatchObject({ noise: 'rounding', held: 'equal', own: 'rounding' });
    },
  },
  {
    name: 'large amounts that are each a cent higher differ',
    old: cents('20001 + i * 7.13'),
    new: cents('20001.01 + i * 7.13'),
    check(result) {
      expect(columnOf(result, 'amount')).toMatchObject({ verdict: 'values', causes: [{ kind: 'constant_offset' }] });
      expect(Math.abs(columnOf(result, 'amount').differing_rows / 3000 - 1)).toBeLessThan(0.15);
    },
  },
  {
    name: 'a tolerance of 0 means equal',
    ...oneRow({
      cent: ['20000000000.01::DECIMAL(18,2)', '20000000000.02::DECIMAL(18,2)'],
      last_place: ['0.1234561::DOUBLE', '0.123456::DECIMAL(18,6)'],
      same: ['0.1::DOUBLE', '0.1::DECIMAL(18,6)'],
    }),
    spec: { tolerance: 0 },
    check: differ({ cent: 1, last_place: 1 }),
  },
  {
    name: 'a vast median forgives no money near zero',
    old: values('k, v', '1, 1e16', '2, 2e16', '3, 3e16', '4, 5e0', '5, 0e0'),
    new: values('k, v', '1, 1e16', '2, 2e16', '3, 3e16', '4, 900e0', '5, 1e-3'),
    check: differ({ v: 1 }),
  },
  {
    name: 'ids that lost digits in a DOUBLE are other keys',
    old: 'SELECT 1152921504606846976 + i AS k FROM range(3) r(i)',
    new: 'SELECT (1152921504606846976 + i)::DOUBLE AS k FROM range(3) r(i)',
    check: (result) =>
      expect(result.key).toMatchObject({ matched: 1, only_old: 2, duplicates_old: 0, duplicates_new: 2 }),
  },
  {
    name: 'every row is held against max_gap, not only those that were fetched',
    old: 'SELECT i AS k, 10.004::DOUBLE + i AS cut, 10.004::DOUBLE + i AS spoilt FROM range(3000) r(i)',
    new: 'SELECT i AS k, (10 + i)::DECIMAL(18,2) AS cut, (10 + i + (i = 1234)::INT)::DECIMAL(18,2) AS spoilt FROM range(3000) r(i)',
    spec: { maxGaps: ['cut', 'SPOILT'].map((column) => ({ column, gap: 0.004 })) },
    limits: { sampleKeys: 20, fewKeys: 30, exactRows: 0, pageBytes: 200_000 },
    check(result) {
      expect(columnOf(result, 'cut')).toMatchObject({ largest_gap: '0.004', gap_within: 0.004 });
      expect(columnOf(result, 'spoilt').largest_gap).toMatch(/^≈?0.996$/);
      expect(columnOf(result, 'spoilt').gap_within).toBeUndefined();
    },
  },
];

export const FALSE_PASSES = [...CHECKSUMS, ...TOLERANCE];

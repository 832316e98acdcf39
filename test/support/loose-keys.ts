// Tables whose key tells rows apart badly or not at all, for every engine pair.
import { expect } from 'vitest';
import { type Case, columnOf, differingOf, noise, pinned, values, verdictsOf } from './compare.ts';

const X = `1000 * ${noise('x')}`;
const Y = `1000 * ${noise('y')}`;
const jitter = (value: string) => `${value} * (1 + 7e-7 * (2 * ${noise(`${value.length} jitter`)} - 1))`;
const measures = (x: string, y: string, rows = '3000') => `SELECT ${x} AS x, ${y} AS y FROM range(${rows}) r(i)`;
const regions = (x: string, y: string) => `SELECT 'r' || i % 3 AS region, ${x} AS x, ${y} AS y FROM range(6000) r(i)`;
const throughFloat = (value: string) => `(${value})::FLOAT::DOUBLE`;
const passes: Case['check'] = (result) =>
  expect(result).toMatchObject({ status: 'PASS', key: { only_old: 0, only_new: 0, uneven: false } });

export const LOOSE_KEYS: Case[] = [
  {
    name: 'with no key, noise in every row passes',
    old: regions(X, Y),
    new: regions(jitter(X), jitter(`0 + ${Y}`)),
    spec: { key: undefined },
    check: passes,
  },
  {
    name: 'with no key, one wrong value among noise blames its column alone',
    old: regions(X, Y),
    new: regions(`${jitter(X)} + 100 * (i = 77)::INT`, jitter(`0 + ${Y}`)),
    spec: { key: undefined },
    check: (result) => expect([result.status, differingOf(result)]).toEqual(['FAIL', { x: 1 }]),
  },
  {
    name: 'only measures, passed through FLOAT, pass',
    old: measures(X, Y),
    new: measures(throughFloat(X), throughFloat(Y)),
    spec: { key: undefined },
    check: passes,
  },
  {
    name: 'a key that passed through FLOAT differs where that lost money',
    old: values('x, y', '0.1::DOUBLE, 1', '20000000.25::DOUBLE, 2'),
    new: values('x, y', `${throughFloat('0.1')}, 1`, `${throughFloat('20000000.25')}, 2`),
    spec: pinned('x'),
    check: (result) => expect([result.status, differingOf(result)]).toEqual(['FAIL', { x: 1 }]),
  },
  {
    name: 'a FLOAT key matches a DECIMAL(10,1)',
    old: measures('(i / 10)::FLOAT', 'i'),
    new: measures('(i / 10)::DECIMAL(10,1)', 'i'),
    spec: pinned('x'),
    check(result) {
      passes(result);
      expect(verdictsOf(result)).toEqual({ x: 'rounding', y: 'equal' });
    },
  },
  {
    name: 'keys with noise match, also where several are within the tolerance of each other',
    old: measures(`1 + ${noise('x')} / 1000`, 'i'),
    new: measures(jitter(`(1 + ${noise('x')} / 1000)`), 'i'),
    spec: pinned('x'),
    check: passes,
  },
  {
    name: "a row that stands in for its neighbour's partner hides no difference",
    old: values('x, y', '1::DOUBLE, 5', '0.9999999::DOUBLE, 5', '7::DOUBLE, 1'),
    new: values('x, y', '1::DOUBLE, 5', '1::DOUBLE, 9', '7.000001::DOUBLE, 1'),
    spec: pinned('x'),
    check: (result) => expect([result.status, differingOf(result)]).toEqual(['FAIL', { y: 1 }]),
  },
  {
    name: 'a wide tolerance does not take one id for the next',
    old: values('id, y', '1000, 1', '1030, 1'),
    new: values('id, y', '1000::DOUBLE, 1', '1035::DOUBLE, 1'),
    spec: { ...pinned('id'), tolerance: 0.01 },
    check: (result) => expect(result).toMatchObject({ status: 'FAIL', key: { only_old: 1, only_new: 1 } }),
  },
  {
    name: 'a lost 13-digit id in a DOUBLE is not paired with its neighbours',
    old: "SELECT 1e12 + 2 * i AS k, 'open' AS v FROM range(1000) r(i)",
    new: "SELECT 1e12 + 2 * i + (i = 500)::INT AS k, 'open' AS v FROM range(1000) r(i)",
    check: (result) =>
      expect(result).toMatchObject({ status: 'FAIL', key: { matched: 999, only_old: 1, only_new: 1 } }),
  },
  {
    name: 'DECIMAL keys match only when equal',
    old: values('k, v', '48.856601, 1'),
    new: values('k, v', '48.856602, 1'),
    check: (result) => expect(result.key).toMatchObject({ matched: 0, only_old: 1, only_new: 1 }),
  },
  {
    name: 'large DOUBLE keys stay apart when one of them has noise',
    old: measures('1700000000e0 + i', 'i', '1000'),
    new: measures('1700000000e0 + i + (i = 5)::INT * 1e-6', 'i', '1000'),
    spec: pinned('x'),
    check: (result) =>
      expect(result).toMatchObject({ status: 'PASS', key: { matched: 1000, near_keys: 1, duplicates_old: 0 } }),
  },
  {
    name: 'a key that both repeats and nearly matches counts once',
    old: values('x, y', "1.5::DOUBLE, 'a'", "1.5, 'b'", "9, 'lost'"),
    new: values('x, y', "1.5::DOUBLE, 'c'", "1.5000001, 'b'"),
    spec: pinned('x'),
    check: (result) => expect([result.key?.only_old, differingOf(result)]).toEqual([1, { y: 1 }]),
  },
  {
    name: 'a lost key that repeats is not uneven',
    old: values('k', '1', '2', '2'),
    new: values('k', '1'),
    check: (result) => expect(result.key).toMatchObject({ only_old: 1, duplicates_old: 1, uneven: false }),
  },
  {
    name: 'under keys with noise, lost rows and a wrong value are still told apart',
    old: measures(X, 'i'),
    new: measures(jitter(X), 'i + (i = 77)::INT', '4, 3002'),
    spec: pinned('x'),
    check(result) {
      expect(result.key).toMatchObject({ matched: 2996, only_old: 4, only_new: 2, uneven: false });
      expect(differingOf(result)).toEqual({ y: 1 });
      expect(columnOf(result, 'y').examples).toMatchObject([{ old: '77', new: '78' }]);
    },
  },
];

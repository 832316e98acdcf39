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

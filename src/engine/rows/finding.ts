// What the row search gives for a column. Nothing in it tells which way found the rows.
import type { Both } from '../../model/sides.ts';
import type { Raw } from '../../model/values.ts';
import { byHash } from './hashes.ts';

/** `old` and `new` are raw values; `key` is as shown. */
export type Difference = Both<Raw> & {
  readonly hash: string;
  readonly key: readonly Raw[];
  readonly copies: Both<number>;
  /** The key's rows hold the same values in this column, but beside other values in the rest. */
  readonly traded?: boolean;
};

export type Finding = {
  /** All of them or a sample. Lowest hash first, which makes any prefix a fair sample. */
  readonly differences: readonly Difference[];
  /** The shared keys that differ. */
  readonly count: number;
  /** Of those, the keys under which only whole rows show it. */
  readonly traded: number;
  readonly estimated: boolean;
  /** Some values were seen to agree without being equal. */
  readonly rounded: boolean;
  /** The share of the hash range, from its start, in which `differences` lacks none. */
  readonly coverage: number;
};

export const NOTHING_FOUND: Finding = {
  differences: [],
  count: 0,
  traded: 0,
  estimated: false,
  rounded: false,
  coverage: 1,
};

export const listsAll = ({ coverage, estimated }: Finding): boolean => coverage === 1 && !estimated;

/** Of two searches among different keys, or for different faults. */
export function mergeFindings(a: Finding, b: Finding): Finding {
  const differences = new Map([...b.differences, ...a.differences].map((difference) => [difference.hash, difference]));
  const inBoth = a.differences.length + b.differences.length - differences.size;
  return {
    differences: [...differences.values()].sort((x, y) => byHash(x.hash, y.hash)),
    count: a.count + b.count - inBoth,
    traded: a.traded + b.traded,
    estimated: a.estimated || b.estimated,
    rounded: a.rounded || b.rounded,
    coverage: Math.min(a.coverage, b.coverage),
  };
}

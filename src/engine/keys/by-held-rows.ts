import { type Both, both, otherSide } from '../../model/sides.ts';
import type { Fetched } from '../rows/fetch-rows.ts';
import type { KeyMatch } from './key-counts.ts';

export function matchHeldRows({ rows }: Fetched): KeyMatch {
  const keys = [...rows];
  const onlyHashes: Both<BigInt64Array> = both((side) =>
    BigInt64Array.from(keys.flatMap(([hash, each]) => (each[otherSide(side)].length === 0 ? BigInt(hash) : []))),
  );
  const shared = keys.filter(([, each]) => each.old.length > 0 && each.new.length > 0);
  return {
    matched: shared.length,
    only: both((side) => onlyHashes[side].length),
    onlyHashes,
    estimated: false,
    uneven: shared.some(([, each]) => each.old.length !== each.new.length),
  };
}

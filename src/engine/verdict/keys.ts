import type { KeyFacts } from '../../model/facts.ts';
import { both } from '../../model/sides.ts';
import { keysDiffer } from '../../model/verdicts.ts';
import type { KeyCounts } from '../keys/key-counts.ts';

export type KeyOrigin = Pick<KeyFacts, 'source' | 'rule'>;

export function keyFacts(counts: KeyCounts, origin: KeyOrigin): KeyFacts {
  const { table, matched, only, duplicates, summary, uneven, estimated, near } = counts;
  // Rows of one side may each have a key of their own, and all be near one key of the other.
  const surplus = both((side) =>
    Math.max(duplicates[side].surplus, near ? summary[side].rows - matched - only[side] : 0),
  );
  return {
    columns: table.key.columns.map(({ name }) => name),
    ...origin,
    matched,
    near_keys: near?.partners.size,
    only_old: only.old,
    only_new: only.new,
    duplicates_old: surplus.old,
    duplicates_new: surplus.new,
    null_keys: both((side) => summary[side].nullKeys),
    uneven,
    estimated,
    findings: {},
  };
}

/** The two sides hold the same keys, each as often. */
export function sameRows({ only, uneven }: KeyCounts): boolean {
  return !keysDiffer({ only_old: only.old, only_new: only.new, uneven });
}

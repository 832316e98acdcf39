import type { KeyFacts } from '../../model/facts.ts';
import { both } from '../../model/sides.ts';
import { keysDiffer } from '../../model/verdicts.ts';
import type { KeyCounts } from '../keys/key-counts.ts';

export type KeyOrigin = Pick<KeyFacts, 'source' | 'rule'>;

export function keyFacts(counts: KeyCounts, origin: KeyOrigin): KeyFacts {
  const { table, matched, only, duplicates, summary, uneven, estimated, near } = counts;
  return {
    columns: table.key.columns.map(({ name }) => name),
    ...origin,
    matched,
    near_keys: near?.partners.size,
    only_old: only.old,
    only_new: only.new,
    duplicates_old: duplicates.old.surplus,
    duplicates_new: duplicates.new.surplus,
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

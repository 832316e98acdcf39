import { type Both, both, SIDES } from '../../model/sides.ts';
import type { Narrowing } from '../../queries/statements/checksums.ts';
import type { Duplicates } from '../../queries/statements/keys.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import type { Limits } from '../limits.ts';
import { listableKeys, lowestFirst } from './fetch-rows.ts';

/** How to tell the rows that both sides hold from the rest, so that a lost or phantom row blames no column. */
export type SharedRows = {
  readonly narrowing: Both<Narrowing>;
  /** Sums over cells need rows folded only where a key has more of them on one side. */
  readonly surveying: Both<Narrowing>;
  /** Repeated keys that are left out of the checksums, and must be fetched and judged instead. */
  readonly repeated: readonly string[];
  /** One-sided keys too many to name in a statement. Sketches carry them along. */
  readonly unlisted: number;
  /** The rows that remain pair up one to one, so a column's checksum is equal when it agrees. */
  readonly paired: boolean;
};

export function canFetchAll({ keys, hashes, surplus }: Duplicates, limits: Limits): boolean {
  return keys === hashes.length && surplus < limits.fetchRows / 4;
}

export function sharedRows(keys: KeyCounts, limits: Limits): SharedRows {
  const { duplicates, onlyHashes, only, table, levels, uneven } = keys;
  const fewRepeats = SIDES.every((side) => canFetchAll(duplicates[side], limits));
  const repeated = uneven && fewRepeats ? lowestFirst(SIDES.flatMap((side) => duplicates[side].hashes)) : [];
  const listed = both((side) => keys.listedShare === 1 && only[side] <= listableKeys(table.dialects[side], limits));
  const unlisted = SIDES.reduce((sum, side) => sum + (listed[side] ? 0 : only[side]), 0);
  const narrowing = both((side) => ({
    levels,
    aside: listed[side] ? [...repeated, ...Array.from(onlyHashes[side], String)] : repeated,
    fold: duplicates[side].surplus > 0 && repeated.length === 0,
  }));
  return {
    narrowing,
    surveying: both((side) => ({ ...narrowing[side], fold: narrowing[side].fold && (uneven || keys.listedShare < 1) })),
    repeated,
    unlisted,
    paired: unlisted === 0 && (!uneven || fewRepeats),
  };
}

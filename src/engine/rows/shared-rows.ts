import { type Both, both, SIDES } from '../../model/sides.ts';
import type { CellLayout } from '../../queries/statements/checksums.ts';
import { duplicatesStatement } from '../../queries/statements/keys.ts';
import type { KeySet } from '../../queries/statements/value-pages.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import type { Limits } from '../limits.ts';
import type { QuerySession } from '../runner.ts';
import { ALL_KEYS, keySetOf, listableKeys, lowestFirst, MOST_IN_AN_ANSWER } from './hashes.ts';

/** How to tell the rows that both sides hold from the rest, so that a lost or phantom row blames no column. */
export type SharedRows = {
  /** The keys whose hash both sides have. */
  readonly matched: number;
  readonly layout: Both<CellLayout>;
  /** Sums over cells need rows grouped by key only where a key has more of them on one side. */
  readonly estimating: Both<CellLayout>;
  /** A few keys that repeat unevenly. Every way leaves them out, and they are read and judged outright. */
  readonly readOutright: readonly string[];
  /** Keys repeat among the rows that the ways see. */
  readonly keysRepeat: boolean;
  /** One-sided keys too many to name in a statement. */
  readonly unlisted: number;
  /** The rows that remain pair up one to one, so a column's checksum is equal when it agrees. */
  readonly paired: boolean;
};

/** Each side's repeated keys are all known, and hold few rows. */
export function fewRepeats({ duplicates }: Pick<KeyCounts, 'duplicates'>, limits: Limits): boolean {
  return SIDES.map((side) => duplicates[side]).every(
    ({ keys, hashes, surplus }) => keys === hashes.length && surplus < limits.fetchRows / 4,
  );
}

export function sharedRows(keys: KeyCounts, limits: Limits): SharedRows {
  const { duplicates, table, levels } = keys;
  const { matched, only, onlyHashes, uneven } = keys.near?.byHash ?? keys;
  const few = fewRepeats(keys, limits);
  const repeated = uneven && few ? lowestFirst(SIDES.flatMap((side) => duplicates[side].hashes)) : [];
  const listed = both(
    (side) =>
      !keys.estimated &&
      onlyHashes[side].length === only[side] &&
      only[side] <= listableKeys(table.dialects[side], limits),
  );
  const unlisted = SIDES.reduce((sum, side) => sum + (listed[side] ? 0 : only[side]), 0);
  const layout = both((side) => ({
    levels,
    excluded: listed[side] ? [...repeated, ...Array.from(onlyHashes[side], String)] : repeated,
    groupByKey: duplicates[side].surplus > 0 && repeated.length === 0,
  }));
  return {
    matched,
    layout,
    estimating: both((side) => ({
      ...layout[side],
      groupByKey: layout[side].groupByKey && (uneven || keys.estimated),
    })),
    readOutright: repeated,
    keysRepeat: SIDES.some((side) => layout[side].groupByKey),
    unlisted,
    paired: unlisted === 0 && (!uneven || few),
  };
}

/** The keys that repeat on either side, or all keys if they are too many to list or at hand anyway. */
export async function repeatedKeys(
  session: QuerySession,
  { table, duplicates, held }: Pick<KeyCounts, 'table' | 'duplicates' | 'held'>,
): Promise<KeySet> {
  if (held || SIDES.some((side) => duplicates[side].keys > MOST_IN_AN_ANSWER)) return ALL_KEYS;
  const lists = await Promise.all(
    SIDES.map((side) => {
      const { keys, hashes } = duplicates[side];
      return keys === hashes.length ? { hashes } : session.ask(side, duplicatesStatement(table, side, keys));
    }),
  );
  return keySetOf(lists.flatMap(({ hashes }) => hashes));
}

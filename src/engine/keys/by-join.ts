import { both, SIDES } from '../../model/sides.ts';
import { keyHashesSelect, unequalKeysStatement } from '../../queries/statements/join.ts';
import { unlessJoinRefused } from '../joining.ts';
import { listableKeys } from '../rows/hashes.ts';
import { changedMeanwhile, type QuerySession } from '../runner.ts';
import type { KeyedSides, KeyMatch } from './key-counts.ts';

/** Up to this share of the rows, one-sided keys are listed, so that checksums can leave them out. */
const LISTED_SHARE = 0.1;
/** What one cell of an answer can list. */
const MOST_LISTED = 500_000;

/** Exact however many keys are one-sided. Gives nothing if the engine refuses the join. */
export async function matchByJoin(session: QuerySession, sides: KeyedSides): Promise<KeyMatch | undefined> {
  const { table, summary, duplicates } = sides;
  const { limits } = session;
  const dialect = table.dialects.old;
  const rows = Math.max(summary.old.rows, summary.new.rows);
  const all = Math.min(listableKeys(dialect, limits), MOST_LISTED, Math.ceil(LISTED_SHARE * rows));
  const found = await unlessJoinRefused(() =>
    session.askJoined(
      both((side) => keyHashesSelect(table, side)),
      (relations) => unequalKeysStatement(dialect, relations, { all, lowest: limits.sampleKeys }),
    ),
  );
  if (!found) return undefined;
  const [matched = 0, onNew] = SIDES.map((side) => summary[side].rows - duplicates[side].surplus - found[side].count);
  if (matched !== onNew) throw changedMeanwhile();
  return {
    matched,
    only: both((side) => found[side].count),
    onlyHashes: both((side) => BigInt64Array.from(found[side].hashes, BigInt).sort()),
    estimated: false,
    uneven: found.uneven.count > 0,
  };
}

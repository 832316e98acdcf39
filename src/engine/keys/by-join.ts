import { changedMeanwhile } from '../../model/halt.ts';
import { both, SIDES } from '../../model/sides.ts';
import { keyCopiesSelect, unequalKeysStatement } from '../../queries/statements/key-join.ts';
import { unlessJoinRefused } from '../joining.ts';
import { listableKeys, MOST_IN_AN_ANSWER } from '../rows/hashes.ts';
import type { QuerySession } from '../runner.ts';
import type { KeyedSides, KeyMatch } from './key-counts.ts';
import { distinctKeys, mostRows } from './key-summary.ts';

/** Up to this share of the rows, one-sided keys are listed, so that checksums can leave them out. */
const LISTED_SHARE = 0.1;

/** Exact however many keys are one-sided. Gives nothing if the engine refuses the join. `least` are known to be one-sided. */
export async function matchByJoin(session: QuerySession, sides: KeyedSides, least = 0): Promise<KeyMatch | undefined> {
  const { table } = sides;
  const { limits } = session;
  const dialect = table.dialects.old;
  const rows = mostRows(sides);
  const most = Math.min(listableKeys(dialect, limits), MOST_IN_AN_ANSWER, Math.ceil(LISTED_SHARE * rows));
  const found = await unlessJoinRefused(() =>
    session.askJoined(
      both((side) => keyCopiesSelect(table, side, sides.duplicates[side].surplus > 0)),
      (relations) =>
        unequalKeysStatement(table, relations, { most: least > 2 * most ? 0 : most, sample: limits.sampleKeys }),
    ),
  );
  if (!found) return undefined;
  const [matched = 0, onNew] = SIDES.map((side) => distinctKeys(sides)[side] - found[side].count);
  if (matched !== onNew) throw changedMeanwhile();
  return {
    matched,
    only: both((side) => found[side].count),
    onlyHashes: both((side) => BigInt64Array.from(found[side].hashes, BigInt).sort()),
    estimated: false,
    uneven: found.uneven > 0,
  };
}

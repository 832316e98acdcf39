import { checksumStatement } from '../../queries/key-statements.ts';
import type { Track } from '../../queries/scan.ts';
import { fetchRows, lowestFirst } from '../fetch-rows.ts';
import type { KeyCounts } from '../key-counts.ts';
import { canFetchAll } from '../shared-rows.ts';
import { judgeFetched, type Search, settle } from './findings.ts';
import { locate } from './locate.ts';
import { suspectOf } from './suspect.ts';

/** Rows under one key may have traded values, which no column shows by itself. */
export async function compareWholeRows(search: Search, { duplicates }: KeyCounts, track: Track): Promise<void> {
  const { session, table } = search;
  const suspect = suspectOf([track]);
  if (canFetchAll(duplicates.old, session.limits)) {
    const columns = track.map(({ column }) => column);
    judgeFetched(
      search,
      suspect,
      track,
      await fetchRows(session, table, columns, lowestFirst(duplicates.old.hashes)),
      1,
    );
    settle(search, suspect, track, 1);
    return;
  }
  const sums = await session.askBoth((side) => checksumStatement(table, side, track));
  if (sums.old !== sums.new) await locate(search, [suspect]);
}

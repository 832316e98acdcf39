// Where many rows differ, a small sample of all rows holds enough of them. Reading it saves the scan that would list them.
import { mostRows } from '../keys/key-summary.ts';
import { lowestKeys, placeOf } from './hashes.ts';
import type { RowSearch, Target } from './search.ts';
import { judgeKeys, Tally } from './tally.ts';

/** A target that is to be judged in this share of the hash range. */
type Sampled = { readonly target: Target; readonly share: number };

/** Judges those whose share is small enough to read. */
export async function judgeDenseSamples(search: RowSearch, all: readonly Sampled[]): Promise<Map<Target, Tally>> {
  const { session, keys, shared } = search;
  const cells = (share: number) =>
    lowestKeys(share).share * mostRows(keys) * (all.length + keys.table.key.columns.length);
  const dense = all.filter(
    ({ target, share }) =>
      share < 1 && !target.tradesIn && !shared.keysRepeat && cells(share) <= session.limits.sampleCells,
  );
  const judgedApart = new Set(shared.readOutright);
  const tallies = dense.map(
    ({ target, share }) => new Tally(search, target, (hash) => placeOf(hash) < share && !judgedApart.has(hash)),
  );
  if (dense.length) await judgeKeys(search, tallies, lowestKeys(Math.max(...dense.map(({ share }) => share))));
  return new Map(tallies.map((tally) => [tally.target, tally]));
}

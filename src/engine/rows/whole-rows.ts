// Rows under one key may have traded values, which no column shows by itself.
import { SIDES } from '../../model/sides.ts';
import type { Column } from '../../queries/scan.ts';
import { type Finding, mergeFindings } from './finding.ts';
import { keySetOf, lowestFirst, placeOf } from './hashes.ts';
import type { RowSearch, Target } from './search.ts';
import { fewRepeats } from './shared-rows.ts';
import { judgeKeys, Tally } from './tally.ts';
import { settle } from './ways.ts';

type Findings = ReadonlyMap<Column, Finding>;

/** Whole rows with up to this many values are read with no search first. */
const FEW_VALUES = 1_000_000;

/** Judges the repeated keys with the lowest hashes, which are a fair sample of them. */
async function sampleTrades(search: RowSearch, target: Target): Promise<Findings> {
  const repeats = SIDES.map((side) => search.keys.duplicates[side]);
  const hashes = lowestFirst(repeats.flatMap((each) => each.hashes));
  const most = FEW_VALUES / target.columns.length / Math.max(...repeats.map(({ mostCopies }) => mostCopies));
  const ends = [
    hashes[Math.floor(most)],
    ...repeats.map((each) => (each.keys > each.hashes.length ? lowestFirst(each.hashes).at(-1) : undefined)),
  ];
  const share = Math.min(1, ...ends.flatMap((hash) => (hash ? placeOf(hash) : [])));
  const tally = new Tally(search, target);
  await judgeKeys(search, [tally], keySetOf(hashes.filter((hash) => placeOf(hash) < share)));
  return tally.settled(share).findings;
}

/** `counts` holds the keys that each column outside the key differs under by itself. Yields the trades beyond those. */
export async function* findTrades(
  search: RowSearch,
  counts: ReadonlyMap<Column, number>,
): AsyncIterable<[Column, Finding]> {
  const { session, keys, exact } = search;
  const repeats = SIDES.some((side) => keys.duplicates[side].surplus > 0);
  // Where a column differs under every key, there is no more to find in it.
  const columns = [...counts].flatMap(([column, count]) => (count < keys.matched ? [column] : []));
  if (columns.length < 2 || !repeats) return;
  search.onProgress('whole_rows', 0);
  const { duplicates } = keys;
  const values = columns.length * Math.max(...SIDES.map((side) => duplicates[side].keys + duplicates[side].surplus));
  const outright = search.shared.readOutright.length > 0 || (fewRepeats(keys, session.limits) && values <= FEW_VALUES);

  async function tradesOf(target: Target): Promise<Findings> {
    const tally = new Tally(search, target);
    if (keys.near) await tally.add(keys.near.rows);
    if (outright) await judgeKeys(search, [tally], keySetOf(SIDES.flatMap((side) => duplicates[side].hashes)));
    const found = new Map(tally.settled().findings);
    for await (const { findings } of settle(search, outright ? [] : [target])) {
      for (const [column, finding] of findings) found.set(column, mergeFindings(found.get(column) as Finding, finding));
    }
    return found;
  }

  // The columns that agree go first and by themselves, so that no known difference can crowd a new one out.
  const countOf = (column: Column) => counts.get(column) ?? 0;
  let agreeing = columns.filter((column) => countOf(column) === 0);
  while (agreeing.length > 1) {
    const traded = new Map(
      [...(await tradesOf({ columns: agreeing, tradesIn: agreeing, eachAgrees: true }))].filter(
        ([, { count }]) => count,
      ),
    );
    if (traded.size === 0) break;
    yield* traded;
    agreeing = agreeing.filter((column) => !traded.has(column));
  }

  const differing = columns.filter((column) => countOf(column) > 0);
  const sampled = exact || outright ? [] : differing.filter((column) => countOf(column) > session.limits.fewKeys);
  const counted = differing.filter((column) => !sampled.includes(column));
  if (counted.length && agreeing.length + counted.length > 1) {
    yield* await tradesOf({ columns: [...agreeing, ...counted], tradesIn: counted });
  }
  if (sampled.length && agreeing.length + differing.length > 1) {
    yield* await sampleTrades(search, { columns: [...agreeing, ...differing], tradesIn: sampled });
  }
}

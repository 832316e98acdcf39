// Pairs the tables that each side has to itself.

import pLimit from 'p-limit';
import { bareName, holdsSameRows, namedLikeACopy, nameLikeness } from '../../engine/suggest/renames.ts';
import { sameName } from '../../model/names.ts';
import { type Both, both, onBoth, SIDES } from '../../model/sides.ts';
import { nameOn } from '../../model/spec.ts';
import type { Proposal } from '../../model/suggestion.ts';
import type { Trials } from './trials.ts';

type Match = {
  readonly names: Both<string>;
  readonly likeness: number;
  readonly shared: number;
  readonly columns: number;
};

/** The part of their columns that two tables must share: with related names, and with nothing but that to go by. */
const LEAST_OVERLAP = { byName: 0.5, byContent: 0.6 };
/** Each try of a table with an unrelated name is a comparison. */
const MOST_TRIES = 3;

/** The config's entry for either name, else the new name. */
function proposalFor(trials: Trials, { names, likeness, shared, columns }: Match): Proposal {
  const entryOn = both((side) =>
    trials.project.configuredTables().find(({ spec }) => sameName(nameOn(spec, side), names[side])),
  );
  const side = entryOn.old && !entryOn.new ? 'new' : 'old';
  return {
    table: (entryOn.new ?? entryOn.old)?.spec.name ?? names.new,
    change: { kind: 'table_name', side, name: names[side] },
    kinds: [namedLikeACopy(names) ? 'table_copy' : 'names'],
    grounds: { kind: 'same_table', byName: likeness > 0, sharedColumns: shared, columns },
  };
}

/** `wanted` says whether a pair is among the tables that were asked for. */
export async function pairTables(
  trials: Trials,
  unpaired: Both<readonly string[]>,
  wanted: (table: string, partner: string) => boolean,
): Promise<Proposal[]> {
  if (SIDES.some((side) => unpaired[side].length === 0)) return [];
  const limit = pLimit(trials.project.concurrency);
  // A table that cannot be read is no candidate.
  const orNothing = <Value>(work: Promise<Value>) => work.catch(() => void trials.signal.throwIfAborted());
  const described = await onBoth((side) =>
    limit.map(unpaired[side], async (name) => {
      const columns = (await orNothing(trials.columns(side, { name }))) ?? [];
      return { name, columns: new Set(columns.map((column) => bareName(column.name))) };
    }),
  );
  const matches = described.old
    .flatMap((old) =>
      described.new.flatMap((next): Match[] => {
        const names = { old: old.name, new: next.name };
        const shared = [...old.columns].filter((name) => next.columns.has(name)).length;
        const [likeness, columns] = [nameLikeness(names), Math.max(old.columns.size, next.columns.size)];
        return shared / columns >= LEAST_OVERLAP[likeness > 0 ? 'byName' : 'byContent']
          ? [{ names, likeness, shared, columns }]
          : [];
      }),
    )
    .sort((a, b) => b.likeness - a.likeness || b.shared / b.columns - a.shared / a.columns);

  const tryPair = async ({ table, change }: Proposal) =>
    holdsSameRows((await trials.compare(trials.specWith(table, [change]))).facts);
  const taken = both(() => new Set<string>());
  const tries = new Map<string, number>();
  const proposals: Proposal[] = [];
  for (const match of matches) {
    const { names, likeness } = match;
    if (SIDES.some((side) => taken[side].has(names[side]))) continue;
    const proposal = proposalFor(trials, match);
    const isWanted = wanted(proposal.table, names.old);
    if (likeness === 0) {
      const tried = tries.get(names.new) ?? 0;
      tries.set(names.new, tried + 1);
      if (!isWanted || tried >= MOST_TRIES || !(await orNothing(tryPair(proposal)))) continue;
    }
    for (const side of SIDES) taken[side].add(names[side]);
    if (isWanted) proposals.push(proposal);
  }
  return proposals;
}

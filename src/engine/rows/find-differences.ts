// The step that finds which shared rows differ in each column.
import type { Column } from '../../queries/scan.ts';
import { provenByKey } from '../keys/key-summary.ts';
import type { CheckedColumn } from '../statistics/batch.ts';
import { type Difference, type Finding, listsAll, mergeFindings, NOTHING_FOUND } from './finding.ts';
import { keySetOf } from './hashes.ts';
import { listOffMapping } from './relabelled/relabelled.ts';
import { byName, type ColumnFinding, type SearchSettings, searchAmong } from './search.ts';
import { judgeKeys, Tally } from './tally.ts';
import { settle } from './ways.ts';
import { findTrades } from './whole-rows.ts';

export type { ColumnFinding, SearchSettings };

/** The `open` columns still need a search, which adds to their findings. */
export type FirstFindings = { readonly settled: readonly ColumnFinding[]; readonly open: readonly ColumnFinding[] };

/** Relabelled columns have a search of their own. */
export const isPlain = ({ column }: CheckedColumn): boolean => !column.relabelled;

/** What the main pass has shown, and the keys that no way sees: a few uneven ones, and those that only nearly match. */
export async function firstFindings(settings: SearchSettings, batch: readonly CheckedColumn[]): Promise<FirstFindings> {
  const search = searchAmong(settings, batch);
  const { keys, shared } = search;
  const tallies = batch.map(({ column }) => new Tally(search, { columns: [column] }));
  if (tallies.length) await judgeKeys(search, tallies, keySetOf(shared.readOutright));
  for (const tally of tallies) if (keys.near) await tally.add(keys.near.rows);

  const noneInSample = shared.matched === 0 && keys.estimated && !settings.exact;
  const noneShared = shared.matched === 0 && (noneInSample || !keys.estimated);
  const found = batch.map((measured, index): ColumnFinding => {
    const finding = tallies[index]?.settled().findings.get(measured.column) ?? NOTHING_FOUND;
    const rounded = finding.rounded || measured.checksums.rounded;
    return { ...measured, finding: { ...finding, rounded, ...(noneInSample && { estimated: true }) } };
  });
  const isSettled = ({ column, checksums }: CheckedColumn) =>
    noneShared || (!keys.held && provenByKey(keys.table, column)) || checksums.matching !== undefined;
  return { settled: found.filter(isSettled), open: found.filter((each) => !isSettled(each)) };
}

/** Yields each open column as it is settled, and any column again if whole rows show more than it did alone. */
export async function* furtherFindings(
  settings: SearchSettings,
  { settled, open }: FirstFindings,
): AsyncIterable<ColumnFinding> {
  const search = searchAmong(settings, [...settled, ...open]);
  const inOrder = [...settled, ...open].sort(byName);
  const all = new Map(inOrder.map((each) => [each.column, each]));
  const added = (column: Column, finding: Finding): ColumnFinding => {
    const known = all.get(column) as ColumnFinding;
    const merged = { ...known, finding: mergeFindings(known.finding, finding) };
    all.set(column, merged);
    return merged;
  };

  const targets = open.map(({ column }) => ({ columns: [column] }));
  for await (const { findings } of settle(search, targets)) {
    for (const [column, finding] of findings) yield added(column, finding);
  }
  const outsideKey = [...all.values()].filter(({ column }) => !provenByKey(search.keys.table, column));
  const counts = new Map(outsideKey.map(({ column, finding }) => [column, finding.count - finding.traded]));
  for await (const [column, trades] of findTrades(search, counts)) yield added(column, trades);
}

/** Hands over every difference in the `wanted` columns, searching again where the findings hold only a sample. */
export async function listDifferences(
  settings: SearchSettings,
  all: readonly ColumnFinding[],
  wanted: readonly Column[],
  take: (column: Column, differences: readonly Difference[]) => Promise<void>,
): Promise<void> {
  const again = all.filter(({ column, finding }) => wanted.includes(column) && !listsAll(finding));
  const settled = all.filter((each) => !again.includes(each));
  for (const { column, finding } of settled) {
    if (wanted.includes(column) && finding.count > 0) await take(column, finding.differences);
  }
  if (again.length === 0) return;

  const listing: SearchSettings = {
    ...settings,
    exact: true,
    async onDifferences(column, differences) {
      if (again.some((each) => each.column === column)) await take(column, differences);
    },
  };
  const relabelled = again.filter((each) => !isPlain(each));
  if (relabelled.length) await listOffMapping(listing, all, relabelled);
  if (!again.some(isPlain)) return;
  const first = await firstFindings(listing, again.filter(isPlain));
  // The findings are known already: this is for the differences that the search hands over on its way.
  for await (const _ of furtherFindings(listing, {
    ...first,
    settled: [...settled.filter(isPlain), ...first.settled],
  }));
}

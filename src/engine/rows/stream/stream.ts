// Across two engines: see every row, by a code where that will do and by its value where not. It settles any target.
import type { Column } from '../../../queries/scan.ts';
import type { KeySet } from '../../../queries/statements/value-pages.ts';
import { mostRows } from '../../keys/key-summary.ts';
import { ALWAYS_EXACT } from '../../limits.ts';
import { splitting } from '../../runner.ts';
import type { Finding } from '../finding.ts';
import { ALL_KEYS, lowestFirst } from '../hashes.ts';
import { BYTES_PER_NUMBER } from '../pages.ts';
import { inBatches, type RowSearch, type Settled, type Target } from '../search.ts';
import { repeatedKeys } from '../shared-rows.ts';
import { judgeKeys, Tally } from '../tally.ts';
import { codedColumn, streamCodes } from './codes.ts';

/** The keys that are left to read. `rounded`: the other rows are known to agree, but not to be equal. */
type Open = { readonly keys: KeySet; readonly rounded: boolean };

/** Every page is a scan of its columns, so a large table is cut by columns before it is cut by rows. */
function columnsPerPage({ session: { limits }, keys }: RowSearch, bytesPerValue: number): number {
  return Math.min(limits.batchColumns, Math.floor(limits.pageBytes / (mostRows(keys) * bytesPerValue)));
}

export async function* byStream(search: RowSearch, targets: readonly Target[]): AsyncIterable<Settled> {
  const { session, keys } = search;
  const coded = targets.flatMap((target) => {
    const column = codedColumn(search, target);
    return column ? [{ ...column, target }] : [];
  });
  for (const batch of inBatches(coded, Math.max(1, columnsPerPage(search, 1)))) {
    const results = await splitting(batch, (part) => streamCodes(search, part));
    const left = results.map((open, index) => ({ target: batch[index]?.target as Target, ...open }));
    // A column that is open nearly everywhere would have the others read there too.
    const most = Math.max(...left.map(({ ids }) => ids.length));
    const kindOf = ({ ids }: KeySet) => (ids.length === 0 ? 'agrees' : ids.length < most / 8 ? 'few' : 'many');
    for (const kind of ['agrees', 'few', 'many']) {
      const group = left.filter((each) => kindOf(each) === kind);
      if (!group[0]) continue;
      const union = { dropBits: group[0].dropBits, ids: lowestFirst(group.flatMap(({ ids }) => ids)) };
      const together = group.map(({ target }) => target);
      yield* await judgeOpen(search, together, { keys: union, rounded: true });
    }
  }

  const rest = targets.filter((target) => !coded.some((each) => each.target === target));
  const within = rest.length && rest.every(({ tradesIn }) => tradesIn) ? await repeatedKeys(session, keys) : ALL_KEYS;
  for (const batch of inBatches(rest, Math.max(2, columnsPerPage(search, BYTES_PER_NUMBER) - 2))) {
    yield* await judgeOpen(search, batch, { keys: within, rounded: false });
  }
}

async function judgeOpen(search: RowSearch, targets: readonly Target[], { keys, rounded }: Open): Promise<Settled[]> {
  const judgedApart = new Set(search.shared.readOutright);
  const tallies = targets.map((target) => new Tally(search, target, (hash) => !judgedApart.has(hash)));
  const sample = 1.2 * Math.min(ALWAYS_EXACT, search.session.limits.sampleKeys);
  const share = await judgeKeys(
    search,
    tallies,
    keys,
    () => !search.exact && tallies.every(({ most }) => most > sample),
  );
  return targets.map((target, index) => {
    const findings = [...(tallies[index] as Tally).settled(share).findings].map(
      ([column, finding]): [Column, Finding] => [column, { ...finding, rounded: finding.rounded || rounded }],
    );
    return { target, findings: new Map(findings) };
  });
}

// From each table's proposals to the fewest settings.
import { groupBy } from '../../model/group-by.ts';
import { fitsPattern, sameName } from '../../model/names.ts';
import type { Proposal, SettingChange, Suggestion } from '../../model/suggestion.ts';
import { patternAround } from './renames.ts';

/** The names of each table's columns, on either side. Given only if these are all the tables that the defaults reach. */
export type Columns = ReadonlyMap<string, readonly string[]>;

const ORDER: readonly SettingChange['kind'][] = [
  'table_name',
  'column_name',
  'ignore',
  'compare',
  'abs_tolerance',
  'until_common',
  'key',
];

/** What several tables can share. */
function sharedForm({ table, change }: Proposal): SettingChange {
  if (change.kind === 'key') return { kind: 'key' };
  return change.kind === 'table_name' ? { ...change, name: patternAround(table, change.name) ?? change.name } : change;
}

/** A setting goes in the defaults only if it loosens no column that it was not proposed for. */
function suitsAll(
  change: SettingChange,
  proposals: readonly Proposal[],
  columns: Columns,
  all: readonly Proposal[],
): boolean {
  if (proposals.length < 2 || change.kind === 'key' || change.kind === 'until_common') return false;
  if (change.kind === 'table_name') {
    const renamed = all.flatMap(({ table, change: own }) =>
      own.kind === 'table_name' && own.side === change.side ? table : [],
    );
    return [...columns.keys()].every((table) => renamed.includes(table)) && 2 * proposals.length > renamed.length;
  }
  const isProposed = (table: string, column: string) =>
    proposals.some((each) => each.table === table && 'column' in each.change && sameName(each.change.column, column));
  return [...columns].every(([table, names]) =>
    names.every((name) => !fitsPattern(change.column, name) || isProposed(table, name)),
  );
}

/** Names match without regard to case. */
const alike = (proposals: readonly Proposal[], by: (proposal: Proposal) => unknown) =>
  groupBy(proposals, (each) => JSON.stringify(by(each)).toLowerCase());

/** `*_sk`, for a rule on `customer_sk`. */
function bySuffix({ change }: Proposal): SettingChange {
  const suffix = change.kind === 'compare' && /_[a-z]+$/i.exec(change.column)?.[0];
  return suffix ? { ...change, column: `*${suffix}` } : change;
}

export function grouped(all: readonly Proposal[], columns?: Columns): Suggestion[] {
  function suggestion(proposals: [Proposal, ...Proposal[]], shared: SettingChange): Suggestion {
    const [{ change, kinds }] = proposals;
    const everywhere = columns !== undefined && suitsAll(shared, proposals, columns, all);
    return { change: proposals.length > 1 ? shared : change, kinds, everywhere, proposals };
  }
  const byPattern = alike(all, bySuffix)
    .filter((group) => alike(group, ({ change }) => change).length > 1)
    .map((group) => suggestion(group, bySuffix(group[0])))
    .filter(({ everywhere }) => everywhere);
  const rest = all.filter((proposal) => !byPattern.some(({ proposals }) => proposals.includes(proposal)));
  const byName = alike(rest, (each) => [sharedForm(each), each.kinds]).map((group) =>
    suggestion(group, sharedForm(group[0])),
  );
  return [...byPattern, ...byName].sort(
    (a, b) => ORDER.indexOf(a.change.kind) - ORDER.indexOf(b.change.kind) || b.proposals.length - a.proposals.length,
  );
}

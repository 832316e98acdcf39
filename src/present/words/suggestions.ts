import { formatCount, formatEstimate, plural } from '../../model/format.ts';
import type { ChangeKind, Count, Grounds, Remainder, SettingChange, Suggestion } from '../../model/suggestion.ts';
import { listed } from './lists.ts';

const rowsText = ({ rows, estimated }: Count, noun = 'row') =>
  `${formatEstimate(rows, estimated)} ${noun}${rows === 1 ? '' : 's'}`;

/** What a change is about, and what it does to that. */
export function changeParts(change: SettingChange): { readonly subject: string; readonly setting: string } {
  switch (change.kind) {
    case 'table_name':
      return { subject: 'table name', setting: `${change.side} is ${change.name}` };
    case 'column_name':
      return { subject: change.column, setting: `${change.side} is ${change.name}` };
    case 'ignore':
      return { subject: change.column, setting: 'ignore' };
    case 'compare':
      return { subject: change.column, setting: change.rules.join(', ') };
    case 'abs_tolerance':
      return { subject: change.column, setting: `abs_tolerance ${change.gap}` };
    case 'until_common':
      return { subject: change.column, setting: '--until common' };
    case 'key':
      return { subject: 'key', setting: change.columns ? `pin ${change.columns.join(', ')}` : 'list and pin' };
  }
}

export function wordChange(change: SettingChange): string {
  const { subject, setting } = changeParts(change);
  return `${subject}: ${setting}`;
}

export function wordScope({
  tables,
  everywhere,
}: {
  readonly tables: readonly string[];
  readonly everywhere: boolean;
}): string {
  if (everywhere) return 'all tables';
  return tables.length > 2 ? plural(tables.length, 'table') : listed(tables, 2);
}

export const tablesOf = ({ proposals }: Suggestion): string[] => [...new Set(proposals.map(({ table }) => table))];

const REASONS: Record<ChangeKind, string> = {
  names: 'It was renamed.',
  keys: 'A run compares the tables that the config lists, and passes one only under a pinned key.',
  load_time: 'It holds the time of the load, which two pipelines never agree on.',
  unordered: 'The arrays hold the same elements in another order.',
  json: 'The JSON is the same, written another way.',
  rounding: 'One side rounds to the scale that its type declares.',
  relabelled: 'The surrogate key was rehashed. Old and new keys must still map one to one, in each table by itself.',
  trimmed: 'The texts differ in the white space at their ends.',
  caseless: 'The texts differ in letter case.',
  unicode: 'The texts are in different Unicode forms.',
  empty_is_null: 'One side has an empty value where the other has NULL.',
  coarse_rounding: 'One side rounds to the scale that its type declares, which loses cents or much of each value.',
  ordered_array: 'The arrays hold the same elements in another order, but their order may mean something.',
  renumbered: 'The same numbers now stand for other rows, as when a sequence is assigned afresh.',
  table_copy: 'One of the two tables is named like a copy or a step, and the real one may be missing.',
  time_gap: 'The times are moments apart.',
  loader_column: 'A loading tool fills it in.',
  until: 'One side is a load behind. Both then stop at the latest date that both have reached.',
};

export const wordReason = ({ kinds }: Pick<Suggestion, 'kinds'>): string =>
  kinds.map((kind) => REASONS[kind]).join(' ');

const total = (counts: readonly Count[]): Count => ({
  rows: counts.reduce((sum, { rows }) => sum + rows, 0),
  estimated: counts.some(({ estimated }) => estimated),
});

type OfKind<Kind> = Grounds & { readonly kind: Kind };

const sum = <Item>(items: readonly Item[], count: (item: Item) => number) =>
  formatCount(items.reduce((all, item) => all + count(item), 0));
const likeness = (pairs: readonly { readonly byName: boolean }[]) =>
  pairs.every(({ byName }) => byName) ? 'similar name' : 'same content';

function beforeAndAfter(all: readonly OfKind<'rows' | 'keys'>[], noun: string, remark = ''): string {
  const after = total(all.map((each) => each.after));
  return `${rowsText(total(all.map((each) => each.before)), noun)} → ${formatEstimate(after.rows, after.estimated)}${after.rows ? remark : ''}`;
}

const GROUNDS: { readonly [Kind in Grounds['kind']]: (all: readonly OfKind<Kind>[], change: SettingChange) => string } =
  {
    rows: (all) => beforeAndAfter(all, 'row'),
    keys: (all, { kind }) =>
      beforeAndAfter(all, 'one-sided key', kind === 'until_common' ? ' that lateness does not explain' : ''),
    one_sided: (all) => `only in ${[...new Set(all.map(({ side }) => side))].join(' or ')}`,
    same_table: (all) =>
      `${likeness(all)}, ${sum(all, (each) => each.sharedColumns)} of ${sum(all, (each) => each.columns)} columns shared`,
    same_column: (all) =>
      `${likeness(all)}, ${sum(all, (each) => each.agreeing)} of ${sum(all, (each) => each.rows)} rows agree`,
    unique_key: () => 'unique on both sides',
    on_both_sides: (all) => `${plural(all.length, 'table')} with no key to pin`,
  };

/** The evidence for a change in one or more tables, added up: `175 rows → 1`. */
export function wordGrounds(change: SettingChange, all: readonly Grounds[]): string {
  function word<Kind extends Grounds['kind']>(kind: Kind): string {
    return GROUNDS[kind](
      all.filter((each): each is OfKind<Kind> => each.kind === kind),
      change,
    );
  }
  return [...new Set(all.map(({ kind }) => kind))].map(word).join('; ');
}

export const wordEvidence = ({ change, proposals }: Suggestion): string =>
  wordGrounds(
    change,
    proposals.map(({ grounds }) => grounds),
  );

export function wordRemainder({ column, rows }: Remainder): string {
  if (!rows) return 'on one side only, or not comparable';
  return column === undefined ? `${rowsText(rows)} missing, added or repeated` : rowsText(rows);
}

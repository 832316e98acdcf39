import { formatCount, formatEstimate, plural } from '../../model/format.ts';
import { otherSide } from '../../model/sides.ts';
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
  relabelled: 'The surrogate key was rehashed. Old and new keys must still map one to one.',
  trimmed: 'The texts differ in the white space at their ends.',
  caseless: 'The texts differ in letter case.',
  unicode: 'The texts are in different Unicode forms.',
  empty_is_null: 'One side has an empty value where the other has NULL.',
  coarse_rounding: 'One side rounds to the scale that its type declares, which loses cents.',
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

/** The evidence for a change in one or more tables, added up: `175 rows → 1`. */
export function wordGrounds(change: SettingChange, all: readonly Grounds[]): string {
  const of = <Kind extends Grounds['kind']>(kind: Kind) =>
    all.filter((each): each is Grounds & { kind: Kind } => each.kind === kind);
  const sum = <Item>(items: readonly Item[], count: (item: Item) => number) =>
    formatCount(items.reduce((so, item) => so + count(item), 0));
  const by = (items: readonly { byName: boolean }[]) =>
    items.every(({ byName }) => byName) ? 'similar name' : 'same content';
  const [rows, oneSided, tables, columns, keys] = [
    of('rows'),
    of('one_sided'),
    of('same_table'),
    of('same_column'),
    of('unique_key'),
  ];
  const [before, after] = [total(rows.map((each) => each.before)), total(rows.map((each) => each.after))];
  const left = formatEstimate(after.rows, after.estimated);
  const unpinned = of('on_both_sides').length;
  const sides = [...new Set(oneSided.map(({ side }) => side))];
  return [
    rows.length &&
      (change.kind === 'until_common'
        ? `${rowsText(before, 'one-sided key')} → ${left}${after.rows ? ' that lateness does not explain' : ''}`
        : `${rowsText(before)} → ${left}`),
    oneSided.length && (sides[0] && !sides[1] ? `not on the ${otherSide(sides[0])} side` : 'on one side only'),
    tables.length &&
      `${by(tables)}, ${sum(tables, (each) => each.sharedColumns)} of ${sum(tables, (each) => each.columns)} columns shared`,
    columns.length &&
      `${by(columns)}, ${sum(columns, (each) => each.agreeing)} of ${sum(columns, (each) => each.rows)} rows agree`,
    keys.length && 'unique on both sides',
    unpinned && (all.length > 1 ? `${formatCount(unpinned)} with no key to pin` : 'no key to pin'),
  ]
    .filter(Boolean)
    .join('; ');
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

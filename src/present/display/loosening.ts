// Everything that made the check less strict, with the tables that share it in one line.

import type { RuleName } from '../../model/column-rules.ts';
import { clip, formatShare, plural } from '../../model/format.ts';
import { groupBy } from '../../model/group-by.ts';
import type { AppliedSetting, TableResult, WaiverResult } from '../../model/result.ts';
import { code, type Listing, nameList, type Sentence, someOf, strong } from './sentence.ts';

/** Those with the same `label` share a line. `table` is absent where the item names it. */
type Mention = { readonly rank: number; readonly label: Sentence; readonly item: Sentence; readonly table?: string };

/** Items that hold for the same tables. */
type Group = { readonly items: Sentence[]; readonly tables: readonly string[] };

const ORDER = ['query', 'ignore', 'compare', 'abs_tolerance', 'tolerance', 'sql', 'filter', 'sample', 'names'] as const;

const QUERY_CHARACTERS = 80;

const RULES: Record<RuleName, string> = {
  unordered: 'Order in arrays ignored',
  json: 'JSON compared by content',
  trimmed: 'Outer spaces ignored',
  caseless: 'Letter case ignored',
  unicode: 'Unicode form ignored',
  empty_is_null: 'Empty counts as NULL',
  relabelled: 'Values may be relabelled one to one, in each table by itself',
};

const WAIVER_STATES: Record<WaiverResult['state'], string> = {
  applied: 'Waiver applied',
  exceeded: 'Waiver exceeded',
  expired: 'Waiver expired',
  unused: 'Waiver not needed',
};

function labelOf({ name, value = '', columns, model }: AppliedSetting): Sentence {
  switch (name) {
    case 'query':
      return [strong(model ? 'Compiled SQL in place of the built table' : 'A query in place of the table')];
    case 'ignore':
      return [strong('Ignored')];
    case 'compare':
      return [strong(Object.hasOwn(RULES, value) ? RULES[value as RuleName] : 'Rule'), ' (', code(value), ')'];
    case 'abs_tolerance':
      return [strong('Absolute tolerance'), ` ${value}`];
    case 'tolerance':
      return [strong('Relative tolerance'), ` ${value}`];
    case 'sql':
      return [strong('Compared through SQL')];
    case 'names':
      return [strong(columns ? 'Renamed columns' : 'Renamed tables')];
  }
}

function itemOf({ name, value = '', side, model }: AppliedSetting, subject: string): Sentence {
  if (name !== 'sql' && name !== 'names' && name !== 'query') return [code(subject)];
  const shown = name === 'query' ? clip(value.trim().replace(/\s+/g, ' '), QUERY_CHARACTERS) : value;
  return [code(subject), ` (${side ?? 'both sides'}: ${model ? 'the model ' : ''}`, code(model ?? shown), ')'];
}

function mentionsOf({ name: table, settings = [], filters, sample = 1 }: TableResult): Mention[] {
  const mention = (kind: (typeof ORDER)[number], label: Sentence, item: Sentence): Mention => ({
    rank: ORDER.indexOf(kind),
    label,
    item,
    table,
  });
  const sampled = [`only ${formatShare(sample)} of the keys were compared and counted`];
  return [
    ...settings.flatMap((setting) => {
      const { name, columns } = setting;
      const about = (item: Sentence) => mention(name, labelOf(setting), item);
      if (columns) return columns.map((column) => about(itemOf(setting, column)));
      if (name === 'names' || name === 'query') return { ...about(itemOf(setting, table)), table: undefined };
      return about(['all fractional numbers']);
    }),
    ...filters.map((filter) => mention('filter', [strong('Filtered')], [code(filter)])),
    ...(sample < 1 ? [mention('sample', [strong('Sampled')], sampled)] : []),
  ];
}

/** Gathers the entries whose first parts are equal, in the order in which those first come. */
function gathered<Key, Value>(entries: readonly (readonly [Key, Value])[]): [Key, Value[]][] {
  return groupBy(entries, ([key]) => JSON.stringify(key)).map((group) => [
    group[0][0],
    group.map(([, value]) => value),
  ]);
}

/** Says nothing when the report has one table. */
function inTables(names: readonly string[], all: number, most: number): Sentence {
  if (all === 1 || names.length === 0) return [];
  if (names.length !== all) return [' in ', ...nameList(names, most)];
  return [all === 2 ? ' in both tables' : ` in all ${plural(all, 'table')}`];
}

function groupsOf(mentions: readonly Mention[]): Group[] {
  const byItem = gathered(mentions.map(({ item, table }) => [item, table] as const));
  return gathered(byItem.map(([item, tables]) => [tables.filter((table) => table !== undefined), item] as const))
    .map(([tables, items]) => ({ tables, items }))
    .sort((a, b) => b.tables.length - a.tables.length);
}

function settingLines(tables: readonly TableResult[]): Listing[] {
  const mentions = tables.flatMap(mentionsOf);
  const byLabel = gathered(mentions.sort((a, b) => a.rank - b.rank).map((each) => [each.label, each] as const));
  return byLabel.map(([label, own]) => {
    const groups = groupsOf(own);
    return (most) => {
      const said = groups.map(
        (group): Sentence => [...someOf(group.items, most), ...inTables(group.tables, tables.length, most)],
      );
      return [...label, ': ', ...someOf(said, most, '; ')];
    };
  });
}

/** `place` names its tables, where several are reported on. */
function wordWaiver(waiver: WaiverResult, place: Sentence): Sentence {
  const { column, reason, owner, ceiling, max_gap, expires, state } = waiver;
  const terms = [
    owner !== undefined && `owner ${owner}`,
    `ceiling ${ceiling}`,
    max_gap !== undefined && `max_gap ${max_gap}`,
    `until ${expires}`,
  ].filter(Boolean);
  const subject = column === undefined ? 'key counts' : code(column);
  return [strong(WAIVER_STATES[state]), ' for ', subject, ...place, `: ${reason} (${terms.join(', ')})`];
}

export const waiverRemark = (waiver: WaiverResult): Sentence => wordWaiver(waiver, []);

function waiverLines(tables: readonly TableResult[]): Listing[] {
  const states = Object.keys(WAIVER_STATES);
  return gathered(tables.flatMap(({ name, waivers = [] }) => waivers.map((waiver) => [waiver, name] as const)))
    .sort(([a], [b]) => states.indexOf(a.state) - states.indexOf(b.state))
    .map(
      ([waiver, names]) =>
        (most) =>
          wordWaiver(waiver, inTables([...new Set(names)], tables.length, most)),
    );
}

export function loosening(tables: readonly TableResult[]): Listing[] {
  return [...waiverLines(tables), ...settingLines(tables)];
}

/** The same for a report, which must also say when there is nothing, or no telling. */
export function looseningInFull(tables: readonly TableResult[]): Listing[] {
  const unknown = tables.filter(({ settings, columns }) => !settings && columns.length > 0).map(({ name }) => name);
  const unrecorded: Listing = (most) => [
    strong('Not recorded'),
    ': ignored columns, rules, tolerances and SQL',
    ...inTables(unknown, tables.length, most),
    '. Compare again to list them.',
  ];
  const lines = [...(unknown.length > 0 ? [unrecorded] : []), ...loosening(tables)];
  return lines.length > 0 || !tables.some(({ settings }) => settings) ? lines : [() => ['Nothing.']];
}

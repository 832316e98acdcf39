// Settings that would take harmless differences away, and the evidence for each.
import type { RuleName } from './column-rules.ts';
import type { Both, Side } from './sides.ts';

export type ColumnChange = { readonly column: string } & (
  | { readonly kind: 'column_name'; readonly side: Side; readonly name: string }
  | { readonly kind: 'ignore' }
  | { readonly kind: 'compare'; readonly rules: readonly RuleName[] }
  | { readonly kind: 'abs_tolerance'; readonly gap: number | string }
);

export type SettingChange =
  | ColumnChange
  /** `name` may hold the placeholder for the table's own. */
  | { readonly kind: 'table_name'; readonly side: Side; readonly name: string }
  /** Lists the table in the config. `columns` is a guessed key that proved unique, if there is one. */
  | { readonly kind: 'key'; readonly columns?: readonly string[] }
  /** Sets `date_col`. The window itself is an option of each run. */
  | { readonly kind: 'until_common'; readonly column: string };

/** What `suggest --write` saves: these change the form of the data, and never a value. */
export const CHANGES_OF_FORM = ['names', 'keys', 'load_time', 'unordered', 'json', 'rounding', 'relabelled'] as const;
/** These are saved only for someone who accepts them. */
export const CHANGES_TO_ACCEPT = [
  'trimmed',
  'caseless',
  'unicode',
  'empty_is_null',
  'coarse_rounding',
  'ordered_array',
  'renumbered',
  'table_copy',
  'time_gap',
  'loader_column',
  'until',
] as const;
export const CHANGE_KINDS = [...CHANGES_OF_FORM, ...CHANGES_TO_ACCEPT];
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export type Count = { readonly rows: number; readonly estimated: boolean };

export type Grounds =
  /** The rows that differ, or the keys that one side lacks, without the change and with it. */
  | { readonly kind: 'rows' | 'keys'; readonly before: Count; readonly after: Count }
  | { readonly kind: 'one_sided'; readonly side: Side }
  | {
      readonly kind: 'same_table';
      readonly byName: boolean;
      readonly sharedColumns: number;
      readonly columns: number;
    }
  | { readonly kind: 'same_column'; readonly byName: boolean; readonly agreeing: number; readonly rows: number }
  | { readonly kind: 'unique_key' | 'on_both_sides' };

/** One change for one table. It has several `kinds` when it takes several rules, each of which must be accepted. */
export type Proposal = {
  readonly table: string;
  readonly change: SettingChange;
  readonly kinds: readonly ChangeKind[];
  readonly grounds: Grounds;
};

/** One change for the tables that it suits. `everywhere`: it goes in the defaults, as no other table is touched by it. */
export type Suggestion = {
  readonly change: SettingChange;
  readonly kinds: readonly ChangeKind[];
  readonly everywhere: boolean;
  readonly proposals: readonly Proposal[];
};

/** A difference that no suggestion explains: in a column, or else in keys. A column with no `rows` was not compared. */
export type Remainder = { readonly table: string; readonly column?: string; readonly rows?: Count };

export type Suggestions = {
  readonly suggestions: readonly Suggestion[];
  /** How many tables were looked at. */
  readonly tables: number;
  readonly left: readonly Remainder[];
  /** The tables that have no partner, under their own side's names. */
  readonly unpaired: Both<readonly string[]>;
  readonly failures: readonly { readonly table: string; readonly error: string }[];
};

export function isChangeOfForm({ kinds }: Pick<Suggestion, 'kinds'>, accepted: readonly ChangeKind[] = []): boolean {
  return kinds.every((kind) => [...CHANGES_OF_FORM, ...accepted].includes(kind));
}

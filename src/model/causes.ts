import type { Both, Side } from './sides.ts';

export type TimeUnit = 'millisecond' | 'second' | 'minute' | 'hour';

/** `side` has the shortened value. */
type Shortened = { readonly side: Side };

/** Each pattern that a column's differences can follow, with its parameters. */
export type ColumnPatterns = {
  null_to_default: { readonly value: string | null };
  became_null: undefined;
  became_constant: { readonly value: string };
  null_to_empty: undefined;
  empty_to_null: undefined;
  sign_flip: undefined;
  rounded_number: Shortened & { readonly places: number };
  /** `down` is toward minus infinity; otherwise toward zero. */
  truncated_number: Shortened & { readonly places: number; readonly down: boolean };
  constant_offset: { readonly offset: number };
  /** Each side's number for a Sunday and for a Monday. */
  day_of_week: Both<{ readonly sunday: number; readonly monday: number }>;
  constant_factor: { readonly factor: number };
  truncated_to_day: Shortened;
  /** New less old. There are two where daylight saving splits the shift. */
  time_shift: { readonly micros: readonly number[] };
  truncated_time: Shortened & { readonly unit: TimeUnit };
  rounded_time: Shortened & { readonly unit: TimeUnit };
  /** No gap is longer than this. */
  clock_jitter: { readonly seconds: number };
  letter_case: undefined;
  whitespace: undefined;
  case_and_whitespace: undefined;
  unicode_form: undefined;
  json_spelling: undefined;
  element_order: undefined;
  /** The arrays are in JSON text. */
  json_element_order: undefined;
  load_time: undefined;
  rehashed_key: undefined;
  renumbered_key: undefined;
  remapped_code: undefined;
  truncated_text: { readonly length: number };
  swapped_with: undefined;
  follows: undefined;
};

export type TablePatterns = {
  snapshot_hard_deletes: undefined;
  /** How many keys repeat on the cause's side and on the other, and how often at most. */
  join_fan_out: { readonly keys: number; readonly otherKeys: number; readonly mostCopies: number };
  /** The latest date on the side that is behind, and the keys that it lacks from before then. */
  after_last_load: { readonly last: string | null; readonly earlier: number };
  same_rows: undefined;
};

/** `parameters` are taken from the values, so a masked cause has none. */
export type Matched<Patterns, Name extends keyof Patterns = keyof Patterns> = {
  [Each in Name]: { readonly pattern: Each; readonly parameters?: Patterns[Each] };
}[Name];

export type CauseFacts = {
  /** As in the report. One kind, such as `truncated`, can be a pattern of numbers, of times and of text. */
  readonly kind: string;
  /** The part of the differing rows that it accounts for. */
  readonly share: number;
  readonly side?: Side;
  /** The other column of `swapped_with` and `follows`. */
  readonly column?: string;
  readonly columns?: string[];
  readonly sampled?: boolean;
  /** The usual culprit. Its advice is quoted from a dialect or the catalogue, and holds nothing from the rows. */
  readonly corner?: { readonly id: string; readonly advice: string };
} & (
  | Matched<ColumnPatterns>
  | Matched<TablePatterns>
  /** Masked or saved. `unknown` is from another release. */
  | { readonly pattern: keyof ColumnPatterns | keyof TablePatterns | 'unknown'; readonly parameters?: undefined }
);

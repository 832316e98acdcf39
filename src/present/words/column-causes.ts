import type { ColumnPatterns } from '../../model/causes.ts';
import { clip, plural, showValue } from '../../model/format.ts';
import type { Side } from '../../model/sides.ts';
import { spanText } from './figures.ts';

type Words<Parameters> = {
  /** Ends the sentence "97% of differing values …". It holds no figure, so it serves for a masked cause. */
  readonly summary: string;
  /** Takes the place of `summary` where the parameters are known. */
  readonly detail?: (parameters: NonNullable<Parameters>) => string;
  /** The cause in a few characters. Without the parameters, as under mask, it holds no figure. */
  readonly brief: (parameters?: Parameters) => string;
  /** The usual culprit and its fix. */
  readonly advice: string;
};

const derived = (side: Side, how: string) =>
  side === 'new' ? `are the old value ${how}` : `were, on the old side, the new value ${how}`;

const toPlaces = (places: number) => `to ${places ? plural(places, 'decimal place') : 'a whole number'}`;

/** Shortening is taken to be the new side's doing unless it says otherwise. */
const shortenedOn = (side: Side, how: string) => (side === 'new' ? how : `${how} in old`);

const sign = (amount: number) => (amount > 0 ? '+' : '-');

const ifMeant = (setting: string) => `If that is intended, set \`${setting}\`.`;

const EMPTY_ADVICE = `Look for a NULLIF or a COALESCE on one side only, or an export that cannot tell the two apart. ${ifMeant('compare: empty_is_null')}`;
const ELEMENT_ORDER = {
  brief: () => 'order changed',
  summary: 'hold the same elements in another order',
};
const ORDER_ADVICE = 'An array that is aggregated without an ORDER BY has no fixed order.';

export const COLUMN_CAUSES: { readonly [Name in keyof ColumnPatterns]: Words<ColumnPatterns[Name]> } = {
  null_to_default: {
    brief: (known) => `NULL → ${known ? clip(showValue(known.value), 20) : 'a constant'}`,
    summary: 'were NULL and are now one constant',
    detail: ({ value }) => `were NULL and are now ${clip(showValue(value), 40)}`,
    advice: 'Look for a COALESCE or a column default that only the new model has.',
  },
  became_null: {
    brief: () => 'became NULL',
    summary: 'had a value and are now NULL',
    advice: 'Look for a cast that fails quietly, a join that no longer matches, or a COALESCE that was dropped.',
  },
  became_constant: {
    brief: (known) => `became ${known ? clip(showValue(known.value), 20) : 'a constant'}`,
    summary: 'had various values and are now one constant',
    detail: ({ value }) => `had various values and are now ${clip(showValue(value), 40)}`,
    advice: 'Look for a literal in place of a column, a cap, or a CASE that falls through to its ELSE.',
  },
  null_to_empty: { brief: () => 'NULL → empty', summary: 'were NULL and are now empty', advice: EMPTY_ADVICE },
  empty_to_null: { brief: () => 'empty → NULL', summary: 'were empty and are now NULL', advice: EMPTY_ADVICE },
  sign_flip: {
    brief: () => 'sign flipped',
    summary: 'are the old value with the sign flipped',
    advice:
      'Look for a subtraction or a date difference whose arguments are the other way round, or a lost sign rule for credits.',
  },
  rounded_number: {
    brief: (known) => (known ? shortenedOn(known.side, `rounded ${toPlaces(known.places)}`) : 'rounded'),
    summary: 'are rounded on one side',
    detail: ({ side, places }) => derived(side, `rounded ${toPlaces(places)}`),
    advice: `Look for a DECIMAL with too small a scale, or a ROUND on one side only. ${ifMeant('abs_tolerance')}`,
  },
  truncated_number: {
    brief: (known) => (known ? shortenedOn(known.side, `cut ${toPlaces(known.places)}`) : 'digits cut off'),
    summary: 'have their last digits cut off on one side',
    detail: ({ side, places, down }) => derived(side, `${down ? 'cut down' : 'cut'} ${toPlaces(places)}`),
    advice: 'Look for a cast to an integer, an integer division or a FLOOR.',
  },
  constant_offset: {
    brief: (known) => (known ? `${sign(known.offset)}${Math.abs(known.offset)}` : 'off by a fixed amount'),
    summary: 'are off by one fixed amount',
    detail: ({ offset }) => `are the old value ${offset > 0 ? 'plus' : 'minus'} ${Math.abs(offset)}`,
    advice: 'Look for a count or an index that starts at another number, or a fixed amount added twice.',
  },
  day_of_week: {
    brief: () => 'weekdays renumbered',
    summary: 'are the same day of the week under another numbering',
    detail: ({ old, new: next }) =>
      `are the same day of the week under another numbering: Monday was ${old.monday} and is ${next.monday}, Sunday was ${old.sunday} and is ${next.sunday}`,
    advice: 'Look for the function that numbers the day.',
  },
  constant_factor: {
    brief: (known) => (known ? `×${known.factor}` : 'off by a fixed factor'),
    summary: 'are off by one fixed factor',
    detail: ({ factor }) => `are the old value times ${factor}`,
    advice: 'Look for a changed rate or unit (cents, percent, currency), or a join that counts rows more than once.',
  },
  truncated_to_day: {
    brief: (known) => shortenedOn(known?.side ?? 'new', 'cut to midnight'),
    summary: 'are cut to midnight on one side',
    detail: ({ side }) => derived(side, 'cut to midnight'),
    advice: 'Look for a function that returns a DATE where a TIMESTAMP is meant.',
  },
  time_shift: {
    brief: (known) => known?.micros.map((shift) => sign(shift) + spanText(shift)).join(' or ') ?? 'shifted in time',
    summary: 'are shifted by a fixed time',
    detail: ({ micros }) =>
      `are ${micros.map(spanText).join(' or ')} ${micros.every((shift) => shift > 0) ? 'later' : 'earlier'} than the old value`,
    advice:
      'Whole hours point to a session time zone that is not UTC; whole days, to date arithmetic that is off by one.',
  },
  truncated_time: {
    brief: (known) => (known ? shortenedOn(known.side, `cut to the ${known.unit}`) : 'cut to a coarser unit'),
    summary: 'are cut to a coarser unit on one side',
    detail: ({ side, unit }) => derived(side, `cut to the ${unit}`),
    advice: 'Look for a DATE_TRUNC, or a trip through text or Unix time that drops the fraction.',
  },
  rounded_time: {
    brief: (known) => (known ? shortenedOn(known.side, `rounded to the ${known.unit}`) : 'rounded'),
    summary: 'are rounded to a coarser unit on one side',
    detail: ({ side, unit }) => derived(side, `rounded to the ${unit}`),
    advice: 'Look for a cast to a TIMESTAMP of lower precision.',
  },
  clock_jitter: {
    brief: (known) => (known ? `within ${spanText(known.seconds * 1e6)}` : 'moments apart'),
    summary: 'are moments apart, by no fixed amount',
    detail: ({ seconds }) => `are at most ${spanText(seconds * 1e6)} apart, by no fixed amount`,
    advice: `The two sides may read different clocks. ${ifMeant('abs_tolerance')}`,
  },
  load_time: {
    brief: () => 'load time',
    summary: 'look like the times at which each side was loaded',
    advice: 'Two pipelines never load at the same moment. Add the column to `ignore`.',
  },
  element_order: { ...ELEMENT_ORDER, advice: `${ORDER_ADVICE} ${ifMeant('compare: unordered')}` },
  json_element_order: { ...ELEMENT_ORDER, advice: `${ORDER_ADVICE} ${ifMeant('compare: [json, unordered]')}` },
  json_spelling: {
    brief: () => 'JSON spelling',
    summary: 'are the same JSON, written another way',
    advice: 'Engines order keys and write spaces and numbers each in their own way. Set `compare: json`.',
  },
  unicode_form: {
    brief: () => 'Unicode form',
    summary: 'are the same characters in another Unicode form',
    advice: `Look for a NORMALIZE on one side only. The two forms look alike, but do not join. ${ifMeant('compare: unicode')}`,
  },
  rehashed_key: {
    brief: () => 'rehashed',
    summary: 'look like a surrogate key that was worked out afresh',
    advice:
      'Set `compare: relabelled`, which checks that old and new keys map one to one. Ignoring it would hide wrong keys.',
  },
  renumbered_key: {
    brief: () => 'renumbered',
    summary: 'follow one mapping within the same range of numbers',
    advice: `A sequence may have been assigned in another order, or a join may have picked the wrong rows. ${ifMeant('compare: relabelled')}`,
  },
  remapped_code: {
    brief: () => 'codes changed',
    summary: 'follow one mapping from old codes to new',
    advice: `Look for a CASE or a lookup table that differs. Whatever filters on the old codes will break. ${ifMeant('compare: relabelled')}`,
  },
  case_and_whitespace: {
    brief: () => 'case and white space changed',
    summary: 'differ only in letter case and white space',
    advice: `Look for a LOWER(TRIM(…)) on one side only. ${ifMeant('compare: [trimmed, caseless]')}`,
  },
  letter_case: {
    brief: () => 'case changed',
    summary: 'differ only in letter case',
    advice: `Look for an UPPER, LOWER or INITCAP on one side only, or a case-blind collation that picks another spelling. ${ifMeant('compare: caseless')}`,
  },
  whitespace: {
    brief: () => 'white space changed',
    summary: 'differ only in white space',
    advice: `Look for a TRIM on one side only, or CHAR padding that was copied into a VARCHAR. ${ifMeant('compare: trimmed')}`,
  },
  // The other column's name ends the brief and the summary of these two.
  swapped_with: {
    brief: () => 'swapped with',
    summary: 'have changed places with those of',
    advice: 'Look for two aliases that were mixed up, or a UNION or an INSERT that goes by position.',
  },
  follows: {
    brief: () => 'follows',
    summary: 'only follow the difference in',
    advice: 'This column looks worked out from that one, so fix that one first.',
  },
  truncated_text: {
    brief: (known) => (known ? `cut to ${plural(known.length, 'character')}` : 'cut short'),
    summary: 'are the old value cut to a fixed length',
    detail: ({ length }) => `are the old value cut to ${plural(length, 'character')}`,
    advice: 'Look for a VARCHAR(n) or a SUBSTR that is shorter on the new side.',
  },
};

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
    advice: 'Look for a DECIMAL with too small a scale, or a ROUND on one side only.',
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
  letter_case: {
    brief: () => 'case changed',
    summary: 'differ only in letter case',
    advice:
      'Look for an UPPER, LOWER or INITCAP on one side only, or a case-blind collation that picks another spelling.',
  },
  whitespace: {
    brief: () => 'white space changed',
    summary: 'differ only in white space',
    advice: 'Look for a TRIM on one side only, or CHAR padding that was copied into a VARCHAR.',
  },
  truncated_text: {
    brief: (known) => (known ? `cut to ${plural(known.length, 'character')}` : 'cut short'),
    summary: 'are the old value cut to a fixed length',
    detail: ({ length }) => `are the old value cut to ${plural(length, 'character')}`,
    advice: 'Look for a VARCHAR(n) or a SUBSTR that is shorter on the new side.',
  },
};

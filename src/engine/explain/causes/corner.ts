// The corner that would leave just this evidence. Most causes have none.
import type { CauseFacts } from '../../../model/causes.ts';
import { MICROS } from '../../../model/values.ts';
import { adviceOn, type KnownEngines } from '../../../queries/corners/advice.ts';
import { CORNERS } from '../../../queries/corners/catalogue.ts';
import { wordsOf } from '../../keys/guess/names.ts';
import type { ColumnContext, Match, Pair } from './pattern.ts';
import { namesWeekday } from './weekday-pattern.ts';

/** `backwards` is for a change in the other direction than the one that the dialects' advice undoes. */
type Suspect = { readonly id: string; readonly backwards?: boolean };

const DAYS_WORD = /^(days?|age|tenure|duration|elapsed|lag|datediff)$/;
const SPAN_WORD = /^(weeks?|months?|years?|hours?|minutes|seconds)$/;
const WIDEST_ZONE = 14 * MICROS.hour;

const named = ({ name }: ColumnContext, kind: RegExp) =>
  !namesWeekday(name) && wordsOf(name).some((word) => kind.test(word));

const mostly = (pairs: readonly Pair[], test: (old: string, next: string) => boolean) =>
  2 * pairs.filter((pair) => test(pair.old ?? '', pair.new ?? '')).length > pairs.length;

function offByOne(offset: number, pairs: readonly Pair[], column: ColumnContext): Suspect | false {
  if (Math.abs(offset) !== 1 || !mostly(pairs, (old) => Number.isInteger(Number(old)))) return false;
  if (named(column, DAYS_WORD)) return { id: 'days_between', backwards: offset < 0 };
  if (named(column, /^months$/)) return { id: 'months_between' };
  // Rounding and cutting part ways in about half of the rows.
  return column.differing > 0.25 && column.differing < 0.75 && { id: 'half_to_integer', backwards: offset > 0 };
}

function suspectOf({ pattern, parameters }: Match, pairs: readonly Pair[], column: ColumnContext): Suspect | false {
  switch (pattern) {
    case 'day_of_week':
      return { id: 'day_of_week', backwards: parameters?.old.sunday !== 7 || parameters.new.sunday !== 1 };
    case 'constant_offset':
      return offByOne(parameters?.offset ?? 0, pairs, column);
    case 'sign_flip':
      return (named(column, DAYS_WORD) || named(column, SPAN_WORD)) && { id: 'datediff_order' };
    case 'truncated_number':
      return (
        parameters?.places === 0 && !parameters.down && { id: 'integer_division', backwards: parameters.side === 'new' }
      );
    case 'rounded_number':
      if (parameters?.places === 0) return { id: 'bare_decimal' };
      return { id: 'decimal_division', backwards: parameters?.side === 'new' };
    case 'truncated_to_day':
      return { id: 'date_sub', backwards: parameters?.side === 'old' };
    case 'truncated_time':
      return parameters?.unit === 'second' && { id: 'unix_time', backwards: parameters.side === 'old' };
    case 'rounded_time':
      return parameters?.unit === 'millisecond' && { id: 'timestamp_precision', backwards: parameters.side === 'new' };
    case 'time_shift': {
      const isZone = (shift: number) => shift % (MICROS.hour / 4) === 0 && Math.abs(shift) <= WIDEST_ZONE;
      return Boolean(parameters?.micros.every(isZone)) && { id: 'time_zone' };
    }
    case 'became_null':
      return (
        column.rule.kind === 'number' &&
        mostly(pairs, (old) => /^(-?Infinity|NaN)$/.test(old)) && { id: 'division_by_zero' }
      );
    case 'letter_case':
      return mostly(pairs, (old) => /^[\da-f]{32,}$/i.test(old)) && { id: 'hash_case' };
    case 'whitespace':
      return (
        mostly(
          pairs,
          (old, next) => old.trim() === next.trim() && old.replaceAll(' ', '') !== next.replaceAll(' ', ''),
        ) && { id: 'trim_tab' }
      );
    default:
      return false;
  }
}

/** `pairs` are those that the match explains. */
export function cornerOf(
  match: Match,
  pairs: readonly Pair[],
  column: ColumnContext,
  engines?: KnownEngines,
): CauseFacts['corner'] {
  const suspect = suspectOf(match, pairs, column);
  const corner = suspect && CORNERS.find(({ id }) => id === suspect.id);
  return corner ? { id: corner.id, advice: suspect.backwards ? corner.advice : adviceOn(corner, engines) } : undefined;
}

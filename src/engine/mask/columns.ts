import { formatEstimate, MASK, plural } from '../../model/format.ts';
import type { ColumnResult, KeyResult, Statistics, Verdict } from '../../model/result.ts';
import { type Both, both } from '../../model/sides.ts';
import { maskedCause, maskedSegment } from './causes.ts';
import type { Decided } from './decided.ts';

/** An ENUM's type lists its values, in quotes. */
export function maskedTypes(types: Both<string | null>): Both<string | null> {
  return both((side) => {
    const type = types[side];
    return type?.includes("'") ? `${type.split('(', 1)[0]}(${MASK})` : type;
  });
}

/**
 * Sums go as extremes do: one can be a single row's value, and so can the difference of two. Their gaps go too, since
 * whoever knows a total, as of ids from 1 up, can work that difference out.
 */
function maskedStatistics({ nulls, non_finite, distinct }: Statistics): Decided<Statistics> {
  return {
    nulls,
    non_finite,
    distinct,
    sum: undefined,
    trimmed_sum: undefined,
    median: undefined,
    min: undefined,
    max: undefined,
    quantiles: undefined,
    lowest: undefined,
    highest: undefined,
  };
}

const MEANINGS: Record<Exclude<Verdict, 'missing'>, string> = {
  not_compared: 'It could not be compared. Run without --mask to see why.',
  equal: 'The values are equal.',
  rounding: 'The values agree within tolerance.',
  tails: 'A few outliers make the difference.',
  cardinality: 'The totals differ only because rows were added or lost.',
  systemic: 'The trimmed sum differs.',
  values: 'The values differ.',
};

function explanationOf({ verdict, types, differing_rows, estimated }: ColumnResult, key: KeyResult | null): string {
  if (verdict === 'missing') return `It is on the ${types.old === null ? 'new' : 'old'} side only.`;
  if (key?.matched === 0) return 'No key is shared, so no value was compared.';
  if (!key || differing_rows === 0) return MEANINGS[verdict];
  const shared = `${key.estimated ? '≈' : ''}${plural(key.matched, 'shared key')}`;
  const verb = differing_rows === 1 ? 'differs' : 'differ';
  return `${MEANINGS[verdict]} ${formatEstimate(differing_rows, estimated)} of ${shared} ${verb}.`;
}

/** `whyNot` is the reason for `not_compared`, already free of values. */
export function maskedColumn(column: ColumnResult, key: KeyResult | null, whyNot?: string): Decided<ColumnResult> {
  const { name, verdict, differing_rows, estimated, gap_within } = column;
  const types = maskedTypes(column.types);
  return {
    name,
    verdict,
    explanation: whyNot ?? explanationOf(column, key),
    types,
    notes: column.notes.length > 0 ? [`Read as ${types.old} on the old side and ${types.new} on the new.`] : [],
    differing_rows,
    estimated,
    old: column.old && maskedStatistics(column.old),
    new: column.new && maskedStatistics(column.new),
    sum_gap: undefined,
    trimmed_gap: undefined,
    trim_bounds: undefined,
    largest_gap: undefined,
    // A bound from the config.
    gap_within,
    // That a row could be off unseen is a warning on the verdict. By how much follows from the median.
    resolution: column.resolution && MASK,
    examples: [],
    causes: column.causes.map(maskedCause),
    segments: column.segments.map((segment) => maskedSegment(segment)),
  };
}

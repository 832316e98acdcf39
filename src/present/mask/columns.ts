import type { Basis, ColumnFacts, SharedKeysBasis } from '../../model/facts.ts';
import { MASK } from '../../model/format.ts';
import type { Statistics } from '../../model/result.ts';
import { type Both, both } from '../../model/sides.ts';
import { once } from '../once.ts';
import type { Decided } from './decided.ts';
import { maskedError } from './errors.ts';
import { maskedCause, maskedSegment } from './explanation.ts';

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
function maskedStatistics({ nulls, non_finite, distinct, approximate }: Statistics): Decided<Statistics> {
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
    approximate: approximate?.filter((figure) => figure === 'distinct'),
  };
}

function maskedSharedKeys(basis: SharedKeysBasis): Decided<SharedKeysBasis> {
  const { kind, matched, estimated, sameRows, coverage, hasTotals, relabelled } = basis;
  return { kind, matched, estimated, sameRows, coverage, hasTotals, relabelled, trimmedSumDiffers: undefined };
}

function maskedBasis(basis: Basis): Decided<Basis> {
  if (basis.kind === 'shared_keys') return maskedSharedKeys(basis);
  if (basis.kind === 'refused') return { kind: 'refused', side: undefined, problem: maskedError(basis.problem) };
  return { kind: basis.kind };
}

export const maskedColumn = once((column: ColumnFacts): Decided<ColumnFacts> => {
  const { name, verdict, notes, differing_rows, estimated, gap_within } = column;
  return {
    name,
    verdict,
    basis: maskedBasis(column.basis),
    types: maskedTypes(column.types),
    notes,
    differing_rows,
    estimated,
    old: column.old && maskedStatistics(column.old),
    new: column.new && maskedStatistics(column.new),
    sum_gap: undefined,
    trimmed_gap: undefined,
    trim_bounds: undefined,
    largestGap: undefined,
    // A bound from the config.
    gap_within,
    examples: [],
    causes: column.causes.map(maskedCause),
    plainCauses: column.plainCauses.map(maskedCause),
    unexplained: column.unexplained,
    segments: column.segments.map((segment) => maskedSegment(segment)),
  };
});

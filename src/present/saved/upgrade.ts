// Earlier releases said some things only in sentences. Only this file and `corner.ts` read them, to fill in the fields
// that say so now. The phrases here are those releases' own, and must not follow today's wording.
import type { ColumnPatterns } from '../../model/causes.ts';
import { readFigure } from '../../model/figure.ts';
import type { Cause, ColumnResult, Statistics, TableResult } from '../../model/result.ts';
import { both } from '../../model/sides.ts';
import { gapFields } from '../words/column.ts';
import { FIGURES } from '../words/figures.ts';
import { savedCorner } from './corner.ts';

const GUESSED_KEY = 'A blocking table cannot pass on a guessed key.';

const PATTERNS_BY_ADVICE: readonly (readonly [string, keyof ColumnPatterns])[] = [
  ['Look for a DECIMAL with too small a scale', 'rounded_number'],
  ['Look for a cast to a TIMESTAMP of lower precision', 'rounded_time'],
  ['Look for a cast to an integer', 'truncated_number'],
  ['Look for a DATE_TRUNC', 'truncated_time'],
  ['Look for a VARCHAR(n)', 'truncated_text'],
];

function upgradedCause(cause: Cause): Cause {
  const pattern = PATTERNS_BY_ADVICE.find(([start]) => cause.advice.startsWith(start))?.[1];
  return { ...cause, pattern: cause.pattern ?? pattern, corner: cause.corner ?? savedCorner(cause)?.id };
}

function upgradedStatistics(statistics: Statistics): Statistics {
  const approximate = FIGURES.filter((name) => readFigure(statistics[name] ?? '').approximate);
  return approximate.length > 0 ? { approximate, ...statistics } : statistics;
}

function upgradedColumn(column: ColumnResult): ColumnResult {
  const gap = column.largest_gap && readFigure(column.largest_gap);
  return {
    ...column,
    ...(gap && gapFields({ size: gap.digits, sampled: gap.approximate })),
    ...both((side) => column[side] && upgradedStatistics(column[side])),
    causes: column.causes.map(upgradedCause),
  };
}

/** Leaves a result of this release as it is. */
export function upgraded(result: TableResult): TableResult {
  return {
    ...result,
    ...(result.error?.startsWith(GUESSED_KEY) && { needs_pinned_key: true }),
    columns: result.columns.map(upgradedColumn),
  };
}

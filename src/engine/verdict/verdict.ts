import type { Basis, ColumnFacts } from '../../model/facts.ts';
import type { Statistics, Verdict } from '../../model/result.ts';
import { forgivesGaps } from '../../model/rule.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';
import { DEFAULT_TOLERANCE } from '../../model/spec.ts';
import { type Raw, show } from '../../model/values.ts';
import type { Column } from '../../queries/scan.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import type { Entry } from '../plan/plan.ts';
import type { ColumnFinding } from '../rows/find-differences.ts';
import type { LargestGap } from '../rows/largest-gap.ts';
import type { MeasuredColumn } from '../statistics/batch.ts';
import { statisticsOf } from '../statistics/statistics.ts';
import { gapLessOutliers, gapOf, type Totals } from '../statistics/totals.ts';
import { sameRows } from './keys.ts';

export type Evidence = ColumnFinding &
  MeasuredColumn & {
    readonly largestGap?: LargestGap;
    /** The bounds that the column's waivers put on it. */
    readonly maxGaps: readonly number[];
  };

const EXAMPLES = 10;

export const typesOf = ({ sides }: Entry) => both((side) => sides[side]?.type ?? null);

/** A column for which there are no figures. */
export function bareColumn(entry: Entry, basis: Basis): ColumnFacts {
  return {
    name: entry.name,
    verdict: basis.kind === 'one_sided' ? 'missing' : 'not_compared',
    basis,
    types: typesOf(entry),
    notes: entry.notes,
    differing_rows: 0,
    estimated: false,
    old: null,
    new: null,
    examples: [],
    causes: [],
    plainCauses: [],
    segments: [],
  };
}

export function gapsOf(totals: Totals | undefined): Pick<ColumnFacts, 'sum_gap' | 'trimmed_gap'> {
  return totals ? { sum_gap: gapOf(totals.whole), trimmed_gap: gapOf(totals.trimmed) } : {};
}

export function judgedColumn(entry: Entry, evidence: Evidence, keys: KeyCounts): ColumnFacts {
  const { column, profiles, finding } = evidence;
  const { rule } = column;
  const verdict = verdictOf(evidence, keys);
  // Identical floats add up to the same sum; any gap comes from the order of adding.
  const identical =
    verdict === 'equal' && sameRows(keys) && rule.kind === 'number' && rule.types.new.family === 'float';
  const totals = identical && evidence.totals ? oldTotalsOnBoth(evidence.totals) : evidence.totals;
  const basis: Basis = {
    kind: 'shared_keys',
    matched: keys.matched,
    estimated: keys.estimated,
    sameRows: sameRows(keys),
    coverage: finding.estimated ? finding.coverage : 1,
    hasTotals: totals !== undefined,
    ...(column.relabelled && { relabelled: true }),
    trimmedSumDiffers: exceedsTolerance(evidence, gapsOf(totals).trimmed_gap ?? 0),
  };
  return {
    ...bareColumn(entry, basis),
    verdict,
    differing_rows: Math.min(finding.count, keys.matched),
    estimated: finding.estimated,
    ...both((side) => shownStatistics(column, statisticsOf(rule, side, profiles[side], totals))),
    ...gapsOf(totals),
    trim_bounds: totals?.bounds && { low: String(totals.bounds.low), high: String(totals.bounds.high) },
    ...gapFields(evidence),
    examples: largestGapFirst(column, finding.differences)
      .slice(0, EXAMPLES)
      .map((difference) => ({ key: [...difference.key], ...both((side) => show(rule, side, difference[side])) })),
  };
}

/** Labels have no order. */
function shownStatistics({ relabelled }: Column, statistics: Statistics): Statistics {
  const { min, max, ...counts } = statistics;
  return relabelled ? counts : statistics;
}

function gapFields({ largestGap, maxGaps }: Evidence): Pick<ColumnFacts, 'largestGap' | 'gap_within'> {
  if (!largestGap?.size.isFinite()) return {};
  const { size, exact } = largestGap;
  const kept = exact ? maxGaps.filter((bound) => size.lte(bound)) : [];
  return {
    largestGap: { size: String(size), sampled: !exact },
    ...(kept.length > 0 && { gap_within: Math.min(...kept) }),
  };
}

function oldTotalsOnBoth(totals: Totals): Totals {
  return { ...totals, whole: both(() => totals.whole.old), trimmed: both(() => totals.trimmed.old) };
}

/** Below 1e-12, a gap in a sum of doubles is the order of adding. What each row may be off adds up. */
function exceedsTolerance({ column: { rule }, profiles, totals }: Evidence, gap: number): boolean {
  if (rule.kind !== 'number') return Math.abs(gap) > DEFAULT_TOLERANCE;
  const forgiven = ((rule.absolute ?? 0) * Number(profiles.old.present)) / (totals?.whole.old.absolute || Infinity);
  return Math.abs(gap) > Math.max(rule.tolerance, forgiven, 1e-12);
}

function verdictOf(evidence: Evidence, keys: KeyCounts): Verdict {
  const { column, profiles, totals, finding } = evidence;
  const rowsAgree = finding.count === 0;
  const { sum_gap = 0, trimmed_gap = 0 } = gapsOf(totals);
  const differs = (gap: number) => exceedsTolerance(evidence, gap);
  const totalsDiffer = differs(sum_gap) || differs(trimmed_gap);
  if (keys.matched === 0) {
    return totalsDiffer && SIDES.some((side) => profiles[side].rows === 0) ? 'cardinality' : 'not_compared';
  }
  if (rowsAgree && (sameRows(keys) || !totalsDiffer)) {
    return finding.rounded && forgivesGaps(column.rule) ? 'rounding' : 'equal';
  }
  // The highest ids are no outliers.
  if (rowsAgree && keys.table.key.columns.includes(column)) return 'cardinality';
  if (totals && differs(sum_gap) && !(differs(trimmed_gap) && differs(gapLessOutliers(column, totals, finding)))) {
    return 'tails';
  }
  if (rowsAgree) return 'cardinality';
  return differs(trimmed_gap) ? 'systemic' : 'values';
}

/** Values that are not numbers, or are missing on one side, count as the largest gaps. */
export function largestGapFirst<T extends Both<Raw>>({ rule }: Column, differences: readonly T[]): T[] {
  const size = (difference: T) => {
    if (rule.kind !== 'number' && rule.kind !== 'time') return 0;
    const values = both((side) => {
      const shown = show(rule, side, difference[side]) ?? '';
      return rule.kind === 'time'
        ? Date.parse(`${shown.replace(' ', 'T')}${shown.length > 10 ? 'Z' : ''}`)
        : Number.parseFloat(shown);
    });
    const gap = Math.abs(values.new - values.old);
    return Number.isFinite(gap) ? gap : Number.MAX_VALUE;
  };
  return differences
    .map((difference) => ({ difference, size: size(difference) }))
    .sort((a, b) => b.size - a.size)
    .map(({ difference }) => difference);
}

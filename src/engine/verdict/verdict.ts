import { formatCount, formatGap, formatShare, plural } from '../../model/format.ts';
import type { ColumnResult, Verdict } from '../../model/result.ts';
import { forgives } from '../../model/rule.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';
import { DEFAULT_TOLERANCE } from '../../model/spec.ts';
import { type Raw, show } from '../../model/values.ts';
import type { Column } from '../../queries/scan.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import type { Entry } from '../plan/plan.ts';
import type { ColumnFinding } from '../rows/find-differences.ts';
import type { LargestGap } from '../rows/largest-gap.ts';
import { statisticsOf } from '../statistics/statistics.ts';
import { gapLessOutliers, gapOf, type Totals } from '../statistics/totals.ts';

export type Evidence = ColumnFinding & {
  readonly largestGap?: LargestGap;
  /** The bounds that the column's waivers put on it. */
  readonly maxGaps: readonly number[];
};

export type KeyFacts = Pick<KeyCounts, 'table' | 'matched' | 'estimated'> & { readonly sameRows: boolean };

const EXAMPLES = 10;
const LONGEST_EXAMPLE = 2000;

/** A column for which there are no figures. */
export function bareResult(entry: Entry, verdict: Verdict, explanation: string): ColumnResult {
  return {
    name: entry.name,
    verdict,
    explanation,
    types: both((side) => entry.sides[side]?.type ?? null),
    notes: [...entry.notes],
    differing_rows: 0,
    estimated: false,
    old: null,
    new: null,
    examples: [],
    causes: [],
    segments: [],
  };
}

export function gapsOf(totals: Totals | undefined): Pick<ColumnResult, 'sum_gap' | 'trimmed_gap'> {
  return totals ? { sum_gap: gapOf(totals.whole), trimmed_gap: gapOf(totals.trimmed) } : {};
}

export function columnResult(entry: Entry, evidence: Evidence, keys: KeyFacts): ColumnResult {
  const { column, profiles, finding } = evidence;
  const { rule } = column;
  const verdict = verdictOf(evidence, keys);
  // Identical floats add up to the same sum; any gap comes from the order of adding.
  const identical = verdict === 'equal' && keys.sameRows && rule.kind === 'number' && rule.types.new.family === 'float';
  const totals = identical && evidence.totals ? oldTotalsOnBoth(evidence.totals) : evidence.totals;
  return {
    ...bareResult(entry, verdict, explain(verdict, evidence, keys)),
    differing_rows: Math.min(finding.count, keys.matched),
    estimated: finding.estimated,
    ...both((side) => statisticsOf(rule, side, profiles[side], totals)),
    ...gapsOf(totals),
    trim_bounds: totals?.bounds && { low: String(totals.bounds.low), high: String(totals.bounds.high) },
    ...gapFields(evidence),
    examples: largestGapFirst(column, finding.differences)
      .slice(0, EXAMPLES)
      .map(({ key, old, new: next }) => ({
        key: [...key],
        ...clipped(show(rule, 'old', old), show(rule, 'new', next)),
      })),
  };
}

function gapFields({ largestGap, maxGaps }: Evidence): Pick<ColumnResult, 'largest_gap' | 'gap_within'> {
  if (!largestGap?.size.isFinite()) return {};
  const { size, exact } = largestGap;
  const kept = exact ? maxGaps.filter((bound) => size.lte(bound)) : [];
  return { largest_gap: `${exact ? '' : '≈'}${size}`, ...(kept.length > 0 && { gap_within: Math.min(...kept) }) };
}

function oldTotalsOnBoth({ whole, trimmed, bounds }: Totals): Totals {
  return { whole: both(() => whole.old), trimmed: both(() => trimmed.old), bounds };
}

/** Below 1e-12, a gap in a sum of doubles is the order of adding. */
function exceedsTolerance({ rule }: Column, gap: number): boolean {
  return Math.abs(gap) > Math.max(rule.kind === 'number' ? rule.tolerance : DEFAULT_TOLERANCE, 1e-12);
}

function verdictOf(evidence: Evidence, keys: KeyFacts): Verdict {
  const { column, profiles, totals, finding } = evidence;
  const rowsAgree = finding.count === 0;
  const { sum_gap = 0, trimmed_gap = 0 } = gapsOf(totals);
  const differs = (gap: number) => exceedsTolerance(column, gap);
  const totalsDiffer = differs(sum_gap) || differs(trimmed_gap);
  if (keys.matched === 0) {
    return totalsDiffer && SIDES.some((side) => profiles[side].rows === 0) ? 'cardinality' : 'not_compared';
  }
  if (rowsAgree && (keys.sameRows || !totalsDiffer)) {
    return finding.rounded && forgives(column.rule) ? 'rounding' : 'equal';
  }
  // The highest ids are no outliers.
  if (keys.table.key.columns.includes(column)) return 'cardinality';
  if (totals && differs(sum_gap) && !(differs(trimmed_gap) && differs(gapLessOutliers(column, totals, finding)))) {
    return 'tails';
  }
  if (rowsAgree) return 'cardinality';
  return differs(trimmed_gap) ? 'systemic' : 'values';
}

function explain(verdict: Verdict, { column, totals, finding }: Evidence, keys: KeyFacts, resolution?: string): string {
  const { sum_gap = 0, trimmed_gap = 0 } = gapsOf(totals);
  const shared = `${keys.estimated ? '≈' : ''}${plural(keys.matched, 'shared key')}`;
  const count = Math.min(finding.count, keys.matched);
  const differing = `${finding.estimated ? 'about ' : ''}${formatCount(count)} of ${shared} (${formatShare(count / keys.matched)})`;
  const differ = `${differing} ${count === 1 ? 'differs' : 'differ'}`;
  const checked = finding.estimated ? `a ${formatShare(finding.coverage)} sample of the ${shared}` : `all ${shared}`;
  const unseen = resolution
    ? `; rounding is so widespread that one row could be off by up to ${resolution} unseen`
    : '';
  if (keys.matched === 0 && keys.sameRows) return 'There are no rows on either side.';
  switch (verdict) {
    case 'equal':
      return `The values are equal, by checksums over ${checked}.`;
    case 'rounding':
      return `The values agree within tolerance, by checksums over ${checked}${unseen}.`;
    case 'tails':
      return `A few outliers move the sum by ${formatGap(sum_gap)} while the trimmed sum agrees${exceedsTolerance(column, trimmed_gap) ? ' once their rows are left out on both sides' : ''}; ${count ? differ : 'they are in rows that only one side has'}.`;
    case 'cardinality':
      return `The sum is off by ${formatGap(sum_gap)} only because rows were added or lost${keys.matched ? `: the values agree over ${checked}${unseen}` : ''}.`;
    case 'systemic':
      return `The trimmed sum is off by ${formatGap(trimmed_gap)}${keys.sameRows ? ', so outliers are not the cause' : ', counting rows that only one side has'}; ${differ}.`;
    case 'values':
      return `${differ.replace(/^a/, 'A')}${totals ? ', though no total shows it' : ''}.`;
    default:
      if (keys.matched === 0)
        return `No key ${keys.estimated ? 'in a sample ' : ''}is shared, so no value could be compared.`;
      return `The checksums differ, and too many rows would have to be fetched to tell rounding from a real difference (${formatShare(finding.coverage)} were judged and agree). Pin a key that repeats less, or compare a slice.`;
  }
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

/** Cuts long values to the stretch where they start to differ. */
export function clipped(old: Raw, next: Raw): Both<Raw> {
  if (Math.max(old?.length ?? 0, next?.length ?? 0) <= LONGEST_EXAMPLE) return { old, new: next };
  let same = 0;
  while (old && next && same < old.length && old[same] === next[same]) same++;
  const start = old === next ? 0 : Math.max(0, same - 20);
  const end = start + LONGEST_EXAMPLE;
  const clip = (text: Raw) => text && `${start ? '…' : ''}${text.slice(start, end)}${text.length > end ? '…' : ''}`;
  return { old: clip(old), new: clip(next) };
}

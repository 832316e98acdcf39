import { formatShare, plural, pointText } from '../../model/format.ts';
import type { Drift, TrendPoint } from '../../model/gate.ts';
import type { TableResult } from '../../model/result.ts';
import { isMerelyEmpty, sharesNoKey } from '../../model/verdicts.ts';
import { differencesIn } from './differences.ts';
import { wasCompared } from './status.ts';

type Change = NonNullable<TableResult['change']>;

function driftOf(result: TableResult): Drift {
  // In a finished comparison, these are columns whose types do not go together: no row of them agrees.
  const mismatched = sharesNoKey(result) ? [] : result.columns.filter(({ verdict }) => verdict === 'not_compared');
  const differences = [...differencesIn(result), ...mismatched.map((column) => ({ column, rows: 1, outOf: 1 }))];
  const columns = differences.flatMap(({ column }) => column ?? []);
  const gaps = columns.map(({ sum_gap }) => Math.abs(sum_gap ?? 0));
  return {
    share: Math.max(0, ...differences.map(({ rows, outOf }) => rows / outOf)),
    columns: columns.length,
    gap: Math.max(0, ...gaps.filter(Number.isFinite)),
  };
}

export function trendPoint(result: TableResult, at = new Date().toISOString()): TrendPoint {
  if (isMerelyEmpty(result)) return { at, status: result.status, empty: true };
  return { at, status: result.status, drift: wasCompared(result) ? driftOf(result) : undefined };
}

const MEASURES: readonly { key: keyof Drift; label: string; show: (value: number) => string }[] = [
  { key: 'share', label: '', show: formatShare },
  { key: 'columns', label: '', show: (count) => plural(count, 'column') },
  { key: 'gap', label: 'sum gap ', show: formatShare },
];

/** A table is better only if nothing about it got worse. A move too small to show is no move. */
function changeInDrift(before: Drift, now: Drift): Change {
  const moved = MEASURES.filter(({ key, show }) => show(before[key]) !== show(now[key]));
  const counts = moved.filter(({ key }) => key !== 'gap');
  const telling = counts.length > 0 ? counts : moved;
  if (telling.length === 0) return { kind: 'same', text: formatShare(now.share) };
  return {
    kind: telling.some(({ key }) => now[key] > before[key]) ? 'worse' : 'better',
    text: telling.map(({ key, label, show }) => `${label}${show(before[key])} → ${show(now[key])}`).join(', '),
  };
}

/** What is new, fixed, better or worse against a table's earlier points, oldest first. */
export function changeSince(earlier: readonly TrendPoint[], now: TrendPoint): Change | undefined {
  const last = earlier.at(-1);
  if (!last) return undefined;
  const step = (kind: Change['kind'], from = last): Change => ({
    kind,
    text: kind === 'same' ? pointText(now) : `${pointText(from)} → ${pointText(now)}`,
  });
  if (now.drift?.share) {
    // A timeout in between does not make an old difference new.
    const measured = earlier.findLast(({ drift }) => drift !== undefined);
    return measured?.drift?.share ? changeInDrift(measured.drift, now.drift) : step('new', measured);
  }
  if (now.status === 'PASS') return step(last.status === 'PASS' ? 'same' : 'fixed');
  if (last.status === 'PASS') return step('new');
  if (last.drift?.share) return step(now.drift ? 'better' : 'worse');
  return step('same');
}

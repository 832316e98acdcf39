import { tableDamage } from '../../model/damage.ts';
import { formatShare } from '../../model/format.ts';
import type { Change, Drift, TrendPoint } from '../../model/gate.ts';
import type { TableResult } from '../../model/result.ts';
import { isMerelyEmpty, sharesNoKey, wasCompared } from '../../model/verdicts.ts';
import { differencesIn } from './differences.ts';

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
    damage: tableDamage(result),
  };
}

export function trendPoint(result: TableResult, at = new Date().toISOString()): TrendPoint {
  if (isMerelyEmpty(result)) return { at, status: result.status, empty: true };
  return { at, status: result.status, drift: wasCompared(result) ? driftOf(result) : undefined };
}

const MEASURES = ['share', 'columns', 'gap'] as const;

/** A table is better only if nothing about it got worse. A move too small to show is no move. */
function changeInDrift(before: Drift, now: Drift): Change | undefined {
  const moved = MEASURES.map((measure) => ({ measure, from: before[measure], to: now[measure] })).filter(
    ({ measure, from, to }) => (measure === 'columns' ? from !== to : formatShare(from) !== formatShare(to)),
  );
  const counts = moved.filter(({ measure }) => measure !== 'gap');
  const moves = counts.length > 0 ? counts : moved;
  if (moves.length === 0) return undefined;
  return { kind: moves.some(({ from, to }) => to > from) ? 'worse' : 'better', moves };
}

/** What is new, fixed, better or worse against a table's earlier points, oldest first. */
export function changeSince(earlier: readonly TrendPoint[], now: TrendPoint): Change | undefined {
  const last = earlier.at(-1);
  if (!last) return undefined;
  const step = (kind: Change['kind'], from = last): Change => ({ kind, from, to: now });
  if (now.drift?.share) {
    // A timeout in between does not make an old difference new.
    const measured = earlier.findLast(({ drift }) => drift !== undefined);
    return measured?.drift?.share ? (changeInDrift(measured.drift, now.drift) ?? step('same')) : step('new', measured);
  }
  if (now.status === 'PASS') return step(last.status === 'PASS' ? 'same' : 'fixed');
  if (last.status === 'PASS') return step('new');
  if (last.drift?.share) return step(now.drift ? 'better' : 'worse');
  return step('same');
}

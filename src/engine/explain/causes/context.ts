// From a column's evidence to what the patterns look at.
import { both, SIDES } from '../../../model/sides.ts';
import { show } from '../../../model/values.ts';
import type { Evidence } from '../../verdict/verdict.ts';
import type { ColumnContext, Pair } from './pattern.ts';

export function pairsOf({ column, finding }: Evidence): Pair[] {
  return finding.differences.map((raw) => ({
    ...both((side) => show(column.rule, side, raw[side])),
    raw,
    hash: raw.hash,
  }));
}

export function contextOf({ column: { name, rule }, finding, profiles }: Evidence, matched: number): ColumnContext {
  const filled = Math.min(...SIDES.map((side) => Number(profiles[side].present) / profiles[side].rows));
  const ends = both((side) => {
    const { min, max, lowest, highest } = profiles[side];
    return [min ?? lowest[0], max ?? highest[0]];
  });
  const sameEnds = ends.old.every((end, at) => end !== undefined && end === ends.new[at]);
  const differing = finding.count / (matched * filled || matched);
  return { name, rule, differing, sameEnds, ends: both((side) => ends[side].map(Number)) };
}

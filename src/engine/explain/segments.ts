// Finds the slices that hold more of the differing rows than of the table, by more than chance would put there.
import type { SegmentFacts } from '../../model/facts.ts';
import { beyondChance, matters, surprise } from '../../model/standing-out.ts';
import type { Dimension } from '../../queries/statements/slices.ts';
import type { Label } from './dimensions.ts';

export type Counts = ReadonlyMap<Label, number>;

/** For one dimension: the differing rows, and rows of the table at large, in each slice. */
export type Spread = { readonly dimension: Dimension; readonly differing: Counts; readonly baseline: Counts };

const LEAST_SHARE = 0.15;
const MOST_SEGMENTS = 5;

export const totalOf = (counts: Counts) => [...counts.values()].reduce((sum, count) => sum + count, 0);

type Scored = { readonly segment: SegmentFacts; readonly score: number };

export function segmentsOf(spreads: readonly Spread[], sampled: boolean): SegmentFacts[] {
  const tried = spreads.reduce((sum, { differing }) => sum + differing.size, 1);
  return spreads
    .flatMap((spread) => {
      const differing = totalOf(spread.differing);
      return (spread.dimension.byDay ? bestRange(spread) : byValue(spread)).filter(({ segment }) => {
        const { share, size, place } = segment;
        return matters({ rows: share * differing, share, size, onset: place.kind === 'days' && place.open === 'end' });
      });
    })
    .filter(({ segment, score }) => segment.share >= LEAST_SHARE && beyondChance(score, tried))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_SEGMENTS)
    .map(({ segment }) => (sampled ? { ...segment, sampled } : segment));
}

function byValue({ dimension, differing, baseline }: Spread): Scored[] {
  const [rows, baseRows] = [totalOf(differing), totalOf(baseline)];
  const column = dimension.column.name;
  return [...differing].map(([label, count]) => {
    const value = label === null ? null : String(label);
    const base = baseline.get(label) ?? 0;
    const share = count / rows;
    // A slice that the baseline missed is small, but not empty.
    const size = Math.max(base, 0.5) / baseRows;
    return {
      segment: { column, place: { kind: 'value', value }, share, size },
      score: surprise(count, rows, base, baseRows),
    };
  });
}

function bestRange({ dimension, differing, baseline }: Spread): Scored[] {
  const [rows, baseRows] = [totalOf(differing), totalOf(baseline)];
  const dated = (counts: Counts) =>
    [...counts].filter((entry): entry is [number, number] => typeof entry[0] === 'number').sort((a, b) => a[0] - b[0]);
  const baseDays = dated(baseline);
  let [running, baseRunning, next] = [0, 0, 0];
  const days = dated(differing).map(([day, count]) => {
    for (let entry = baseDays[next]; entry && entry[0] < day; entry = baseDays[++next]) baseRunning += entry[1];
    running += count;
    return {
      day,
      before: running - count,
      upTo: running,
      baseBefore: baseRunning,
      baseUpTo: baseRunning + (baseline.get(day) ?? 0),
    };
  });

  let best = { score: 0, first: days[0], last: days[0] };
  for (const [index, first] of days.entries()) {
    for (const last of days.slice(index)) {
      const inside = last.upTo - first.before;
      if (inside < LEAST_SHARE * rows) continue;
      const score = surprise(inside, rows, last.baseUpTo - first.baseBefore, baseRows);
      if (score > best.score) best = { score, first, last };
    }
  }
  const { first, last, score } = best;
  if (!first || !last) return [];

  // An end is open when the rows beyond it are too few for their agreeing to mean anything.
  const baseDated = totalOf(new Map(baseDays));
  const density = (last.upTo - first.before) / Math.max(1, last.baseUpTo - first.baseBefore);
  const openEnd = (baseDated - last.baseUpTo) * density < 4 + (running - last.upTo) * 3;
  const openStart = !openEnd && first.baseBefore * density < 4 + first.before * 3;
  const inside = (openEnd ? running : last.upTo) - (openStart ? 0 : first.before);
  const baseInside = (openEnd ? baseDated : last.baseUpTo) - (openStart ? 0 : first.baseBefore);
  const open = openEnd ? 'end' : openStart ? 'start' : undefined;
  const segment: SegmentFacts = {
    column: dimension.column.name,
    place: { kind: 'days', first: first.day, last: last.day, open, oneDay: first === last && running === last.upTo },
    share: inside / rows,
    size: Math.max(baseInside, 0.5) / baseRows,
  };
  // Every pair of days was a try.
  return [{ segment, score: score - Math.log(days.length) }];
}

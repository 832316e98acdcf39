// A breakdown as one list: the few slices that matter, and the rest.
import type { Bar, Breakdown, Counts, Totals } from '../../model/drill.ts';
import { printable } from '../../model/format.ts';
import type { Segment } from '../../model/result.ts';
import type { Slice } from '../../model/spec.ts';
import { beyondChance, matters, surprise } from '../../model/standing-out.ts';
import { segmentLabel, segmentMatters } from './why-and-where.ts';

/** Its rows are in all of the `slices`. */
export type SliceLine = { label: string; slices: readonly Slice[]; bar: Counts; segment?: Segment };

const MOST_LEADING = 5;
/** A value that is no segment leads only with this much of the differences. */
const LEAST_SHARE = 0.05;

function sumOf(bars: readonly Bar[]): Totals {
  const sum = (field: keyof Totals) => bars.reduce((total, bar) => total + bar[field], 0);
  return { rows: sum('rows'), differing: sum('differing') };
}

/** For each category, its values with the most differences first. */
function categoryLines({ byCategory }: Breakdown): SliceLine[][] {
  return byCategory.map(({ column, bars }) =>
    bars
      .toSorted((a, b) => b.differing - a.differing)
      .map((bar) => ({ label: `${printable(column)} = ${bar.label}`, slices: [bar.slice], bar })),
  );
}

function timeLines({ overTime }: Breakdown): SliceLine[] {
  if (!overTime) return [];
  const lead = `${printable(overTime.column)} ${overTime.unit === 'day' ? 'on' : 'in'}`;
  return overTime.bars.map((bar) => ({ label: `${lead} ${bar.label}`, slices: [bar.slice], bar }));
}

/** With '' and '~' for open ends, days compare as text. */
function daysIn(slice: Slice) {
  return 'value' in slice || 'bounds' in slice ? undefined : { from: slice.from ?? '', before: slice.before ?? '~' };
}

const identity = (...slices: readonly Slice[]) =>
  JSON.stringify(slices.map((slice) => [slice.column, daysIn(slice) ?? slice]));

/** They are the same value of one column, or ranges of it that share a day. */
export function overlaps(a: Slice, b: Slice): boolean {
  const [first, second] = [daysIn(a), daysIn(b)];
  if (!first || !second) return identity(a) === identity(b);
  return a.column === b.column && first.from < second.before && second.from < first.before;
}

/** Many values can each hold too little to be a segment, and together hold it all. */
function standsOut({ rows, differing }: Counts, all: Totals, tried: number): boolean {
  const share = differing / all.differing;
  return (
    share >= LEAST_SHARE &&
    matters({ rows: differing, share, size: rows / all.rows }) &&
    beyondChance(surprise(differing, all.differing, rows, all.rows), tried)
  );
}

/** `folded` has the most telling category, time and the other categories, and last the slices with no difference. */
export function slicesOf(breakdown: Breakdown): { leading: SliceLine[]; folded: SliceLine[] } {
  const { segments, overTime, byCategory } = breakdown;
  const totals = breakdown.totals ?? sumOf((byCategory[0] ?? overTime)?.bars ?? []);
  const [first = [], ...others] = categoryLines(breakdown);
  const charted = new Map(
    [...first, ...timeLines(breakdown), ...others.flat()].map((line) => [identity(...line.slices), line]),
  );
  const standing = segments.map((segment) => {
    const { slices, counts } = segment;
    const same = charted.get(identity(...slices));
    charted.delete(identity(...slices));
    return { ...(same ?? { label: segmentLabel(segment), slices, bar: counts }), segment };
  });
  const rest = [...charted.values()];
  // A range speaks for the values in it, and two conditions for each by itself.
  const spokenFor = new Set(
    segments.flatMap(({ slices }) =>
      slices
        .filter((slice) => slices.length > 1 || !('value' in slice) || slice.column === overTime?.column)
        .map(({ column }) => column),
    ),
  );
  const leading: SliceLine[] = [
    ...standing.filter(({ segment }) => segmentMatters(segment, totals.differing)),
    ...rest
      .filter(({ slices }) => !slices.some(({ column }) => spokenFor.has(column)))
      .filter(({ bar }) => standsOut(bar, totals, charted.size))
      .sort((a, b) => b.bar.differing - a.bar.differing),
  ].slice(0, MOST_LEADING);
  const clean = ({ bar }: SliceLine) => Number(bar.differing === 0);
  const folded = [...standing, ...rest].filter((line) => !leading.includes(line));
  return { leading, folded: folded.sort((a, b) => clean(a) - clean(b)) };
}

// A breakdown as one list: the few slices that matter, and the rest.
import type { Bar, Breakdown, Totals } from '../../model/drill.ts';
import { printable } from '../../model/format.ts';
import type { Segment } from '../../model/result.ts';
import type { Slice } from '../../model/spec.ts';
import { beyondChance, matters, surprise } from '../../model/standing-out.ts';
import { segmentLabel, segmentMatters } from './why-and-where.ts';

export type SliceLine = { label: string; slice: Slice; bar?: Bar; segment?: Segment };

type BarLine = SliceLine & { bar: Bar };

const MOST_LEADING = 5;
/** A value that is no segment leads only with this much of the differences. */
const LEAST_SHARE = 0.05;

function sumOf(bars: readonly Bar[]): Totals & Pick<Bar, 'gap'> {
  const sum = (field: 'rows' | 'differing' | 'gap') => bars.reduce((total, bar) => total + (bar[field] ?? 0), 0);
  const hasGaps = bars.some(({ gap }) => gap !== undefined);
  return { rows: sum('rows'), differing: sum('differing'), ...(hasGaps && { gap: sum('gap') }) };
}

/** For each category, its values with the most differences first. */
function categoryLines({ byCategory }: Breakdown): BarLine[][] {
  return byCategory.map(({ column, bars }) =>
    bars
      .toSorted((a, b) => b.differing - a.differing)
      .map((bar) => ({ label: `${printable(column)} = ${bar.label}`, slice: bar.slice, bar })),
  );
}

function timeLines({ overTime }: Breakdown): BarLine[] {
  if (!overTime) return [];
  const lead = `${printable(overTime.column)} ${overTime.unit === 'day' ? 'on' : 'in'}`;
  return overTime.bars.map((bar) => ({ label: `${lead} ${bar.label}`, slice: bar.slice, bar }));
}

const valueIn = (slice: Slice) => ('value' in slice ? slice.value : undefined);

/** With '' and '~' for open ends, days compare as text. */
function daysIn(slice: Slice) {
  return 'value' in slice ? undefined : { from: slice.from ?? '', before: slice.before ?? '~' };
}

const identity = (slice: Slice) => JSON.stringify([slice.column, daysIn(slice) ?? valueIn(slice)]);

/** They are the same value of one column, or ranges of it that share a day. */
export function overlaps(a: Slice, b: Slice): boolean {
  const [first, second] = [daysIn(a), daysIn(b)];
  if (!first || !second) return identity(a) === identity(b);
  return a.column === b.column && first.from < second.before && second.from < first.before;
}

/** The periods that make up a range, unless it cuts through one or is masked. */
function periodsIn(slice: Slice, bars: readonly Bar[]): Bar[] | undefined {
  const range = daysIn(slice);
  const inside: Bar[] = [];
  for (const bar of bars) {
    const period = daysIn(bar.slice);
    if (!range || !period) return undefined;
    if (period.before <= range.from || period.from >= range.before) continue;
    if (period.from < range.from || period.before > range.before) return undefined;
    inside.push(bar);
  }
  return inside;
}

/** Only the charted date was counted in full: the size of a range of any other is from a sample. */
function rangeBar({ column, value, share, size }: Segment, slice: Slice, { overTime, totals }: Breakdown) {
  if (overTime?.column !== column) return undefined;
  const periods = periodsIn(slice, overTime.bars);
  if (periods) return { label: value ?? '', slice, ...sumOf(periods) };
  if (!totals) return undefined;
  const rows = Math.round(size * totals.rows);
  return { label: value ?? '', slice, rows, differing: Math.min(rows, Math.round(share * totals.differing)) };
}

/** Many values can each hold too little to be a segment, and together hold it all. */
function standsOut({ rows, differing }: Bar, all: Totals, tried: number): boolean {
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
    [...first, ...timeLines(breakdown), ...others.flat()].map((line) => [identity(line.slice), line]),
  );
  const standing = segments.map((segment) => {
    const { column, value, from, before } = segment;
    const slice = (from ?? before) ? { column, from, before } : { column, value };
    const same = charted.get(identity(slice));
    charted.delete(identity(slice));
    return { ...(same ?? { label: segmentLabel(segment), slice, bar: rangeBar(segment, slice, breakdown) }), segment };
  });
  const rest = [...charted.values()];
  const leading: SliceLine[] = [
    ...standing.filter(({ segment }) => segmentMatters(segment, totals.differing)),
    ...rest
      // A range of days speaks for the periods in it.
      .filter(
        ({ slice }) => slice.column !== overTime?.column || !segments.some(({ column }) => column === slice.column),
      )
      .filter(({ bar }) => standsOut(bar, totals, charted.size))
      .sort((a, b) => b.bar.differing - a.bar.differing),
  ].slice(0, MOST_LEADING);
  const clean = ({ bar }: SliceLine) => Number(bar?.differing === 0);
  const folded = [...standing, ...rest].filter((line) => !leading.includes(line));
  return { leading, folded: folded.sort((a, b) => clean(a) - clean(b)) };
}

import type { Counts } from '../../model/drill.ts';
import type { BarFacts, BreakdownFacts, SegmentFacts } from '../../model/facts.ts';
import { sliceOf } from '../../model/segments.ts';
import { both, SIDES } from '../../model/sides.ts';
import { dayText } from '../../model/values.ts';
import { asFlag, inSlice } from '../../queries/conditions.ts';
import type { Column } from '../../queries/scan.ts';
import { type Dimension, sliceTotalsStatement } from '../../queries/statements/slices.ts';
import { type Label, labelOf } from '../explain/dimensions.ts';
import type { SegmentSample, SubjectKeys } from '../explain/segment-sample.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import type { QuerySession } from '../runner.ts';

const CHARTED_CATEGORIES = 3;
const MOST_SLICES = 20_000;
const MOST_BARS = 70;

type Slice = { rows: number; differing: number; gap: number; size: number };

type Request = {
  readonly sample: SegmentSample;
  readonly subject: SubjectKeys;
  readonly measure: Column | undefined;
  /** Those that may be charted. */
  readonly dimensions: readonly Dimension[];
  readonly segments: readonly SegmentFacts[];
  columnNamed(name: string): Column;
};

/** A date and a few categories, those of the segments first. */
function toChart({ dimensions, segments }: Request): Dimension[] {
  const leading = segments.flatMap(({ conditions }) => conditions.map(({ column }) => column));
  const rank = ({ column }: Dimension) => leading.indexOf(column.name) + 1 || Infinity;
  const ranked = dimensions.toSorted((a, b) => rank(a) - rank(b) || 0);
  return [
    ...ranked.filter(({ byDay }) => byDay).slice(0, 1),
    ...ranked.filter(({ byDay }) => !byDay).slice(0, CHARTED_CATEGORIES),
  ];
}

/** Exact sizes and gaps for the segments and the few dimensions that say the most, in one pass a side. */
export async function breakdown(
  session: QuerySession,
  { table }: KeyCounts,
  request: Request,
): Promise<BreakdownFacts> {
  const { sample, subject, measure, segments, columnNamed } = request;
  const seen = [...sample.rowsOf(subject).values()];
  const sampled = seen.length < subject.total;
  const charted = toChart(request);
  const flags = segments.map(({ conditions }) => {
    const sql = both((side) =>
      conditions
        .map((each) => inSlice(table.dialects[side], side, columnNamed(each.column), sliceOf(each)))
        .join(' AND '),
    );
    return { column: asFlag(sql), byDay: false };
  });
  const dimensions = [...charted, ...flags];
  if (dimensions.length === 0) return { segments: [], byCategory: [], sampled };

  const numeric = measure?.rule.kind === 'number';
  const slices = dimensions.map(() => new Map<Label, Slice>());
  const sliceAt = (index: number, label: Label) => {
    const slice = slices[index]?.get(label) ?? { rows: 0, differing: 0, gap: 0, size: 0 };
    slices[index]?.set(label, slice);
    return slice;
  };
  await Promise.all(
    SIDES.filter((side) => numeric || side === subject.side).map(async (side) => {
      for (const total of await session.ask(
        side,
        sliceTotalsStatement(table, side, dimensions, measure, MOST_SLICES),
      )) {
        const dimension = dimensions[total.dimension];
        if (!dimension) continue;
        const slice = sliceAt(total.dimension, labelOf(dimension, side, total.value));
        if (side === subject.side) slice.rows += total.rows;
        slice.gap += side === 'new' ? total.sum : -total.sum;
        slice.size += Math.abs(total.sum);
      }
    }),
  );
  for (const [index, dimension] of charted.entries()) {
    const values = sample.valuesOf(dimension.column, subject.side);
    for (const row of seen)
      sliceAt(index, labelOf(dimension, subject.side, values[row] ?? null)).differing += subject.total / seen.length;
  }

  const counts = ({ rows, differing, gap, size }: Slice): Counts => ({
    rows,
    differing: Math.min(Math.round(differing), rows || Infinity),
    // What is left of two equal sums is the order of adding.
    ...(numeric && { gap: Math.abs(gap) > 1e-11 * size ? gap : 0 }),
  });
  const bar = (slice: BarFacts['slice'], totals: Slice): BarFacts => ({ slice, ...counts(totals) });
  const charts = charted.map((dimension, index) => ({ dimension, slices: slices[index] as Map<Label, Slice> }));
  const time = charts.find(({ dimension }) => dimension.byDay);
  const rows = [...(slices[0]?.values() ?? [])].reduce((sum, slice) => sum + slice.rows, 0);
  const rate = ({ differing, rows }: BarFacts) => differing / Math.max(1, rows);
  return {
    totals: { rows, differing: subject.total },
    segments: segments.map((segment, index) => {
      const whole = { ...sliceAt(charted.length + index, 'true'), differing: segment.share * subject.total };
      return { ...segment, size: whole.rows / rows, sampled: sampled || undefined, counts: counts(whole) };
    }),
    overTime: time && overTime(time.dimension.column.name, time.slices, bar),
    byCategory: charts
      .filter((chart) => chart !== time)
      .map(({ dimension: { column }, slices: values }) => ({
        column: column.name,
        bars: [...values]
          .map(([label, slice]) => {
            const value = label === null ? null : String(label);
            return bar({ column: column.name, value }, slice);
          })
          .sort((a, b) => rate(b) - rate(a) || b.rows - a.rows),
      })),
    sampled,
  };
}

const PERIODS = [
  { unit: 'day', length: 10, next: (date: Date) => date.setUTCDate(date.getUTCDate() + 1) },
  { unit: 'month', length: 7, next: (date: Date) => date.setUTCMonth(date.getUTCMonth() + 1) },
  { unit: 'year', length: 4, next: (date: Date) => date.setUTCFullYear(date.getUTCFullYear() + 1) },
] as const;

/** By day, month or year: the finest that fits on a screen. */
function overTime(
  column: string,
  slices: Map<Label, Slice>,
  bar: (slice: BarFacts['slice'], totals: Slice) => BarFacts,
) {
  const days = [...slices]
    .flatMap(([day, slice]) => (typeof day === 'number' ? [{ day: dayText(day), slice }] : []))
    .sort((a, b) => (a.day < b.day ? -1 : 1));
  const period =
    PERIODS.find(({ length }) => new Set(days.map(({ day }) => day.slice(0, length))).size <= MOST_BARS) ?? PERIODS[2];
  const periods = new Map<string, Slice>();
  for (const { day, slice } of days) {
    const label = day.slice(0, period.length);
    const sum = periods.get(label) ?? { rows: 0, differing: 0, gap: 0, size: 0 };
    for (const field of ['rows', 'differing', 'gap', 'size'] as const) sum[field] += slice[field];
    periods.set(label, sum);
  }
  const bars = [...periods].map(([label, totals]) => {
    const from = label + '0000-01-01'.slice(label.length);
    const before = new Date(period.next(new Date(from))).toISOString().slice(0, 10);
    return bar({ column, from, before: before.startsWith('+') ? undefined : before }, totals);
  });
  return { column, unit: period.unit, bars };
}

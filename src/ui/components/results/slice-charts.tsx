// The differences of a breakdown, drawn over time and by category.
import { Box } from 'ink';
import type { Bar, Breakdown, Totals } from '../../../model/drill.ts';
import { formatCount, formatEstimate, formatShare, plural } from '../../../model/format.ts';
import type { Slice } from '../../../model/spec.ts';
import { overlaps, type SliceLine } from '../../../present/display/slices.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { sidewaysBar, uprightBars } from '../../text/bars.ts';
import { widest } from '../../text/width.ts';
import { Axis, Bars } from '../chart.tsx';
import { FigureTable } from '../figure-table.tsx';
import { Labelled, Section } from '../remarks.tsx';
import { Dim, Line, Span } from '../text.tsx';

/** The title, the axis and its labels. */
export const AROUND_TIME_BARS = 3;
/** Periods of this many cells have a blank one between them. */
const NARROWEST_APART = 3;
const MOST_VALUES = 8;
const RATE_WIDTH = 8;

export const rateOf = ({ differing, rows }: Totals) => (rows > 0 ? Math.min(1, differing / rows) : 0);

export function signed(gap: number): string {
  const size = Math.abs(gap);
  const digits = size >= 1000 && size < 1e12 ? formatCount(size) : String(Number(size.toPrecision(3)));
  return gap === 0 ? '0' : `${gap > 0 ? '+' : '-'}${digits}`;
}

const isIn = ({ slice }: Bar, marked: readonly Slice[]) => marked.some((each) => overlaps(slice, each));

type TimeProps = {
  readonly overTime: NonNullable<Breakdown['overTime']>;
  readonly height: number;
  readonly marked?: readonly Slice[];
};

/** Several periods share a cell when there are more of them than cells, and then the tallest shows. */
export function TimeChart({ overTime: { column, unit, bars }, height, marked = [] }: TimeProps) {
  const { width } = useRoom();
  const byGap = bars.some(({ gap }) => gap);
  const sizeOf = (bar: Bar) => (byGap ? Math.abs(bar.gap ?? 0) : rateOf(bar));
  const start = (cell: number) => Math.floor((cell * bars.length) / width);
  const cells = Array.from({ length: width }, (_, cell) =>
    bars.slice(start(cell), Math.max(start(cell) + 1, start(cell + 1))),
  );
  const apart = width >= bars.length * NARROWEST_APART;
  const sizes = cells.map((cell, at) => (apart && start(at + 1) > start(at) ? 0 : Math.max(...cell.map(sizeOf))));
  const isMarked = (cell: number) => cells[cell]?.some((bar) => isIn(bar, marked));
  const peak = Math.max(...bars.map(sizeOf));
  const labels = [0, ...(bars.length > 2 ? [(width - 1) >> 1] : []), width - 1].map(
    (cell) => cells[cell]?.at(cell > 0 ? -1 : 0)?.label ?? '',
  );
  return (
    <>
      <Line>
        {column}
        <Dim>
          :{' '}
          {byGap
            ? `size of the gap by ${unit}, up to ${signed(peak).slice(1)}`
            : `share of rows by ${unit}, up to ${formatShare(peak)}`}
        </Dim>
      </Line>
      <Bars lines={uprightBars(sizes, height, (cell) => (isMarked(cell) ? 'warn' : 'dim'))} />
      <Axis labels={labels} width={width} />
    </>
  );
}

type SliceProps = { readonly breakdown: Breakdown; readonly line: SliceLine | undefined };

/** A slice beside the rest of the table. */
export function SliceFigures({ breakdown: { totals, sampled }, line }: SliceProps) {
  if (!totals || !line) return null;
  const { bar, segment } = line;
  // A count that was scaled up from a sample is capped at the slice's rows, so it may not add up to the total.
  const elsewhere = segment ? (1 - segment.share) * totals.differing : totals.differing - bar.differing;
  const rest = { rows: Math.max(0, totals.rows - bar.rows), differing: Math.max(0, elsewhere) };
  const row = (label: string, part: Totals) =>
    [label, formatCount(part.rows), formatEstimate(part.differing, sampled), formatShare(rateOf(part))].map((text) => ({
      text,
    }));
  return (
    <Section>
      <FigureTable head={['part', 'rows', 'differ', 'rate']} rows={[row('this slice', bar), row('the rest', rest)]} />
    </Section>
  );
}

/** The rate of differences in each value of each category, all on one scale. The line's own category comes first. */
export function CategoryCharts({ breakdown: { byCategory }, line }: SliceProps) {
  const marked = line?.slices ?? [];
  const { width, height } = useRoom();
  const isMarked = (bar: Bar) => isIn(bar, marked);
  const first = (column: string) => Number(marked.some((slice) => slice.column === column));
  // Each takes at least four lines, so more than this cannot show.
  const shown = byCategory.toSorted((a, b) => first(b.column) - first(a.column)).slice(0, height >> 2);
  const top = shown.map(({ bars }) => bars.filter((bar, index) => index < MOST_VALUES || isMarked(bar)));
  const highest = Math.max(line ? rateOf(line.bar) : 0, ...top.flat().map(rateOf));
  const margin = Math.min(Math.floor(width / 3), widest(top.flat().map(({ label }) => label))) + 2;
  return shown.map(({ column, bars }, at) => (
    <Section
      key={column}
      title={column}
      note={`rate of differences${bars.length > MOST_VALUES ? `, the highest of ${plural(bars.length, 'value')}` : ''}`}
    >
      {top[at]?.map((bar, index) => (
        <Labelled
          key={index}
          label={<Span tone={isMarked(bar) ? 'warn' : undefined}>{bar.label}</Span>}
          margin={margin}
        >
          <Box justifyContent="space-between">
            <Line tone={isMarked(bar) ? 'warn' : 'dim'}>
              {sidewaysBar(rateOf(bar) / highest, width - margin - RATE_WIDTH) || ' '}
            </Line>
            <Line>{formatShare(rateOf(bar))}</Line>
          </Box>
        </Labelled>
      ))}
    </Section>
  ));
}

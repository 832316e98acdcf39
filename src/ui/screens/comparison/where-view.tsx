import { useMemo } from 'react';
import type { Breakdown, Subject } from '../../../model/drill.ts';
import { formatCount, formatEstimate, formatShare, plural } from '../../../model/format.ts';
import type { SliceLine } from '../../../present/display/slices.ts';
import { segmentExtent } from '../../../present/display/why-and-where.ts';
import type { Fields } from '../../components/fields.ts';
import { Above, WithDetail } from '../../components/layout/split.tsx';
import { List } from '../../components/list.tsx';
import {
  AROUND_TIME_BARS,
  CategoryCharts,
  rateOf,
  SliceFigures,
  signed,
  TimeChart,
} from '../../components/results/slice-charts.tsx';
import { Dim, Line, Paragraph, Span } from '../../components/text.tsx';
import type { ListState } from '../../hooks/use-list.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { sidewaysBar } from '../../text/bars.ts';
import { widest } from '../../text/width.ts';
import { subjectText } from './subject.ts';

/** A slice, or the line that stands for those that do not matter. */
export type WhereLine =
  (SliceLine & { readonly leading?: boolean }) | { readonly folded: number; readonly open: boolean };

const BAR_WIDTH = 10;
const WIDEST_LABEL = 40;
const LOWEST_WITH_CHART = 15;
const AROUND_BARS_AND_SLICES = 9;

const sliceIn = (line: WhereLine | undefined) => (line && 'slices' in line ? line : undefined);

function labelOf(line: WhereLine): string {
  return 'slices' in line ? line.label : `${line.open ? '-' : '+'} ${plural(line.folded, 'other slice')}`;
}

function fieldsFor(lines: readonly WhereLine[], sampled: boolean): Fields<WhereLine> {
  const bars = lines.flatMap((line) => sliceIn(line)?.bar ?? []);
  const highest = Math.max(...bars.map(rateOf));
  const ofBar = (text: (bar: (typeof bars)[number]) => string) => (line: WhereLine) => {
    const bar = sliceIn(line)?.bar;
    return bar && text(bar);
  };
  const drawn = ofBar((bar) => sidewaysBar(rateOf(bar) / highest, BAR_WIDTH));
  return [
    {
      title: 'SLICE',
      width: Math.min(WIDEST_LABEL, widest(lines.map(labelOf))),
      grow: true,
      cell: (line) => (
        <Span tone={'slices' in line ? (line.leading ? 'warn' : undefined) : 'dim'}>{labelOf(line)}</Span>
      ),
    },
    { title: 'RATE', width: 7, align: 'right', cell: ofBar((bar) => formatShare(rateOf(bar))) },
    {
      title: '',
      width: BAR_WIDTH,
      drop: 4,
      cell: (line) => <Span tone={sliceIn(line)?.leading ? 'bad' : 'dim'}>{drawn(line)}</Span>,
    },
    {
      title: 'COUNT',
      width: 10,
      align: 'right',
      drop: 1,
      cell: ofBar((bar) => formatEstimate(bar.differing, sampled)),
    },
    { title: 'OF ROWS', width: 10, align: 'right', drop: 3, cell: ofBar((bar) => formatCount(bar.rows)) },
    bars.some(({ gap }) => gap !== undefined) && {
      title: 'GAP',
      width: widest(bars.map(({ gap = 0 }) => signed(gap))),
      align: 'right',
      drop: 2,
      cell: ofBar(({ gap }) => (gap === undefined ? '' : signed(gap))),
    },
  ];
}

function aboutOf(line: WhereLine, { sampled }: Breakdown): string {
  if (!('slices' in line)) return 'None of them has more of the differences than its size or chance would give it.';
  if (line.segment) return segmentExtent(line.segment);
  return `${formatEstimate(line.bar.differing, sampled)} of its ${plural(line.bar.rows, 'row')}`;
}

type Props = {
  readonly subject: Subject;
  readonly breakdown: Breakdown;
  /** All of them, folded or not. */
  readonly lines: readonly WhereLine[];
  readonly list: ListState<WhereLine>;
};

export function WhereView({ subject, breakdown, lines, list }: Props) {
  const { height } = useRoom();
  const { overTime, sampled } = breakdown;
  const fields = useMemo(() => fieldsFor(lines, sampled), [lines, sampled]);
  const best = sliceIn(lines[0]);
  const line = list.selected;
  const slice = sliceIn(line);
  const charted = overTime && overTime.bars.length > 1 && height >= LOWEST_WITH_CHART ? overTime : undefined;
  // The chart has about a third of the room, and up to half while the list is short.
  const room = height - AROUND_BARS_AND_SLICES;
  const barLines = Math.round(Math.max(2, room / 3, Math.min(room / 2, room - list.items.length)));

  const overview = (
    <>
      <Line>
        <Span tone="strong">The {subjectText(subject)}: </Span>
        {best ? <Span tone="warn">{best.segment?.text ?? best.label}</Span> : 'no slice stands out'}
        {sampled && <Dim> (from a sample)</Dim>}
      </Line>
      {charted && <TimeChart overTime={charted} height={barLines} marked={slice?.slices} />}
    </>
  );
  const about = line && <Paragraph tone="dim">{aboutOf(line, breakdown)}</Paragraph>;
  const detail = (
    <>
      {about}
      <SliceFigures breakdown={breakdown} line={slice} />
      <CategoryCharts breakdown={breakdown} line={slice} />
    </>
  );
  return (
    <WithDetail share={0.6} title={slice?.label ?? 'By category'} detail={detail} brief={about} briefLines={1}>
      <Above title="Where" content={overview} lines={1 + (charted ? barLines + AROUND_TIME_BARS : 0)}>
        <List
          title="Slices"
          list={list}
          fields={fields}
          empty="The table has no date column, and none with few enough values to slice by."
        />
      </Above>
    </WithDetail>
  );
}

import type { Comparison } from '../../comparison/comparison.ts';
import type { Bar, Breakdown, Subject } from '../../model/drill.ts';
import { formatCount, formatEstimate, formatShare } from '../../model/format.ts';
import type { Segment } from '../../model/result.ts';
import type { Slice } from '../../model/spec.ts';
import { segmentExtent } from '../../present/display/why-and-where.ts';
import type { Action, Actions } from '../keys.ts';
import { askable, type Drill, subjectText } from '../state/drill.ts';
import type { Explorer } from '../state/explorer.ts';
import { List } from '../state/list.ts';
import { Screen } from '../state/screen.ts';
import type { Task } from '../state/task.ts';
import type { Size } from '../terminal.ts';
import { BLANK, dim, exactly, type Line, spread, strong, toned, widest, wrap } from '../text/line.ts';
import { bar, uprightBars } from '../views/charts.ts';
import { taskLines } from '../views/marks.ts';

type Place = { readonly label: string; readonly slice: Slice; readonly bar?: Bar; readonly segment?: Segment };

const BAR_WIDTH = 10;
const WIDEST_TIME_BAR = 4;
/** Room for a date under each end. */
const NARROWEST_TIME_CHART = 24;

const rateOf = ({ differing, rows }: Bar) => (rows > 0 ? Math.min(1, differing / rows) : 0);

function signed(gap: number): string {
  const size = Math.abs(gap);
  const digits = size >= 1000 && size < 1e12 ? formatCount(size) : String(Number(size.toPrecision(3)));
  return gap === 0 ? '0' : `${gap > 0 ? '+' : '-'}${digits}`;
}

/** What stands out first, then the most telling category, time, and the other categories. */
function placesOf({ segments, overTime, byCategory }: Breakdown): Place[] {
  const [first = [], ...others] = byCategory.map(({ column, bars }) =>
    bars.map((bar): Place => ({ label: `${column} = ${bar.label}`, slice: bar.slice, bar })),
  );
  const times =
    overTime?.bars.map(
      (bar): Place => ({
        label: `${overTime.column} ${overTime.unit === 'day' ? 'on' : 'in'} ${bar.label}`,
        slice: bar.slice,
        bar,
      }),
    ) ?? [];
  const standing = segments.flatMap((segment): Place[] => {
    const { column, value, from, before } = segment;
    if (from ?? before) return [{ label: `${column} ${value}`, slice: { column, from, before }, segment }];
    const same = [first, ...others]
      .flat()
      .find(({ slice }) => slice.column === column && 'value' in slice && slice.value === value);
    if (same) return [{ ...same, segment }];
    return [{ label: `${column} = ${value ?? 'NULL'}`, slice: { column, value }, segment }];
  });
  const rest = [...first, ...times, ...others.flat()];
  return [...standing, ...rest.filter(({ slice }) => !standing.some((place) => place.slice === slice))];
}

/** Several bars share a cell when there are more of them than cells, and then the tallest shows. */
function timeChart({ column, unit, bars }: NonNullable<Breakdown['overTime']>, { width, height }: Size): Line[] {
  const byGap = bars.some(({ gap }) => gap);
  const values = bars.map((bar) => (byGap ? Math.abs(bar.gap ?? 0) : rateOf(bar)));
  const cells = Math.min(width - 2, Math.max(NARROWEST_TIME_CHART, values.length * WIDEST_TIME_BAR));
  const start = (cell: number) => Math.floor((cell * values.length) / cells);
  const heights = Array.from({ length: cells }, (_, cell) =>
    Math.max(...values.slice(start(cell), Math.max(start(cell) + 1, start(cell + 1)))),
  );
  const peak = Math.max(...values);
  const title = byGap
    ? `size of the gap by ${unit}, up to ${signed(peak).slice(1)}`
    : `share of rows by ${unit}, up to ${formatShare(peak)}`;
  return [
    [strong(column), dim(`: ${title}`)],
    ...uprightBars(heights, height > 30 ? 5 : 2).map((text) => ['  ', toned('bad', text)]),
    spread([dim(`  ${bars[0]?.label}`)], [dim(bars.at(-1)?.label ?? '')], cells + 2),
  ];
}

/** Where the differences lie. Enter narrows the whole comparison to the slice under the cursor. */
class WhereScreen extends Screen {
  readonly crumb = 'where';
  readonly #drill: Drill;
  readonly #comparison: Comparison;
  readonly #subject: Subject;
  readonly #breakdown: Task<Breakdown & { readonly places: readonly Place[] }>;
  readonly #list: List<Place>;

  constructor(explorer: Explorer, drill: Drill, comparison: Comparison, subject: Subject) {
    super(explorer);
    this.#drill = drill;
    this.#comparison = comparison;
    this.#subject = subject;
    this.#breakdown = this.load(async (signal) => {
      const breakdown = await comparison.breakdown(subject, signal);
      return { ...breakdown, places: placesOf(breakdown) };
    });
    this.#list = new List(explorer, {
      items: () => this.#breakdown.value?.places ?? [],
      id: ({ slice, segment }) => JSON.stringify([slice, Boolean(segment)]),
      searchText: ({ label }) => label,
    });
  }

  actions(): Actions {
    const place = this.#list.selected;
    return {
      open: place && {
        label: 'narrow to it',
        run: () => this.#drill.narrow(this.#comparison.narrowing(place.slice), place.label, this.#subject),
      },
      ...this.#breakdown.actions(),
      ...this.#list.actions(),
    };
  }

  view(size: Size) {
    const breakdown = this.#breakdown.value;
    if (!breakdown)
      return taskLines(this.#breakdown, `Finding where the ${subjectText(this.#subject)} lie`, size.width);
    const { segments, overTime, sampled, places } = breakdown;
    const [best] = segments;
    const bars = places.flatMap((place) => place.bar ?? []);
    const highest = Math.max(...bars.map(rateOf));
    const { segment, bar: selected } = this.#list.selected ?? {};
    const counts =
      selected && `${formatEstimate(selected.differing, sampled)} of its ${formatCount(selected.rows)} rows`;
    return this.#list.view(size, {
      above: [
        [
          strong(`The ${subjectText(this.#subject)}: `),
          best ? toned('warn', best.text) : 'no slice stands out',
          dim(sampled ? ' (from a sample)' : ''),
        ],
        ...(overTime && overTime.bars.length > 1 && size.height > 14 ? timeChart(overTime, size) : [BLANK]),
      ],
      fields: [
        {
          title: 'SLICE',
          width: Math.min(size.width >> 1, widest(places.map(({ label }) => label))),
          cell: ({ label, segment }) => toned(segment && 'warn', label),
        },
        { title: 'RATE', width: 7, align: 'right', cell: (place) => place.bar && formatShare(rateOf(place.bar)) },
        {
          title: '',
          width: BAR_WIDTH,
          drop: 1,
          cell: (place) => toned('bad', place.bar ? bar(rateOf(place.bar) / highest, BAR_WIDTH) : 'stands out'),
        },
        {
          title: 'COUNT',
          width: 10,
          align: 'right',
          drop: 3,
          cell: ({ bar }) => bar && formatEstimate(bar.differing, sampled),
        },
        { title: 'OF ROWS', width: 10, align: 'right', drop: 4, cell: ({ bar }) => bar && formatCount(bar.rows) },
        bars.some(({ gap }) => gap !== undefined) && {
          title: 'GAP',
          width: widest(bars.map(({ gap = 0 }) => signed(gap))),
          align: 'right',
          drop: 2,
          cell: ({ bar }) => (bar?.gap === undefined ? undefined : signed(bar.gap)),
        },
      ],
      empty: [[dim('  The table has no date column, and none with few enough values to slice by.')]],
      below: exactly(1, wrap(segment ? segmentExtent(segment) : (counts ?? ''), size.width, { tone: 'dim' })),
    });
  }
}

export function whereAction(explorer: Explorer, drill: Drill, subject: Subject): Action | undefined {
  const comparison = askable(drill.run);
  return comparison && (() => explorer.push(new WhereScreen(explorer, drill, comparison, subject)));
}

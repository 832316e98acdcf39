import type { Bar, Breakdown, DifferenceLine, ListedRow, RowList, WholeRow } from '../../model/drill.ts';
import type { BarFacts, BreakdownFacts, ListedRowFacts, Period, RowGap, RowListFacts } from '../../model/facts.ts';
import { showValue } from '../../model/format.ts';
import { sliceOf } from '../../model/segments.ts';
import { both } from '../../model/sides.ts';
import { shortened, spanText } from './figures.ts';
import { wordSegment } from './segments.ts';

/** How much of its first day names a period: `2026-01` for a month. */
const LABEL_LENGTHS: Record<Period, number> = { day: 10, month: 7, year: 4 };

function labelled(bars: readonly BarFacts[], unit: Period = 'day'): Bar[] {
  return bars.map((bar) => {
    const { slice } = bar;
    const label =
      'value' in slice ? showValue(slice.value) : (('from' in slice && slice.from) || '').slice(0, LABEL_LENGTHS[unit]);
    return { label, ...bar };
  });
}

export function wordBreakdown({ totals, segments, overTime, byCategory, sampled }: BreakdownFacts): Breakdown {
  return {
    totals,
    segments: segments.map((segment) => ({
      ...wordSegment(segment),
      slices: segment.conditions.map(sliceOf),
      counts: segment.counts,
    })),
    overTime: overTime && { ...overTime, bars: labelled(overTime.bars, overTime.unit) },
    byCategory: byCategory.map(({ column, bars }) => ({ column, bars: labelled(bars) })),
    sampled,
  };
}

const gapText = (gap: RowGap) =>
  'amount' in gap ? gap.amount : `${gap.micros < 0 ? '-' : '+'}${spanText(gap.micros)}`;

export function wordLine(line: DifferenceLine<RowGap>): DifferenceLine {
  return line.kind === 'value' ? { ...line, gap: line.gap && gapText(line.gap) } : line;
}

function wordRow({ gap, ...row }: ListedRowFacts): ListedRow {
  if (row.old === undefined || row.new === undefined) return row;
  return { ...row, ...shortened({ old: row.old, new: row.new }), gap: gap && gapText(gap) };
}

export function wordRows(list: RowListFacts): RowList {
  return { ...list, rows: list.rows.map(wordRow) };
}

export function wordWholeRow(row: WholeRow): WholeRow {
  const cells = row.cells.map((cell) => ({
    ...cell,
    ...both((side) => cell[side].map((_, copy) => shortened(both((each) => cell[each][copy] ?? null))[side])),
  }));
  return { ...row, cells };
}

import { Decimal } from 'decimal.js';
import { formatCount, formatGap } from '../../model/format.ts';
import type { ColumnResult, Statistics, TableResult } from '../../model/result.ts';
import { type Both, SIDES } from '../../model/sides.ts';
import { plainText } from '../../reports/document.ts';
import { columnRemarks } from '../../reports/outline/column.ts';
import { differingRows } from '../../reports/outline/findings.ts';
import { waiverLine } from '../../reports/outline/table.ts';
import { type StatisticRow, statisticsTable } from '../components/statistics-table.tsx';
import type { Size } from '../terminal.ts';
import { type Block, figureBlock } from '../text/block.ts';
import { BLANK, dim, joined, type Line, strong, toned, wrap } from '../text/line.ts';
import { distributionLines } from './charts.ts';
import { causeLines, noteLines, segmentLines } from './findings.ts';
import { verdictMark } from './marks.ts';
import { keyText, pairLines, valueText } from './values.ts';

const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;
const WIDEST_CHART = 100;
const TALL_SCREEN = 36;

function gapBetween(values: Both<string | null>, numeric: boolean): string {
  if (values.old === values.new) return '=';
  const [before = '', after = ''] = SIDES.map((side) => values[side]?.replace(/^≈|,/g, ''));
  if (!numeric || !NUMBER.test(before) || !NUMBER.test(after)) return 'differs';
  const difference = new Decimal(after).minus(before);
  if (difference.isZero()) return '=';
  const approximate = SIDES.some((side) => values[side]?.startsWith('≈'));
  const base = Decimal.abs(new Decimal(before).isZero() ? after : before);
  return `${approximate ? '≈' : ''}${formatGap(difference.div(base).toNumber())}`;
}

export function statisticRows({ old: before, new: after, sum_gap, trimmed_gap }: ColumnResult): StatisticRow[] {
  if (!before || !after) return [];
  const row = (statistic: string, pick: (side: Statistics) => string | null | undefined, gap?: string | number) => {
    if (pick(before) === undefined && pick(after) === undefined) return [];
    const values = { old: pick(before) ?? null, new: pick(after) ?? null };
    const known = typeof gap === 'number' ? (gap === 0 ? '=' : formatGap(gap)) : gap;
    const numeric = before.sum !== undefined || statistic === 'distinct';
    return [
      { statistic, old: valueText(values.old), new: valueText(values.new), gap: known ?? gapBetween(values, numeric) },
    ];
  };
  const counted = (statistic: string, figure: 'nulls' | 'non_finite') => {
    const gap = (after[figure] ?? 0) - (before[figure] ?? 0);
    const pick = (side: Statistics) => (side[figure] === undefined ? undefined : formatCount(side[figure]));
    return row(statistic, pick, gap === 0 ? '=' : `${gap > 0 ? '+' : '-'}${formatCount(Math.abs(gap))}`);
  };
  return [
    ...row('sum', (side) => side.sum, sum_gap),
    ...row('trimmed sum', (side) => side.trimmed_sum, trimmed_gap),
    ...row('median', (side) => side.median),
    ...row('min', (side) => side.min),
    ...row('max', (side) => side.max),
    ...row('distinct', (side) => side.distinct),
    ...counted('nulls', 'nulls'),
    ...counted('non-finite', 'non_finite'),
  ];
}

function section(title: Line, blocks: readonly Block[]): Block[] {
  return blocks.length > 0 ? [BLANK, ...(title.length > 0 ? [title] : []), ...blocks] : [];
}

function statistics(column: ColumnResult, width: number): Block[] {
  const rows = statisticRows(column);
  if (rows.length === 0) return [];
  const table = statisticsTable(rows, width);
  const stacked = rows.flatMap((row) => [
    [strong(row.statistic), ` ${row.gap}`],
    ...SIDES.map((side) => [toned(side, `${side} `), row[side]]),
  ]);
  const bounds = column.trim_bounds;
  const trim = bounds
    ? wrap(`The trimmed sum keeps values from ${bounds.low} to ${bounds.high}.`, width, { tone: 'dim' })
    : [];
  return [...(table ? [figureBlock(table)] : stacked), ...trim];
}

function distributions({ old: before, new: after }: ColumnResult, { width, height }: Size): Block[] {
  if (!before?.quantiles?.length || !after?.quantiles?.length) return [];
  const quantiles = { old: before.quantiles, new: after.quantiles };
  const sampled = [before, after].some(({ median }) => median?.startsWith('≈'));
  return section(
    [strong('Distribution'), dim(sampled ? ' from a sample' : '')],
    distributionLines(quantiles, Math.min(width, WIDEST_CHART), height >= TALL_SCREEN ? 3 : 2),
  );
}

function tails(column: ColumnResult): Line[] {
  return (['lowest', 'highest'] as const).flatMap((end) =>
    SIDES.flatMap((side) => {
      const values = column[side]?.[end] ?? [];
      const title = (side === 'old' ? end : '').padEnd(8);
      return values.length > 0 ? [[dim(title), toned(side, `${side} `), keyText(values)]] : [];
    }),
  );
}

function examples({ examples }: ColumnResult, keyColumns: readonly string[], width: number): Line[] {
  return examples.flatMap((example) => [
    joined(example.key.map((value, index) => [dim(`${keyColumns[index]} `), valueText(value)])),
    ...pairLines(example, width),
  ]);
}

/** Everything known about a column, with the answer first and the evidence after it. */
export function columnReport(column: ColumnResult, table: TableResult, size: Size): Block[] {
  const { width } = size;
  const { types, differing_rows } = column;
  const differing = differing_rows > 0 && [
    `${differingRows(column)} ${differing_rows === 1 ? 'row differs' : 'rows differ'}`,
  ];
  const type = types.old === types.new ? `${types.old}` : `${types.old ?? 'absent'} → ${types.new ?? 'absent'}`;
  const waivers = (table.waivers ?? []).filter((waiver) => waiver.column?.toLowerCase() === column.name.toLowerCase());
  return [
    joined([[verdictMark(column.verdict)], differing, [dim(type)]]),
    ...wrap(column.explanation, width),
    ...causeLines(column.causes, width),
    ...segmentLines(column.segments, width),
    ...noteLines(waivers.map(waiverLine).map(plainText), width),
    ...section(BLANK, statistics(column, width)),
    ...distributions(column, size),
    ...section([strong('Tails'), dim(' outermost first')], tails(column)),
    ...section([strong('Examples')], examples(column, table.key?.columns ?? [], width)),
    ...section(BLANK, noteLines(columnRemarks(column).map(plainText), width)),
  ];
}

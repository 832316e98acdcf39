import { sameName } from '../../model/names.ts';
import type { ColumnResult, TableResult } from '../../model/result.ts';
import { SIDES } from '../../model/sides.ts';
import { valueText } from '../../present/display/clip.ts';
import { columnRemarks, rowsDifferText, trimRemark } from '../../present/display/column-findings.ts';
import { distributionOf } from '../../present/display/distribution.ts';
import { sentenceText } from '../../present/display/sentence.ts';
import { type StatisticRow, statisticRows } from '../../present/display/statistics-rows.ts';
import { waiverRemark } from '../../present/display/table-remarks.ts';
import { statisticsTable } from '../components/statistics-table.tsx';
import type { Size } from '../terminal.ts';
import { type Block, figureBlock } from '../text/block.ts';
import { BLANK, dim, joined, type Line, strong, toned, wrap } from '../text/line.ts';
import { CHART_MARGIN, distributionLines } from './charts.ts';
import { causeLines, noteLines, segmentLines } from './margin-lines.ts';
import { verdictMark } from './marks.ts';
import { fittedPair, keyText, pairLines } from './values.ts';

const FEWEST_BINS = 8;
const WIDEST_CHART = 100;
const TALL_SCREEN = 36;

function section(title: Line, blocks: readonly Block[]): Block[] {
  return blocks.length > 0 ? [BLANK, ...(title.length > 0 ? [title] : []), ...blocks] : [];
}

function statistics(column: ColumnResult, width: number): Block[] {
  const rows = statisticRows(column);
  if (rows.length === 0) return [];
  const table = statisticsTable(rows, width);
  const stacked = ({ label, values, gap }: StatisticRow) => {
    const shown = fittedPair(values, width - 4);
    return [[strong(label), ` ${gap}`], ...SIDES.map((side) => [toned(side, `${side} `), shown[side]])];
  };
  const trim = trimRemark(column);
  return [
    ...(table ? [figureBlock(table)] : rows.flatMap(stacked)),
    ...(trim ? wrap(sentenceText(trim), width, { tone: 'dim' }) : []),
  ];
}

function distributions(column: ColumnResult, { width, height }: Size): Block[] {
  const bins = Math.min(width, WIDEST_CHART) - CHART_MARGIN;
  const drawn = bins >= FEWEST_BINS && distributionOf(column, bins);
  if (!drawn) return [];
  return section(
    [strong('Distribution'), dim(` ${drawn.basis}`)],
    distributionLines(drawn, height >= TALL_SCREEN ? 3 : 2),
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
  const { types } = column;
  const differing = column.differing_rows > 0 && [rowsDifferText(column)];
  const type = types.old === types.new ? `${types.old}` : `${types.old ?? 'absent'} → ${types.new ?? 'absent'}`;
  const waivers = (table.waivers ?? []).filter((waiver) => sameName(waiver.column, column.name));
  return [
    joined([[verdictMark(column.verdict)], differing, [dim(type)]]),
    ...wrap(column.explanation, width),
    ...causeLines(column.causes, width),
    ...segmentLines(column.segments, width),
    ...noteLines(waivers.map(waiverRemark), width),
    ...section(BLANK, statistics(column, width)),
    ...distributions(column, size),
    ...section([strong('Tails'), dim(' outermost first')], tails(column)),
    ...section([strong('Examples')], examples(column, table.key?.columns ?? [], width)),
    ...section(BLANK, noteLines(columnRemarks(column), width)),
  ];
}

import { showValue } from '../../model/format.ts';
import type { Cause, ColumnResult, Segment, TableResult } from '../../model/result.ts';
import type { Both } from '../../model/sides.ts';
import { pairText, valueText } from '../../present/display/clip.ts';
import { columnRemarks, trimRemark } from '../../present/display/column-findings.ts';
import { oddNames } from '../../present/display/odd-names.ts';
import { code, naming, prose, strong } from '../../present/display/sentence.ts';
import { statisticRows } from '../../present/display/statistics-rows.ts';
import {
  causeTitle,
  conditionsOf,
  looseSegments,
  segmentText,
  unexplainedText,
} from '../../present/display/why-and-where.ts';
import { type Block, type Cell, grid, type Line, list, paragraph } from '../document.ts';

export const LONGEST_VALUE = 60;
export const MOST_EXAMPLES = 5;

export function causeLine(cause: Cause, names: readonly string[]): Line {
  return [
    strong('Why'),
    ` (${causeTitle(cause)}): `,
    ...naming(cause.evidence, names),
    ' ',
    ...prose(cause.advice, names),
  ];
}

export function segmentLine(segment: Segment, names: readonly string[]): Line {
  return [strong('Where'), ': ', ...naming(segmentText(segment), names)];
}

export function segmentChart(segments: readonly Segment[], subject: string): Block[] {
  if (segments.length === 0) return [];
  const rows = segments.map((segment) => ({
    label: conditionsOf(segment)
      .map(({ column, value }) => `${column}: ${showValue(value)}`)
      .join(', '),
    values: [segment.share, segment.size],
  }));
  const series = [`share of ${subject}`, 'share of all rows'] as const;
  return [{ kind: 'chart', chart: { kind: 'bars', title: `Where ${subject} are`, series, rows } }];
}

function pairCells(values: Both<string | null>): Cell[] {
  const shown = pairText(values, LONGEST_VALUE);
  return [code(shown.old), code(shown.new)];
}

function statistics(column: ColumnResult): Block[] {
  const rows = statisticRows(column).map(({ label, values, gap }) => [label, ...pairCells(values), gap]);
  return grid(['Statistic', 'Old', 'New', 'Gap'], rows, ['Old', 'New', 'Gap']);
}

export function exampleRows(column: ColumnResult, table: TableResult): Block[] {
  const keyColumns = table.key?.columns ?? [];
  const keyCell = (value: string | null | undefined) =>
    value === undefined ? '' : code(valueText(value, LONGEST_VALUE));
  const rows = column.examples
    .slice(0, MOST_EXAMPLES)
    .map((example) => [...keyColumns.map((_, index) => keyCell(example.key[index])), ...pairCells(example)]);
  return grid([...keyColumns.map((name) => naming(name, oddNames(table))), 'Old example', 'New example'], rows);
}

export function columnDetail(column: ColumnResult, table: TableResult): Block[] {
  const names = oddNames(table);
  const trim = column.verdict === 'tails' ? trimRemark(column) : undefined;
  const unexplained = unexplainedText(column);
  const where = (segments: readonly Segment[] = []) => segments.map((segment) => segmentLine(segment, names));
  return [
    paragraph(...prose(column.explanation, names)),
    ...list([
      ...column.causes.flatMap((cause) => [causeLine(cause, names), ...where(cause.segments)]),
      ...(unexplained ? [[strong('Unexplained'), `: ${unexplained}`]] : []),
      ...where(looseSegments(column)),
      ...(trim ? [trim] : []),
      ...columnRemarks(column),
    ]),
    ...statistics(column),
    ...exampleRows(column, table),
    { kind: 'chart', chart: { kind: 'distributions', column } },
    ...segmentChart(column.segments, 'the differing rows'),
  ];
}

import { memo } from 'react';
import type { ColumnResult, TableResult } from '../../../model/result.ts';
import { columnRemarks } from '../../../present/display/column-findings.ts';
import { statisticRows } from '../../../present/display/statistics-rows.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { wrapped } from '../../text/width.ts';
import { linesOfRemarks, Remarks, Section } from '../remarks.tsx';
import { Paragraph } from '../text.tsx';
import { ColumnHeading, columnAnswers, ExampleLines } from './column-parts.tsx';
import { Distribution, hasDistribution, LOWEST_CHART } from './distribution.tsx';
import { noteRemarks } from './remarks.ts';
import { Statistics } from './statistics.tsx';

const SECTION_HEAD = 2;
const FEWEST_EXAMPLES = 2;
const MOST_EXAMPLES = 5;
const TALLEST_CHART = 20;
const TALL_PANE = 36;

type Props = {
  readonly column: ColumnResult;
  readonly keyColumns: readonly string[] | undefined;
  readonly waivers: TableResult['waivers'];
};

/** A column in one pane that does not scroll: the answer, and then as much evidence as fits. */
export const ColumnPreview = memo(function ColumnPreview({ column, keyColumns = [], waivers }: Props) {
  const { width, height } = useRoom();
  const lines = height >= TALL_PANE ? 3 : 2;
  const answers = [
    ...columnAnswers(column, waivers, { causes: lines, segments: lines }),
    ...noteRemarks(columnRemarks(column)),
  ].map((remark) => ({ ...remark, lines }));
  const afterText = height - 1 - wrapped(column.explanation, width, lines).length - linesOfRemarks(answers, width);

  const chart = hasDistribution(column) ? LOWEST_CHART : 0;
  const forExamples = (count: number) =>
    column.examples.length > 0 ? SECTION_HEAD + Math.min(count, column.examples.length) : 0;
  // Where room is short, the statistics that differ stay.
  const all = statisticRows(column);
  const mostStatistics = Math.max(2, afterText - SECTION_HEAD - chart - forExamples(FEWEST_EXAMPLES));
  const kept = all.toSorted((a, b) => Number(b.differs) - Number(a.differs)).slice(0, mostStatistics);
  const statistics = all.filter((row) => kept.includes(row));
  const left = afterText - (statistics.length > 0 ? SECTION_HEAD + statistics.length : 0);
  const examples = Math.max(1, Math.min(chart ? MOST_EXAMPLES : left, left - chart - SECTION_HEAD));
  return (
    <>
      <ColumnHeading column={column} />
      <Paragraph lines={lines}>{column.explanation}</Paragraph>
      <Remarks remarks={answers} />
      {statistics.length > 0 && (
        <Section>
          <Statistics rows={statistics} />
        </Section>
      )}
      {left >= chart && <Distribution column={column} lines={Math.min(TALLEST_CHART, left - forExamples(examples))} />}
      <ExampleLines examples={column.examples.slice(0, examples)} keyColumns={keyColumns} />
    </>
  );
});

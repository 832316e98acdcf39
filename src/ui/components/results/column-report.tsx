import { Fragment, memo } from 'react';
import type { ColumnResult, TableResult } from '../../../model/result.ts';
import { columnRemarks, trimRemark } from '../../../present/display/column-findings.ts';
import { sentenceText } from '../../../present/display/sentence.ts';
import { statisticRows } from '../../../present/display/statistics-rows.ts';
import { useRoom, useWide } from '../../hooks/use-room.ts';
import { Columns } from '../layout/columns.tsx';
import { AtTop, Remarks, Section } from '../remarks.tsx';
import { Line, Paragraph } from '../text.tsx';
import { ColumnHeading, columnAnswers, ExampleLines, Tails } from './column-parts.tsx';
import { Distribution, hasDistribution } from './distribution.tsx';
import { noteRemarks } from './remarks.ts';
import { Statistics } from './statistics.tsx';
import { NamedValues, Pair } from './values.tsx';

type Props = {
  readonly column: ColumnResult;
  readonly keyColumns: readonly string[] | undefined;
  readonly waivers: TableResult['waivers'];
};

function Answer({ column, waivers }: Props) {
  const statistics = statisticRows(column);
  const trim = trimRemark(column);
  return (
    <>
      <ColumnHeading column={column} />
      <Paragraph>{column.explanation}</Paragraph>
      <Remarks remarks={columnAnswers(column, waivers)} />
      {statistics.length > 0 && (
        <Section>
          <Statistics rows={statistics} />
          {trim && <Paragraph tone="dim">{sentenceText(trim)}</Paragraph>}
        </Section>
      )}
    </>
  );
}

function Examples({ column: { examples }, keyColumns = [] }: Props) {
  if (examples.length === 0) return null;
  return (
    <Section title="Examples">
      {examples.map((example, index) => (
        <Fragment key={index}>
          <Line>
            <NamedValues names={keyColumns} values={example.key} />
          </Line>
          <Pair values={example} />
        </Fragment>
      ))}
    </Section>
  );
}

function Notes({ column }: Props) {
  const notes = noteRemarks(columnRemarks(column));
  return (
    notes.length > 0 && (
      <Section>
        <Remarks remarks={notes} />
      </Section>
    )
  );
}

/** Everything known about a column, with the answer first and the evidence after it or beside it. */
export const ColumnReport = memo(function ColumnReport(props: Props) {
  const { column, keyColumns = [] } = props;
  const { height } = useRoom();
  const drawn = hasDistribution(column);
  if (!useWide() || !(drawn || column.examples.length > 0)) {
    return (
      <>
        <Answer {...props} />
        <Distribution column={column} lines={Math.round(height * 0.75)} />
        <Tails column={column} />
        <Examples {...props} />
        <Notes {...props} />
      </>
    );
  }
  return (
    <Columns
      left={
        <>
          <Answer {...props} />
          <Tails column={column} />
          {drawn && <ExampleLines examples={column.examples} keyColumns={keyColumns} />}
          <Notes {...props} />
        </>
      }
      right={<AtTop>{drawn ? <Distribution column={column} lines={height + 1} /> : <Examples {...props} />}</AtTop>}
    />
  );
});

import { memo } from 'react';
import type { TrendPoint } from '../../../model/gate.ts';
import type { ColumnResult, TableResult } from '../../../model/result.ts';
import { atFault, faultyColumns } from '../../../model/verdicts.ts';
import { keySource } from '../../../present/display/key-findings.ts';
import { findings } from '../../../present/display/table-findings.ts';
import { trendText } from '../../../present/display/trends.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { wrapped } from '../../text/width.ts';
import { StatusMark, VERDICT_WIDTH, VerdictMark } from '../marks.tsx';
import { ErrorMessage, Labelled, Section } from '../remarks.tsx';
import { Line, Paragraph } from '../text.tsx';
import { ExampleLines } from './column-parts.tsx';
import { Distribution, LOWEST_CHART } from './distribution.tsx';
import { KeyLine, RowCounts } from './key-counts.tsx';
import { ExampleKeys, Findings, findingsIn, fittingFindings } from './table-findings.tsx';
import { VerdictMap } from './verdict-map.tsx';

const MOST_ERROR_LINES = 10;
const TALLEST_CHART = 20;
const MOST_EXAMPLES = 5;
/** A section's blank line, its title and one line of it. */
const FEWEST_LINES = 3;

export function TrendRemark({ trend }: { readonly trend: readonly TrendPoint[] }) {
  return (
    trend.length > 1 && (
      <Labelled label="Trend">
        <Line>{trendText(trend)}</Line>
      </Labelled>
    )
  );
}

/** The worst column's figures, or else some of the keys that do not match. */
function Evidence({ result, lines }: { readonly result: TableResult; readonly lines: number }) {
  const { key } = result;
  const [column] = faultyColumns(result);
  const keyColumns = key?.columns ?? [];
  if (column) {
    const examples = column.examples.slice(0, MOST_EXAMPLES);
    const forChart = Math.min(TALLEST_CHART, lines - examples.length - 2);
    return (
      <>
        {forChart >= LOWEST_CHART && <Distribution column={column} title={column.name} lines={forChart} />}
        <ExampleLines examples={examples} keyColumns={keyColumns} />
      </>
    );
  }
  return <ExampleKeys result={result} />;
}

function Verdicts({ columns, lines }: { readonly columns: readonly ColumnResult[]; readonly lines: number }) {
  return (
    <Section title="Columns">
      {columns.slice(0, lines).map(({ name, verdict }) => (
        <Labelled key={name} label={<VerdictMark verdict={verdict} />} margin={VERDICT_WIDTH + 1}>
          <Line>{name}</Line>
        </Labelled>
      ))}
    </Section>
  );
}

type Props = { readonly result: TableResult; readonly trend?: readonly TrendPoint[] };

/** A table's findings, worst first, in one pane, and as much evidence as fits under them. */
export const TablePreview = memo(function TablePreview({ result, trend = [] }: Props) {
  const { width, height } = useRoom();
  const { status, rows, key, columns, error } = result;
  const margin = status.length + 4;
  const headline = findings(result);
  const top =
    wrapped(headline, width - margin).length +
    (error ? wrapped(error, width - 2, MOST_ERROR_LINES).length : 0) +
    [rows, key, columns.length > 0, trend.length > 1].filter(Boolean).length;
  const fitting = fittingFindings(findingsIn(result), width, height - top);
  const left = height - top - fitting.lines;
  return (
    <>
      <Labelled label={<StatusMark status={status} />} margin={margin}>
        <Paragraph>{headline}</Paragraph>
      </Labelled>
      {error && <ErrorMessage lines={MOST_ERROR_LINES}>{error}</ErrorMessage>}
      {rows && (
        <Labelled label="Rows">
          <RowCounts rows={rows} />
        </Labelled>
      )}
      {key && (
        <Labelled label="Key">
          <KeyLine columns={key.columns} origin={keySource(key)} guessed={key.source === 'guessed'} />
        </Labelled>
      )}
      {columns.length > 0 && (
        <Labelled label="Cols">
          <VerdictMap verdicts={columns.map(({ verdict }) => verdict)} lines={1} />
        </Labelled>
      )}
      <TrendRemark trend={trend} />
      <Findings {...fitting} />
      {left >= FEWEST_LINES && <Evidence result={result} lines={left} />}
      {left >= FEWEST_LINES && columns.length > 0 && !columns.some(atFault) && (
        <Verdicts columns={columns} lines={left} />
      )}
    </>
  );
});

import { memo } from 'react';
import type { TrendPoint } from '../../../model/gate.ts';
import type { TableResult } from '../../../model/result.ts';
import { faultyColumns } from '../../../model/verdicts.ts';
import { keySource } from '../../../present/display/key-findings.ts';
import { findings } from '../../../present/display/table-findings.ts';
import { trendText } from '../../../present/display/trends.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { wrapped } from '../../text/width.ts';
import { StatusMark } from '../marks.tsx';
import { ErrorMessage, Labelled } from '../remarks.tsx';
import { Line } from '../text.tsx';
import { Distribution, hasDistribution, LOWEST_CHART } from './distribution.tsx';
import { KeyCounts, KeyLine, RowCounts } from './key-counts.tsx';
import { Findings, findingsIn, fittingFindings } from './table-findings.tsx';
import { VerdictMap } from './verdict-map.tsx';

const MOST_ERROR_LINES = 10;
const TALLEST_CHART = 16;

export function TrendRemark({ trend }: { readonly trend: readonly TrendPoint[] }) {
  return (
    trend.length > 1 && (
      <Labelled label="Trend">
        <Line>{trendText(trend)}</Line>
      </Labelled>
    )
  );
}

type Props = { readonly result: TableResult; readonly trend: readonly TrendPoint[] };

/** A table's findings, worst first, in one pane. Where room is left, the worst column is drawn. */
export const TablePreview = memo(function TablePreview({ result, trend }: Props) {
  const { width, height } = useRoom();
  const { rows, key, columns, error } = result;
  const errorLines = error ? wrapped(error, width - 2, MOST_ERROR_LINES).length : 0;
  const counts =
    1 + errorLines + (rows ? 1 : 0) + (key ? 2 : 0) + Number(columns.length > 0) + Number(trend.length > 1);
  const fitting = fittingFindings(findingsIn(result), width, height - counts);
  const left = height - counts - fitting.lines;
  const drawn = left >= LOWEST_CHART ? faultyColumns(result).find(hasDistribution) : undefined;
  return (
    <>
      <Line>
        <StatusMark status={result.status} />
        {'  '}
        {findings(result)}
      </Line>
      {error && <ErrorMessage lines={MOST_ERROR_LINES}>{error}</ErrorMessage>}
      {rows && (
        <Labelled label="Rows">
          <RowCounts rows={rows} />
        </Labelled>
      )}
      {key && (
        <Labelled label="Key">
          <KeyLine columns={key.columns} origin={keySource(key)} guessed={key.source === 'guessed'} />
          <KeyCounts counts={key} />
        </Labelled>
      )}
      {columns.length > 0 && (
        <Labelled label="Cols">
          <VerdictMap verdicts={columns.map(({ verdict }) => verdict)} lines={1} />
        </Labelled>
      )}
      <TrendRemark trend={trend} />
      <Findings {...fitting} />
      {drawn && <Distribution column={drawn} title={drawn.name} lines={Math.min(TALLEST_CHART, left)} />}
    </>
  );
});

import { type PropsWithChildren, useMemo } from 'react';
import type { ColumnResult, TableResult } from '../../../model/result.ts';
import { atFault } from '../../../model/verdicts.ts';
import { differingRows, gapText } from '../../../present/display/column-findings.ts';
import { causesInBrief, columnLead } from '../../../present/display/headline.ts';
import type { Fields } from '../../components/fields.ts';
import { Area } from '../../components/layout/area.tsx';
import { Pane, usePaneRoom } from '../../components/layout/pane.tsx';
import { WithDetail } from '../../components/layout/split.tsx';
import { List } from '../../components/list.tsx';
import { VERDICT_WIDTH, VerdictMark } from '../../components/marks.tsx';
import { AtTop } from '../../components/remarks.tsx';
import { NoVerdict } from '../../components/results/column-parts.tsx';
import { ColumnPreview } from '../../components/results/column-preview.tsx';
import { ExampleKeys, Findings, findingsIn, fittingFindings } from '../../components/results/table-findings.tsx';
import { TableSummary } from '../../components/results/table-summary.tsx';
import { Dim, Paragraph, Span } from '../../components/text.tsx';
import type { ColumnEntry, ColumnOrder } from '../../hooks/use-column-order.ts';
import type { ListState } from '../../hooks/use-list.ts';
import { useRoom, useWide } from '../../hooks/use-room.ts';
import { keyOf } from '../../keys.ts';
import type { TableRun } from '../../store/table-run.ts';
import { widest } from '../../text/width.ts';

const WIDEST_NAME = 44;
/** Below this a gap needs an exponent. It is spelled out only for a column that differs, and in its statistics. */
const NEGLIGIBLE_GAP = 1e-6;
/** A list's frame and heading. */
const AROUND_ROWS = 3;
const LOWEST_FINDINGS = 6;

function Gap({ gap, column }: { readonly gap: number | undefined; readonly column: ColumnResult | undefined }) {
  if (gap && column && atFault(column)) return <Span>{gapText(gap)}</Span>;
  return <Dim>{gap && Math.abs(gap) < NEGLIGIBLE_GAP ? '≈0%' : gapText(gap)}</Dim>;
}

function fieldsFor(nameWidth: number, running: boolean): Fields<ColumnEntry> {
  return [
    { title: 'COLUMN', width: nameWidth, cell: ({ name }) => name },
    {
      title: 'VERDICT',
      width: VERDICT_WIDTH,
      cell: ({ judged }) =>
        judged ? <VerdictMark verdict={judged.verdict} /> : <Dim>{running ? '· pending' : '· not reached'}</Dim>,
    },
    {
      title: 'TRIMMED',
      width: 8,
      align: 'right',
      drop: 2,
      cell: (entry) => <Gap gap={entry.trimmed_gap} column={entry.judged} />,
    },
    {
      title: 'FULL SUM',
      width: 8,
      align: 'right',
      drop: 3,
      cell: (entry) => <Gap gap={entry.sum_gap} column={entry.judged} />,
    },
    {
      title: 'ROWS DIFFER',
      width: 11,
      align: 'right',
      drop: 1,
      cell: ({ judged }) =>
        judged && <Span tone={judged.differing_rows > 0 ? 'bad' : 'dim'}>{differingRows(judged)}</Span>,
    },
    { title: 'LEAD', width: 16, grow: true, drop: 4, cell: ({ judged }) => judged && columnLead(judged) },
  ];
}

function Brief({ column }: { readonly column: ColumnResult }) {
  const [cause, second] = column.causes;
  const why = second ? causesInBrief(column) : cause && `${cause.evidence} ${cause.advice}`;
  return (
    <Paragraph lines={2} tone={cause ? undefined : 'dim'}>
      {why ?? `${column.name}: ${column.explanation}`}
    </Paragraph>
  );
}

/** Gives the lines that a short list leaves to what was found in the table as a whole. */
function WithFindings({ result, rows, children }: PropsWithChildren<{ result: TableResult; rows: number }>) {
  const { height } = useRoom();
  const { width } = usePaneRoom();
  const left = height - rows - AROUND_ROWS;
  const roomy = useWide() && left >= LOWEST_FINDINGS;
  const found = useMemo(
    () => (roomy ? fittingFindings(findingsIn(result, true), width, left - 1) : undefined),
    [roomy, result, width, left],
  );
  const lines = found?.shown.length ? left : 0;
  return (
    <>
      <Area height={height - lines}>{children}</Area>
      <Area height={lines}>
        <Pane title="Findings">
          <AtTop>
            {found && <Findings {...found} />}
            {found && found.lines + AROUND_ROWS < left && <ExampleKeys result={result} />}
          </AtTop>
        </Pane>
      </Area>
    </>
  );
}

type Props = {
  readonly run: TableRun;
  readonly order: ColumnOrder;
  readonly list: ListState<ColumnEntry>;
  readonly keyOrigin: string;
};

export function ComparisonView({ run, order: { all, divergingOnly }, list, keyOrigin }: Props) {
  const { result } = run;
  const running = run.progress !== undefined;
  const nameWidth = useMemo(() => Math.min(WIDEST_NAME, widest(all.map(({ name }) => name))), [all]);
  const fields = useMemo(() => fieldsFor(nameWidth, running), [nameWidth, running]);
  const verdicts = useMemo(() => all.map(({ judged }) => judged?.verdict), [all]);
  const entry = list.selected;
  const column = entry?.judged;
  const none = running
    ? 'No column differs so far.'
    : `No column differs. Press ${keyOf('diverging')} to see them all.`;
  return (
    <WithDetail
      share={0.52}
      title={entry?.name}
      detail={
        column ? (
          <ColumnPreview column={column} keyColumns={result.key?.columns} waivers={result.waivers} />
        ) : (
          entry && <NoVerdict run={run} />
        )
      }
      brief={column && <Brief column={column} />}
      briefLines={2}
    >
      <TableSummary run={run} verdicts={verdicts} keyOrigin={keyOrigin}>
        <WithFindings result={result} rows={Math.max(1, all.length)}>
          <List title="Columns" list={list} fields={fields} empty={divergingOnly && !result.error ? none : undefined} />
        </WithFindings>
      </TableSummary>
    </WithDetail>
  );
}

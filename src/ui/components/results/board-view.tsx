import { type ReactNode, useMemo } from 'react';
import { tableHeadline } from '../../../present/display/headline.ts';
import { sentenceText } from '../../../present/display/sentence.ts';
import { upstreamRemark } from '../../../present/display/table-remarks.ts';
import { movement, trendText } from '../../../present/display/trends.ts';
import { type ListState, useList } from '../../hooks/use-list.ts';
import { useLive } from '../../hooks/use-live.ts';
import { useRoom } from '../../hooks/use-room.ts';
import type { BoardEntry } from '../../store/board.ts';
import { widest } from '../../text/width.ts';
import type { Fields } from '../fields.ts';
import { Above, WithDetail } from '../layout/split.tsx';
import { List } from '../list.tsx';
import { ProgressBar, STATUS_WIDTH, StatusMark } from '../marks.tsx';
import { Labelled } from '../remarks.tsx';
import { Dim, Joined, Line, Paragraph, Span } from '../text.tsx';
import { Activity, Elapsed } from './activity.tsx';
import { RowCounts } from './key-counts.tsx';
import {
  foundField,
  paneTitle,
  Recurring,
  ROWS_FIELD,
  RowCount,
  TABLES_SHARE,
  Tally,
  tierField,
  trendField,
  useRecurring,
  worstTablesFirst,
} from './table-lines.tsx';
import { TablePreview } from './table-preview.tsx';

type EntryProps = { readonly entry: BoardEntry };

export function useBoardList(entries: readonly BoardEntry[]): ListState<BoardEntry> {
  const sorted = useMemo(
    () => worstTablesFirst(entries, ({ verdict, damage }) => ({ status: verdict?.status, damage })),
    [entries],
  );
  return useList(sorted, { id: nameOf, searchText: nameOf });
}

const nameOf = ({ name }: BoardEntry) => name;

function State({ entry: { run, verdict, pending } }: EntryProps) {
  const { comparison } = useLive(run);
  if (verdict) return <StatusMark status={verdict.status} />;
  if (!pending) return <Dim>· not run</Dim>;
  return comparison ? <Span tone="accent">● running</Span> : <Dim>· queued</Dim>;
}

function Rows({ entry: { run, verdict } }: EntryProps) {
  return <RowCount rows={useLive(run).result.rows ?? verdict?.rows} />;
}

function Found({ entry: { run, verdict }, known }: EntryProps & { readonly known: ReadonlySet<string> }) {
  const { progress, comparison } = useLive(run);
  if (progress && comparison) {
    return (
      <Span>
        <ProgressBar fraction={progress.fraction} width={6} /> <Activity progress={progress} />
      </Span>
    );
  }
  if (!verdict) return null;
  const moved = movement(verdict);
  const headline = <Span tone={verdict.status === 'PASS' ? 'dim' : undefined}>{tableHeadline(verdict, known)}</Span>;
  const change = moved && <Span tone={moved.tone}>{moved.text}</Span>;
  // A table that still differs says first what is wrong.
  return verdict.status === 'PASS' ? (
    <Joined>
      {change}
      {headline}
    </Joined>
  ) : (
    <Joined>
      {headline}
      {change}
    </Joined>
  );
}

function Time({ entry: { run: store, verdict, pending } }: EntryProps) {
  const run = useLive(store);
  return (run.comparison || (verdict && !pending)) && <Elapsed run={run} />;
}

function Preview({ entry: { run: store, verdict, trend } }: EntryProps) {
  const { progress, result } = useLive(store);
  if (verdict) return <TablePreview result={verdict} trend={trend} />;
  if (!progress)
    return (
      <Paragraph tone="dim">It was stopped before it had a verdict, or its settings have changed since.</Paragraph>
    );
  return (
    <>
      <Line>
        <ProgressBar fraction={progress.fraction} width={12} /> <Activity progress={progress} />
      </Line>
      {result.rows && (
        <Labelled label="Rows">
          <RowCounts rows={result.rows} />
        </Labelled>
      )}
    </>
  );
}

function Brief({ entry: { verdict, trend } }: EntryProps) {
  if (!verdict) return null;
  const parts = [
    verdict.error ?? tableHeadline(verdict),
    sentenceText(upstreamRemark(verdict) ?? []),
    trend.length > 1 && `trend ${trendText(trend)}`,
  ];
  return <Paragraph lines={2}>{parts.filter(Boolean).join(' · ')}</Paragraph>;
}

type Props = {
  readonly title: string;
  readonly entries: readonly BoardEntry[];
  readonly list: ListState<BoardEntry>;
  /** A line under the tally. */
  readonly status?: ReactNode;
};

/** The tables of a run, live or saved. */
export function BoardView({ title, entries, list, status }: Props) {
  const { width } = useRoom();
  const differing = useMemo(
    () => entries.flatMap(({ verdict }) => (verdict && verdict.status !== 'PASS' ? verdict : [])),
    [entries],
  );
  const { columns: recurring, known } = useRecurring(differing);
  const nameWidth = Math.min(
    Math.floor(width / 3),
    useMemo(() => widest(entries.map(nameOf)), [entries]),
  );
  const anyWrong = differing.length > 0;
  const tiered = entries.some(({ tier }) => tier !== undefined);
  const trending = entries.some(({ trend }) => trend.length > 1);
  const fields = useMemo(
    (): Fields<BoardEntry> => [
      { title: 'TABLE', width: nameWidth, cell: nameOf },
      tiered && tierField(),
      { title: 'VERDICT', width: STATUS_WIDTH, cell: (entry) => <State entry={entry} /> },
      { ...ROWS_FIELD, cell: (entry) => <Rows entry={entry} /> },
      trending && trendField(({ trend }) => trend),
      { ...foundField(anyWrong), cell: (entry) => <Found entry={entry} known={known} /> },
      { title: 'TIME', width: 10, align: 'right', drop: 2, cell: (entry) => <Time entry={entry} /> },
    ],
    [nameWidth, tiered, trending, anyWrong, known],
  );

  const done = entries.filter(({ pending }) => !pending).length;
  const overview = (
    <>
      <Line>
        {done < entries.length && (
          <>
            <ProgressBar fraction={done / entries.length} width={Math.min(20, width >> 2)} />{' '}
          </>
        )}
        <Tally statuses={entries.map(({ verdict }) => verdict?.status)} />
      </Line>
      {status}
      <Recurring columns={recurring} />
    </>
  );
  const entry = list.selected;
  return (
    <WithDetail
      share={TABLES_SHARE}
      title={entry && paneTitle(entry)}
      detail={entry && <Preview entry={entry} />}
      brief={entry && <Brief entry={entry} />}
      briefLines={2}
    >
      <Above title={title} content={overview} lines={1 + (status ? 1 : 0) + recurring.length}>
        <List title="Tables" list={list} fields={fields} empty="There are no tables." />
      </Above>
    </WithDetail>
  );
}

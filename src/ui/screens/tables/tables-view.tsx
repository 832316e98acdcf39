import { useEffect, useMemo } from 'react';
import { plural } from '../../../model/format.ts';
import { SIDES } from '../../../model/sides.ts';
import { tableHeadline } from '../../../present/display/headline.ts';
import { ago } from '../../../present/display/time.ts';
import type { Fields } from '../../components/fields.ts';
import { Area } from '../../components/layout/area.tsx';
import { Above, WithDetail } from '../../components/layout/split.tsx';
import { List } from '../../components/list.tsx';
import { STATUS_WIDTH, StatusMark } from '../../components/marks.tsx';
import { Labelled, Remarks, Section } from '../../components/remarks.tsx';
import { RowCounts } from '../../components/results/key-counts.tsx';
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
} from '../../components/results/table-lines.tsx';
import { TablePreview, TrendRemark } from '../../components/results/table-preview.tsx';
import { Dim, Joined, Line, Paragraph, Span } from '../../components/text.tsx';
import { useExplorer } from '../../hooks/use-explorer.ts';
import type { ListState } from '../../hooks/use-list.ts';
import { useLive } from '../../hooks/use-live.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { keyOf } from '../../keys.ts';
import type { LastResult, LastResults } from '../../store/last-results.ts';
import type { ProjectSession } from '../../store/project-session.ts';
import { widest } from '../../text/width.ts';
import type { TableEntry } from './listing.ts';

const WIDEST_NAME = 48;

type EntryProps = {
  readonly session: ProjectSession;
  readonly entry: TableEntry;
  readonly last: LastResult | undefined;
};

function headlineOf({ result, findings, otherSettings }: LastResult, known?: ReadonlySet<string>): string {
  return `${otherSettings ? 'other settings: ' : ''}${result ? tableHeadline(result, known) : findings}`;
}

const whenOf = ({ at, otherSettings }: LastResult) =>
  `Compared ${ago(at)}${otherSettings ? ', under other settings' : ''}`;

function Verdict({ entry: { present }, last }: Omit<EntryProps, 'session'>) {
  const sides = SIDES.filter((side) => present[side]);
  if (sides.length < 2) return <Span tone="warn">{sides[0] ? `${sides[0]} only` : 'not found'}</Span>;
  return last ? <StatusMark status={last.status} /> : <Dim>-</Dim>;
}

function KeyState({ session, entry: { name, present } }: Omit<EntryProps, 'last'>) {
  if (session.isUnsaved(name)) return <Span tone="warn">unsaved</Span>;
  const source = session.table(name).spec.key?.source;
  return source ? <Span>{source}</Span> : <Dim>{present.old && present.new ? 'guessed' : '-'}</Dim>;
}

/** How the table will be compared. */
function Settings({ session, entry: { name, present } }: Omit<EntryProps, 'last'>) {
  const { spec, tier, blocking, waivers } = session.table(name);
  const absent = SIDES.filter((side) => !present[side]);
  const remarks = [
    { label: 'Key', text: spec.key ? spec.key.columns.join(', ') : 'will be guessed' },
    { label: 'Tier', text: `${tier ?? 'none'}, ${blocking ? 'blocks' : 'does not block'} a deployment` },
    spec.dateColumn !== undefined && { label: 'Date', text: spec.dateColumn },
    waivers.length > 0 && { label: 'Note', text: plural(waivers.length, 'waiver') },
    absent.length > 0 && {
      label: 'Note',
      text: `It is not on the ${absent.join(' or the ')} side.`,
      tone: 'warn' as const,
    },
  ];
  return <Remarks remarks={remarks.filter((remark) => remark !== false)} />;
}

function Preview({ session, entry, last }: EntryProps) {
  const { height } = useRoom();
  const trend = session.results.trend(entry.name);
  if (last?.result) {
    return (
      <>
        <Area height={height - 1}>
          <TablePreview result={last.result} trend={trend} />
        </Area>
        <Line tone="dim">{whenOf(last)}</Line>
      </>
    );
  }
  return (
    <>
      {last ? (
        <>
          <Labelled label={<StatusMark status={last.status} />} margin={last.status.length + 4}>
            <Paragraph>{last.findings}</Paragraph>
          </Labelled>
          {last.rows && (
            <Labelled label="Rows">
              <RowCounts rows={last.rows} />
            </Labelled>
          )}
        </>
      ) : (
        <Line tone="dim">Not compared yet</Line>
      )}
      <TrendRemark trend={trend} />
      <Settings session={session} entry={entry} />
      <Section>
        {last && <Line tone="dim">{whenOf(last)}</Line>}
        <Line>
          <Span tone="accent">{keyOf('open')}</Span> <Dim>compares it now</Dim>
        </Line>
        <Line>
          <Span tone="accent">{keyOf('runAll')}</Span> <Dim>compares all tables, worst first</Dim>
        </Line>
      </Section>
    </>
  );
}

function Brief({ session, entry, last }: EntryProps) {
  const { key } = session.table(entry.name).spec;
  const parts = [
    last && `${ago(last.at)}: ${headlineOf(last)}`,
    entry.tier !== undefined && `tier ${entry.tier}`,
    key && `key ${key.columns.join(', ')} (${session.isUnsaved(entry.name) ? 'unsaved' : key.source})`,
  ];
  return <Paragraph lines={2}>{parts.filter(Boolean).join(' · ')}</Paragraph>;
}

type Props = {
  readonly session: ProjectSession;
  readonly entries: readonly TableEntry[];
  readonly list: ListState<TableEntry>;
};

/** Reads what saved runs found: in every table that did not pass, and in the one under the cursor. */
function useSavedDetails(results: LastResults, entries: readonly TableEntry[], selected: string | undefined): void {
  const { work } = useExplorer();
  const { history } = useLive(results.store);
  useEffect(() => {
    if (history.runs.length === 0) return;
    const names = entries.map(({ name }) => name).filter((name) => results.of(name)?.status !== 'PASS');
    return work.start((signal) => results.readDetails(names, signal));
  }, [work, results, entries, history]);
  useEffect(() => {
    if (selected !== undefined) return work.start((signal) => results.readDetails([selected], signal));
  }, [work, results, selected]);
}

export function TablesView({ session, entries, list }: Props) {
  const { results } = session;
  useSavedDetails(results, entries, list.selected?.name);
  const state = useLive(results.store);
  // `state` changes whenever `results.of` may answer differently.
  const lasts = useMemo(() => new Map(entries.map(({ name }) => [name, results.of(name)])), [entries, results, state]);
  const { statuses, differing } = useMemo(() => {
    const found = [...lasts.values()].filter((last) => last !== undefined);
    return {
      statuses: found.map(({ status }) => status),
      differing: found.flatMap(({ status, result }) => (status !== 'PASS' && result) || []),
    };
  }, [lasts]);
  const { columns: recurring, known } = useRecurring(differing);

  const fields = useMemo((): Fields<TableEntry> => {
    const last = ({ name }: TableEntry) => lasts.get(name);
    const found = (entry: TableEntry) => {
      const result = last(entry);
      return result && <Span tone={result.status === 'PASS' ? 'dim' : undefined}>{headlineOf(result, known)}</Span>;
    };
    return [
      {
        title: 'TABLE',
        width: Math.min(WIDEST_NAME, widest(entries.map(({ name }) => name))),
        cell: ({ name }) => name,
      },
      entries.some(({ tier }) => tier !== undefined) && tierField(),
      { title: 'KEY', width: 7, drop: 2, cell: (entry) => <KeyState session={session} entry={entry} /> },
      { title: 'VERDICT', width: STATUS_WIDTH, cell: (entry) => <Verdict entry={entry} last={last(entry)} /> },
      entries.some((entry) => last(entry)?.rows) && {
        ...ROWS_FIELD,
        cell: (entry) => <RowCount rows={last(entry)?.rows} />,
      },
      state.history.runs.length > 1 && trendField(({ name }) => results.trend(name)),
      {
        ...foundField(statuses.some((status) => status !== 'PASS')),
        cell: found,
      },
    ];
  }, [session, results, entries, lasts, statuses, known, state]);

  const overview = (
    <>
      <Line>
        <Joined>
          <Dim>{plural(entries.length, 'table')}</Dim>
          {statuses.length > 0 && <Tally statuses={statuses} />}
        </Joined>
      </Line>
      <Recurring columns={recurring} />
    </>
  );
  const entry = list.selected;
  const selected = entry && { session, entry, last: lasts.get(entry.name) };
  return (
    <WithDetail
      share={TABLES_SHARE}
      title={entry && paneTitle(entry)}
      detail={selected && <Preview {...selected} />}
      brief={selected && <Brief {...selected} />}
      briefLines={2}
    >
      <Above title="Project" content={overview} lines={1 + recurring.length}>
        <List title="Tables" list={list} fields={fields} empty="Neither side has any table." />
      </Above>
    </WithDetail>
  );
}

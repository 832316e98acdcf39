import { useMemo } from 'react';
import type { QueryRecord } from '../../model/events.ts';
import { formatBytes, formatCount } from '../../model/format.ts';
import { formatSeconds } from '../../present/display/time.ts';
import type { Fields } from '../components/fields.ts';
import { Page } from '../components/layout/page.tsx';
import { WithDetail } from '../components/layout/split.tsx';
import { List } from '../components/list.tsx';
import { Screen } from '../components/screen.tsx';
import { Blank, Joined, Line, Span, Statement } from '../components/text.tsx';
import { useExplorer } from '../hooks/use-explorer.ts';
import { useList } from '../hooks/use-list.ts';
import { useLive } from '../hooks/use-live.ts';
import { useChild } from '../hooks/use-navigation.ts';
import { useRoom } from '../hooks/use-room.ts';
import { useScroll } from '../hooks/use-scroll.ts';
import type { ProjectSession } from '../store/project-session.ts';
import { widest } from '../text/width.ts';
import type { Tone } from '../theme.ts';

const STATE_TONES: Record<QueryRecord['state'], Tone> = {
  running: 'accent',
  done: 'dim',
  failed: 'bad',
  cancelled: 'warn',
};
const WIDEST_NAME = 36;

const shown = (figure: number | undefined, format: (figure: number) => string) =>
  figure === undefined ? '' : format(figure);
const idOf = ({ number }: QueryRecord) => String(number);
const searchText = ({ table, side, purpose, state }: QueryRecord) => `${table} ${side} ${purpose} ${state}`;

function fieldsFor(queries: readonly QueryRecord[]): Fields<QueryRecord> {
  return [
    { title: 'SIDE', width: 4, cell: ({ side }) => <Span tone={side}>{side}</Span> },
    {
      title: 'TABLE',
      width: Math.min(WIDEST_NAME, widest(queries.map(({ table }) => table))),
      drop: 1,
      cell: ({ table }) => table,
    },
    { title: 'PURPOSE', width: 18, grow: true, cell: ({ purpose }) => purpose },
    { title: 'STATE', width: 9, cell: ({ state }) => <Span tone={STATE_TONES[state]}>{state}</Span> },
    { title: 'TIME', width: 8, align: 'right', cell: ({ seconds }) => shown(seconds, formatSeconds) },
    { title: 'ROWS', width: 7, align: 'right', drop: 2, cell: ({ rows }) => shown(rows, formatCount) },
    queries.some(({ bytesScanned }) => bytesScanned) && {
      title: 'SCANNED',
      width: 7,
      align: 'right',
      drop: 3,
      cell: ({ bytesScanned }) => shown(bytesScanned, formatBytes),
    },
    queries.some(({ id }) => id) && { title: 'ID', width: 36, drop: 4, cell: ({ id }) => id },
  ];
}

type Props = { readonly query: QueryRecord };

function About({ query: { side, table, id } }: Props) {
  return (
    <>
      <Line>
        <Joined>
          <Span tone={side}>{side}</Span>
          {table}
          {id !== undefined && `id ${id}`}
        </Joined>
      </Line>
      <Blank />
    </>
  );
}

/** As much of the statement as there is room for. */
function StatementStart({ query }: Props) {
  const { width, height } = useRoom();
  return <Statement sql={query.sql.slice(0, width * height).replace(/\s+/g, ' ')} />;
}

function StatementScreen({ query }: Props) {
  const explorer = useExplorer();
  const scroll = useScroll();
  return (
    <Screen
      crumb={query.purpose}
      actions={{ copy: () => explorer.copy('the statement', query.sql), ...scroll.actions }}
    >
      <Page title={query.purpose} scroll={scroll}>
        <About query={query} />
        <Statement sql={query.sql} />
      </Page>
    </Screen>
  );
}

export function LogScreen({ session }: { readonly session: ProjectSession }) {
  const explorer = useExplorer();
  const child = useChild();
  const { queries } = useLive(session.log);
  const list = useList(queries, { id: idOf, searchText, initial: queries[0] && idOf(queries[0]) });
  const fields = useMemo(() => fieldsFor(queries), [queries]);
  const query = list.selected;
  const start = query && <StatementStart query={query} />;
  return (
    <Screen
      crumb="SQL"
      child={child}
      actions={{
        open: query && (() => child.open(<StatementScreen query={query} />)),
        copy: query && (() => explorer.copy('the statement', query.sql)),
        ...list.actions,
      }}
    >
      <WithDetail
        share={0.58}
        title={query?.purpose}
        detail={
          query && (
            <>
              <About query={query} />
              {start}
            </>
          )
        }
        brief={start}
        briefLines={3}
      >
        <List title="Statements" list={list} fields={fields} empty="No statement has been sent yet." />
      </WithDetail>
    </Screen>
  );
}

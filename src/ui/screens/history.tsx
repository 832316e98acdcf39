import { useCallback } from 'react';
import { openReport } from '../../history/open.ts';
import type { SavedRun } from '../../history/runs.ts';
import { driftDamage } from '../../model/damage.ts';
import { formatCount, plural } from '../../model/format.ts';
import { pointFindings } from '../../present/display/table-findings.ts';
import { ago, momentText } from '../../present/display/time.ts';
import type { Fields } from '../components/fields.ts';
import { Below, WithDetail } from '../components/layout/split.tsx';
import { List } from '../components/list.tsx';
import { STATUS_WIDTH, StatusMark } from '../components/marks.tsx';
import { Labelled } from '../components/remarks.tsx';
import { Tally, worstTablesFirst } from '../components/results/table-lines.tsx';
import { Screen } from '../components/screen.tsx';
import { Dim, Line, Spread } from '../components/text.tsx';
import { useExplorer } from '../hooks/use-explorer.ts';
import { useList } from '../hooks/use-list.ts';
import { useLive } from '../hooks/use-live.ts';
import { useChild } from '../hooks/use-navigation.ts';
import { useRoom } from '../hooks/use-room.ts';
import { useTask } from '../hooks/use-task.ts';
import type { ProjectSession } from '../store/project-session.ts';
import { ReportScreen } from './report.tsx';

const FIELDS: Fields<SavedRun> = [
  { title: 'STARTED', width: 20, cell: ({ started_at }) => momentText(started_at) },
  { title: 'AGE', width: 14, drop: 3, cell: ({ started_at }) => <Dim>{ago(started_at)}</Dim> },
  { title: 'TABLES', width: 6, align: 'right', drop: 2, cell: ({ tables }) => formatCount(tables.length) },
  {
    title: 'VERDICTS',
    width: 30,
    grow: true,
    drop: 1,
    cell: ({ tables, outcomes }) => <Tally statuses={tables.map((name) => outcomes.get(name)?.status)} />,
  },
];

/** The run's tables, worst first, as far as its journal describes them. */
function RunPreview({ run }: { readonly run: SavedRun }) {
  const { height } = useRoom();
  const tables = worstTablesFirst([...run.outcomes], ([, { status, drift }]) => ({
    status,
    damage: drift && driftDamage(drift),
  }));
  return tables.slice(0, height).map(([name, point]) => (
    <Labelled key={name} label={<StatusMark status={point.status} />} margin={STATUS_WIDTH + 1}>
      <Spread right={<Dim>{pointFindings(point)}</Dim>}>{name}</Spread>
    </Labelled>
  ));
}

/** The saved runs of this environment, newest first. */
export function HistoryScreen({ session: { results } }: { readonly session: ProjectSession }) {
  const explorer = useExplorer();
  const child = useChild();
  useTask(useCallback(() => results.readHistory(), [results]));
  const { runs, unreadable } = useLive(results.store).history;
  const list = useList(runs, { id: ({ id }) => id });
  const run = list.selected;

  const open = async ({ path }: SavedRun) => {
    const report = await openReport(path);
    const tables = report.tables.map((result) => results.fitToShow(result));
    child.open(<ReportScreen report={{ ...report, tables }} runs={runs} />);
  };
  const warning = <Line tone="warn">{`${plural(unreadable.length, 'run')} could not be read: ${unreadable[0]}`}</Line>;
  return (
    <Screen
      crumb="saved runs"
      child={child}
      actions={{
        open: run && (() => explorer.work.start(() => open(run))),
        copy: run && { label: 'copy path', run: () => explorer.copy('the path', run.path) },
        ...list.actions,
      }}
    >
      <Below content={warning} lines={unreadable.length > 0 ? 1 : 0}>
        <WithDetail share={0.58} title={run && momentText(run.started_at)} detail={run && <RunPreview run={run} />}>
          <List
            title="Saved runs"
            list={list}
            fields={FIELDS}
            empty="No run has been saved. The board and driftscope run save theirs."
          />
        </WithDetail>
      </Below>
    </Screen>
  );
}

import { useMemo } from 'react';
import { type SavedRun, trendsIn } from '../../history/runs.ts';
import type { Report } from '../../model/result.ts';
import { ago, momentText } from '../../present/display/time.ts';
import { BoardView, useBoardList } from '../components/results/board-view.tsx';
import { Screen } from '../components/screen.tsx';
import { Line } from '../components/text.tsx';
import { useChild } from '../hooks/use-navigation.ts';
import { type BoardEntry, withVerdict } from '../store/board.ts';
import type { SavedPlace } from '../store/copied-report.ts';
import { runStore } from '../store/table-run.ts';
import { ComparisonScreen } from './comparison/comparison.tsx';

type Props = { readonly report: Report; readonly runs: readonly SavedRun[] };

function entriesOf({ tables, started_at }: Report, runs: readonly SavedRun[]): BoardEntry[] {
  const earlier = trendsIn(runs.filter((run) => run.started_at < started_at));
  return tables.map((result) => {
    const { name, tier } = result;
    const trend = earlier.get(name.toLowerCase()) ?? [];
    return withVerdict({ name, tier, run: runStore({ result }), pending: false, trend }, result, started_at);
  });
}

/** A saved run or a JSON report. It asks nothing of either side. `runs` gives each table's trend up to it. */
export function ReportScreen({ report, runs }: Props) {
  const child = useChild();
  const entries = useMemo(() => entriesOf(report, runs), [report, runs]);
  const place = useMemo(
    (): SavedPlace => ({ title: report.environment, sides: report.sides, saved: report }),
    [report],
  );
  const list = useBoardList(entries);
  const run = list.selected?.run;
  return (
    <Screen
      crumb={`run of ${momentText(report.started_at)}`}
      place={place}
      child={child}
      actions={{ open: run && (() => child.open(<ComparisonScreen open={() => ({ run })} />)), ...list.actions }}
    >
      <BoardView
        title="Saved run"
        entries={entries}
        list={list}
        status={<Line tone="dim">Saved {ago(report.started_at)}. Nothing here is live.</Line>}
      />
    </Screen>
  );
}

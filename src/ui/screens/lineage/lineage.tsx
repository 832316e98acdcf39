import { useMemo } from 'react';
import type { TraceStep } from '../../../model/trace.ts';
import { Page } from '../../components/layout/page.tsx';
import { TraceConclusion } from '../../components/results/trace-conclusion.tsx';
import { Screen } from '../../components/screen.tsx';
import { TaskStatus } from '../../components/task-status.tsx';
import { useConfig } from '../../hooks/use-config.ts';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useLive } from '../../hooks/use-live.ts';
import { type Child, useChild } from '../../hooks/use-navigation.ts';
import { useScroll } from '../../hooks/use-scroll.ts';
import type { Action } from '../../keys.ts';
import type { ProjectSession } from '../../store/project-session.ts';
import { ComparisonScreen } from '../comparison/comparison.tsx';
import { copyPlaceAction } from './copy-place.ts';
import { LineageView } from './lineage-view.tsx';
import { StepScreen } from './step.tsx';
import { tryAction } from './try.tsx';
import { useGraph } from './use-graph.ts';
import { type Traced, useTrace } from './use-trace.ts';

/** A table's ancestors as a graph, which colours in as they are compared, and the model that the trace blames. */
function LineageScreen(traced: Traced) {
  const { session, table, column } = traced;
  const explorer = useExplorer();
  const child = useChild();
  const { task, store } = useTrace(traced, !child.screen);
  const { trace, shape } = useLive(store);
  const graph = useGraph(shape, (trace?.roots[0] ?? trace?.target)?.id);
  const step = trace?.steps.find(({ id }) => id === graph.list.selected?.id);
  const root = trace?.roots.find(({ id }) => id === step?.id);
  const lead = root ?? trace?.roots[0];
  const scroll = useScroll(lead?.id);
  const found = step?.result;
  const result = useMemo(() => found && session.judged(found), [session, found]);
  const config = useConfig(session, step?.table ?? table, (changed) => changed || task.restart());

  const open = ({ id, table }: TraceStep) => {
    const comparison = <TableScreen session={session} table={table} />;
    child.open(
      root?.inside ? <StepScreen session={session} store={store} id={id} comparison={comparison} /> : comparison,
    );
  };
  const conclusion = (
    <Page title="Where it starts" scroll={scroll} active={false}>
      {trace && !task.error && (task.value || lead) ? (
        <TraceConclusion trace={trace} first={lead} />
      ) : (
        <TaskStatus task={task} doing="Comparing upstream" />
      )}
    </Page>
  );
  return (
    <Screen
      crumb={column === undefined ? `lineage of ${table}` : `lineage of column ${column}`}
      child={child}
      actions={{
        open: step && step.state !== 'unchecked' && { label: root?.inside ? 'step' : 'compare', run: () => open(step) },
        try: step && tryAction(child, session, step),
        copy: copyPlaceAction(explorer, lead),
        rerun: { label: task.error === undefined ? 'rerun' : 'retry', run: config.rerun },
        ...graph.actions,
        ...scroll.pagingActions,
        edit: config.edit,
      }}
    >
      {trace ? (
        <LineageView trace={trace} graph={graph} step={step} result={result}>
          {conclusion}
        </LineageView>
      ) : (
        conclusion
      )}
    </Screen>
  );
}

/** Only for a table that dbt's manifest knows. */
export function lineageAction(
  child: Child,
  session: ProjectSession,
  table: string,
  column?: string,
): Action | undefined {
  const known = session.project.dbt?.nodeFor(session.table(table).spec);
  const run = () => child.open(<LineageScreen session={session} table={table} column={column} />);
  return known && (column === undefined ? run : { label: 'trace column', run });
}

/** A table's comparison, from which its columns can be traced. */
export function TableScreen({ session, table }: Omit<Traced, 'column'>) {
  const open = () => session.attempt(session.table(table).spec);
  return <ComparisonScreen session={session} open={open} lineageAction={lineageAction} />;
}

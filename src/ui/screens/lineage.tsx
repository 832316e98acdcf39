import { useCallback, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import { createStore } from 'zustand/vanilla';
import type { StepState, Trace, TraceStep } from '../../model/trace.ts';
import { sentenceText } from '../../present/display/sentence.ts';
import { placeText, stepFindings } from '../../present/display/trace-findings.ts';
import { traceTable } from '../../project/trace/trace.ts';
import type { Fields } from '../components/fields.ts';
import { Page } from '../components/layout/page.tsx';
import { Pane } from '../components/layout/pane.tsx';
import { ListAndPage } from '../components/layout/split.tsx';
import { List } from '../components/list.tsx';
import { TablePreview } from '../components/results/table-preview.tsx';
import { TraceConclusion } from '../components/results/trace-conclusion.tsx';
import { Screen } from '../components/screen.tsx';
import { TaskStatus } from '../components/task-status.tsx';
import { Dim, Span } from '../components/text.tsx';
import { useConfig } from '../hooks/use-config.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { useList } from '../hooks/use-list.ts';
import { useLive } from '../hooks/use-live.ts';
import { type Child, useChild } from '../hooks/use-navigation.ts';
import { useScroll } from '../hooks/use-scroll.ts';
import { useTask } from '../hooks/use-task.ts';
import type { Action } from '../keys.ts';
import type { ProjectSession } from '../store/project-session.ts';
import { widest } from '../text/width.ts';
import type { Tone } from '../theme.ts';
import { ComparisonScreen } from './comparison/comparison.tsx';

type Branch = { readonly twigs: string; readonly step: TraceStep };

const DEEPEST_INDENT = 24;
const WIDEST_NAME = 40;

const STATES: Record<StepState, { readonly tone: Tone; readonly text: string }> = {
  not_compared: { tone: 'dim', text: '· not compared' },
  comparing: { tone: 'accent', text: '● comparing' },
  agrees: { tone: 'good', text: '✓ agrees' },
  diverges: { tone: 'bad', text: '✗ diverges' },
  unchecked: { tone: 'warn', text: '○ unchecked' },
  error: { tone: 'warn', text: '! error' },
};

/** The target with what it is built from under it. A table that feeds several others is listed once. */
function treeOf({ target, steps }: Trace): Branch[] {
  const unlisted = new Map(steps.map((step) => [step.id, step]));
  const branches: Branch[] = [];
  const waiting = [{ step: target, twigs: '', trunk: '' }];
  for (let branch = waiting.pop(); branch; branch = waiting.pop()) {
    const { step, twigs, trunk } = branch;
    branches.push({ step, twigs: twigs.slice(-DEEPEST_INDENT) });
    const parents = step.parents.flatMap((id) => unlisted.get(id) ?? []).reverse();
    for (const [index, parent] of parents.entries()) {
      unlisted.delete(parent.id);
      waiting.push({
        step: parent,
        twigs: trunk + (index === 0 ? '└ ' : '├ '),
        trunk: trunk + (index === 0 ? '  ' : '│ '),
      });
    }
  }
  return branches;
}

function fieldsFor(tree: readonly Branch[], trace: Trace | undefined): Fields<Branch> {
  const blamed = new Set(trace?.roots.map(({ id }) => id));
  return [
    {
      title: 'TABLE, BUILT FROM',
      width: Math.min(WIDEST_NAME, widest(tree.map(({ twigs, step }) => twigs + step.table))),
      cell: ({ twigs, step }) => (
        <>
          <Dim>{twigs}</Dim>
          <Span tone={STATES[step.state].tone}>{step.table}</Span>
        </>
      ),
    },
    {
      title: 'STATE',
      width: 14,
      cell: ({ step: { id, state } }) => (
        <Span tone={STATES[state].tone}>{blamed.has(id) ? '✗ starts here' : STATES[state].text}</Span>
      ),
    },
    {
      title: 'FOUND',
      width: 16,
      grow: true,
      drop: 1,
      cell: ({ step }) => <Dim>{sentenceText(stepFindings(step))}</Dim>,
    },
  ];
}

type Props = { readonly session: ProjectSession; readonly table: string };

/** Traces again when the config has changed, as soon as the screen is `showing`. */
function useTrace({ session, table }: Props, showing: boolean) {
  const current = useStore(session.store, (state) => state.project);
  const [project, setProject] = useState(current);
  if (showing && project !== current) setProject(current);
  const [store] = useState(() => createStore(() => ({ tree: [] as readonly Branch[] })));
  const task = useTask(
    useCallback(
      async (signal: AbortSignal) => {
        const trace = await traceTable(session.withPins, table, {
          signal,
          onChange: (now) => signal.aborted || store.setState({ tree: treeOf(now) }),
          onEvent: (event) => session.observe(event),
        });
        const results = project === session.project ? trace.steps.flatMap(({ result }) => result ?? []) : [];
        for (const result of results) session.learn(session.judged(result));
        return trace;
      },
      [session, project, table, store],
    ),
  );
  return { task, tree: useLive(store).tree };
}

/** A table's ancestors, which colour in as they are compared, and the model that the trace blames. */
function LineageScreen({ session, table }: Props) {
  const explorer = useExplorer();
  const child = useChild();
  const scroll = useScroll();
  const { task, tree } = useTrace({ session, table }, !child.screen);
  const trace = task.value;
  const list = useList(tree, { id: ({ step }) => step.id });
  const fields = useMemo(() => fieldsFor(tree, trace), [tree, trace]);
  const step = list.selected?.step;
  const config = useConfig(session, step?.table ?? table, (changed) => changed || task.restart());
  const [hazard] = trace?.roots.flatMap(({ hazards }) => hazards) ?? [];

  const compare = (name: string) =>
    child.open(<ComparisonScreen session={session} open={() => session.attempt(session.table(name).spec)} />);
  return (
    <Screen
      crumb={`lineage of ${table}`}
      child={child}
      actions={{
        open: step && step.state !== 'unchecked' && (() => compare(step.table)),
        rerun: { label: task.error === undefined ? 'rerun' : 'retry', run: config.rerun },
        copy: hazard && { label: 'copy file and line', run: () => explorer.copy('the place', placeText(hazard)) },
        edit: config.edit,
        ...list.actions,
        ...scroll.pagingActions,
      }}
    >
      <ListAndPage
        list={tree.length > 0 && <List title="Lineage" list={list} fields={fields} />}
        listLines={tree.length + 2}
        preview={
          <Pane title={step?.table}>{step?.result && <TablePreview result={session.judged(step.result)} />}</Pane>
        }
      >
        <Page title="Where it starts" scroll={scroll} active={false}>
          {trace ? <TraceConclusion trace={trace} /> : <TaskStatus task={task} doing="Comparing upstream" />}
        </Page>
      </ListAndPage>
    </Screen>
  );
}

/** Only for a table that dbt's manifest knows. */
export function lineageAction(child: Child, session: ProjectSession, table: string): Action | undefined {
  const known = session.project.dbt?.nodeFor(session.table(table).spec);
  return known && (() => child.open(<LineageScreen session={session} table={table} />));
}

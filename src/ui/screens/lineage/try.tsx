import { useCallback } from 'react';
import { useStore } from 'zustand';
import { specToTry } from '../../../project/try.ts';
import { Screen } from '../../components/screen.tsx';
import { TaskPane } from '../../components/task-status.tsx';
import type { Child } from '../../hooks/use-navigation.ts';
import { useTask } from '../../hooks/use-task.ts';
import type { Action } from '../../keys.ts';
import type { ProjectSession } from '../../store/project-session.ts';
import { ComparisonScreen } from '../comparison/comparison.tsx';

type Props = { readonly session: ProjectSession; readonly table: string };

/** Compares a model's SQL, as it is compiled now, with the old table. A rerun reads the manifest again. */
function TryScreen({ session, table }: Props) {
  const project = useStore(session.store, (state) => state.project);
  // Another config gives another spec.
  const task = useTask(useCallback(() => specToTry(session.withPins, table), [session, project, table]));
  const spec = task.value;
  const { title, sides } = session.place;
  const heading = {
    crumb: `try ${table}`,
    place: { title: [title, 'Compiled SQL, not the built table'].filter(Boolean).join(' · '), sides },
  };
  if (spec)
    return (
      <ComparisonScreen {...heading} session={session} open={() => session.newAttempt(spec)} onRerun={task.restart} />
    );
  return (
    <Screen {...heading} actions={task.actions}>
      <TaskPane task={task} doing="Reading the manifest" />
    </Screen>
  );
}

/** Only for a model that is stored, since nothing else has both SQL and an old table. */
export function tryAction(
  child: Child,
  session: ProjectSession,
  { id, table }: { id: string; table: string },
): Action | false {
  const node = session.project.dbt?.manifest.nodes.get(id);
  return node?.kind === 'model' && !node.ephemeral && (() => child.open(<TryScreen session={session} table={table} />));
}

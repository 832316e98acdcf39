import type { Task } from '../hooks/use-task.ts';
import { keyOf } from '../keys.ts';
import { Pane } from './layout/pane.tsx';
import { ErrorMessage } from './remarks.tsx';
import { Blank, Line } from './text.tsx';

type Props = { readonly task: Task<unknown>; readonly doing: string };

/** Stands in for a task's answer until there is one. */
export function TaskStatus({ task, doing }: Props) {
  if (task.error === undefined) return task.running && <Line tone="dim">{doing}...</Line>;
  return (
    <>
      <ErrorMessage>{task.error}</ErrorMessage>
      <Blank />
      <Line>Press {keyOf('rerun')} to try again.</Line>
    </>
  );
}

/** The same, for a screen that has nothing else to show. */
export function TaskPane(props: Props) {
  return (
    <Pane active>
      <TaskStatus {...props} />
    </Pane>
  );
}

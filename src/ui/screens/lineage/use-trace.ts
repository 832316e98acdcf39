import { useCallback, useState } from 'react';
import { useStore } from 'zustand';
import { createStore, type StoreApi } from 'zustand/vanilla';
import type { Trace, TraceStep } from '../../../model/trace.ts';
import { traceTable } from '../../../project/trace/trace.ts';
import { useTask } from '../../hooks/use-task.ts';
import type { ProjectSession } from '../../store/project-session.ts';

export type TraceStore = StoreApi<{
  /** As far as it has got. */
  readonly trace?: Trace;
  /** The steps as they were at the start: the same array throughout, so that they are laid out once. */
  readonly shape: readonly TraceStep[];
}>;

export type Traced = {
  readonly session: ProjectSession;
  readonly table: string;
  /** The one column to follow. */
  readonly column?: string;
};

/** Traces again when the config has changed, as soon as the screen is `showing`. */
export function useTrace({ session, table, column }: Traced, showing: boolean) {
  const current = useStore(session.store, (state) => state.project);
  const [project, setProject] = useState(current);
  if (showing && project !== current) setProject(current);
  const [store] = useState<TraceStore>(() => createStore(() => ({ shape: [] })));
  const task = useTask(
    useCallback(
      async (signal: AbortSignal) => {
        let shape: readonly TraceStep[] | undefined;
        const show = (trace: Trace) => {
          shape ??= trace.steps;
          if (!signal.aborted) store.setState({ trace, shape });
        };
        const onEvent = session.observe.bind(session);
        const trace = await traceTable(session.withPins, table, { signal, column, onChange: show, onEvent });
        show(trace);
        const results = project === session.project ? trace.steps.flatMap(({ result }) => result ?? []) : [];
        for (const result of results) session.learn(session.judged(result));
        return trace;
      },
      [session, project, table, column, store],
    ),
  );
  return { task, store };
}

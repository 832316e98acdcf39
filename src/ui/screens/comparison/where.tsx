import { useCallback, useMemo, useState } from 'react';
import type { Comparison } from '../../../comparison/comparison.ts';
import type { Subject } from '../../../model/drill.ts';
import { type SliceLine, slicesOf } from '../../../present/display/slices.ts';
import { Screen } from '../../components/screen.tsx';
import { TaskPane } from '../../components/task-status.tsx';
import { useDrill } from '../../hooks/use-drill.ts';
import { useList } from '../../hooks/use-list.ts';
import { type Child, useChild } from '../../hooks/use-navigation.ts';
import { useTask } from '../../hooks/use-task.ts';
import type { Action } from '../../keys.ts';
import { askable, type TableRun } from '../../store/table-run.ts';
import { subjectText } from './subject.ts';
import { type WhereLine, WhereView } from './where-view.tsx';

const idOf = (line: WhereLine) => ('slices' in line ? JSON.stringify([line.slices, Boolean(line.segment)]) : 'fold');
const searchText = (line: WhereLine) => ('slices' in line ? line.label : '');

/** Where the differences lie. Enter narrows the whole comparison to the slice under the cursor. */
function WhereScreen({ comparison, subject }: { readonly comparison: Comparison; readonly subject: Subject }) {
  const child = useChild();
  const { sliceScreen } = useDrill();
  const task = useTask(useCallback((signal) => comparison.breakdown(subject, signal), [comparison, subject]));
  const breakdown = task.value;
  const [unfolded, setUnfolded] = useState(false);
  const { all, short, folded } = useMemo(() => {
    const { leading = [], folded = [] } = breakdown ? slicesOf(breakdown) : {};
    const first = leading.map((line): WhereLine => ({ ...line, leading: true }));
    const fold = (open: boolean): WhereLine[] => (folded.length > 0 ? [{ folded: folded.length, open }] : []);
    return { all: [...first, ...fold(true), ...folded], short: [...first, ...fold(false)], folded };
  }, [breakdown]);
  const list = useList(unfolded ? all : short, { id: idOf, searchText, searched: all });
  const line = list.selected;

  const toggle = () => setUnfolded(!unfolded);
  const narrow = ({ slices, label }: SliceLine) =>
    child.open(sliceScreen(slices.map(comparison.narrowing), label, subject));
  return (
    <Screen
      crumb="where"
      child={child}
      actions={{
        open:
          line &&
          ('slices' in line
            ? { label: 'narrow to it', run: () => narrow(line) }
            : { label: unfolded ? 'fold' : 'unfold', run: toggle }),
        diverging: folded.length > 0 && { label: unfolded ? 'what stands out' : 'all slices', run: toggle },
        ...task.actions,
        ...list.actions,
      }}
    >
      {breakdown ? (
        <WhereView subject={subject} breakdown={breakdown} lines={all} list={list} />
      ) : (
        <TaskPane task={task} doing={`Finding where the ${subjectText(subject)} lie`} />
      )}
    </Screen>
  );
}

export function whereAction(child: Child, run: TableRun, subject: Subject): Action | undefined {
  const comparison = askable(run);
  return comparison && (() => child.open(<WhereScreen comparison={comparison} subject={subject} />));
}

import { useCallback, useMemo } from 'react';
import type { Comparison } from '../../../comparison/comparison.ts';
import type { WholeRow } from '../../../model/drill.ts';
import type { Side } from '../../../model/sides.ts';
import { Screen } from '../../components/screen.tsx';
import { TaskPane } from '../../components/task-status.tsx';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useList } from '../../hooks/use-list.ts';
import type { Child } from '../../hooks/use-navigation.ts';
import { useTask } from '../../hooks/use-task.ts';
import type { Action, Actions } from '../../keys.ts';
import type { Explorer } from '../../store/explorer.ts';
import { askable, type TableRun } from '../../store/table-run.ts';
import { type Cell, WholeRowView } from './whole-row-view.tsx';

const nameOf = ({ column }: Cell) => column;

export function copySqlActions(explorer: Explorer, comparison: Comparison, handles: () => readonly string[]): Actions {
  const copy = (side: Side) => () => explorer.copy(`SQL for the ${side} side`, comparison.rowsSql(handles())[side]);
  return { copyOldSql: copy('old'), copyNewSql: copy('new') };
}

type Props = { readonly load: (signal: AbortSignal) => Promise<WholeRow>; readonly actions?: Actions };

/** Every column of one key, old beside new, those that differ first. */
function WholeRowScreen({ load, actions }: Props) {
  const explorer = useExplorer();
  const task = useTask(load);
  const row = task.value;
  const cells = useMemo(() => row?.cells.toSorted((a, b) => Number(b.differs) - Number(a.differs)) ?? [], [row]);
  const list = useList(cells, { id: nameOf, searchText: nameOf });
  const cell = list.selected;
  return (
    <Screen
      crumb="row"
      actions={{
        ...task.actions,
        ...actions,
        ...list.actions,
        copy: cell && {
          label: 'copy values',
          run: () => explorer.copy('the values', [...cell.old, ...cell.new].map((value) => value ?? 'NULL').join('\n')),
        },
      }}
    >
      {row ? <WholeRowView row={row} list={list} /> : <TaskPane task={task} doing="Fetching the row" />}
    </Screen>
  );
}

type ListedProps = { readonly comparison: Comparison; readonly handle: string; readonly steps: Actions };

/** The row under a list's cursor. `steps` go on to its neighbours. */
export function ListedRowScreen({ comparison, handle, steps }: ListedProps) {
  const explorer = useExplorer();
  const load = useCallback((signal: AbortSignal) => comparison.wholeRow(handle, signal), [comparison, handle]);
  return <WholeRowScreen load={load} actions={{ ...steps, ...copySqlActions(explorer, comparison, () => [handle]) }} />;
}

/** Reads a value as the explorer shows it: the bare word NULL is null, and quotes keep anything as text. */
function typedValue(text: string): string | null {
  return text === 'NULL' ? null : text.replace(/^'(.*)'$/s, '$1');
}

export function lookUpAction(explorer: Explorer, child: Child, run: TableRun): Action | undefined {
  const comparison = askable(run);
  if (!comparison) return undefined;
  return () =>
    explorer.ask({
      questions: (run.result.key?.columns ?? []).map((column) => ({
        label: `Find ${column}`,
        secret: comparison.spec.mask,
      })),
      verb: 'look up',
      onDone: (answers) =>
        child.open(<WholeRowScreen load={(signal) => comparison.lookUp(answers.map(typedValue), signal)} />),
    });
}

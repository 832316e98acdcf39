import { useCallback, useState } from 'react';
import type { Comparison } from '../../../comparison/comparison.ts';
import type { SubjectRow } from '../../../export/columns.ts';
import type { ListedRow, Subject } from '../../../model/drill.ts';
import { Screen } from '../../components/screen.tsx';
import { TaskPane } from '../../components/task-status.tsx';
import { useDrill } from '../../hooks/use-drill.ts';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useExport } from '../../hooks/use-export.ts';
import { type ListState, matches, useList } from '../../hooks/use-list.ts';
import { type Child, useChild } from '../../hooks/use-navigation.ts';
import { useTask } from '../../hooks/use-task.ts';
import type { Action } from '../../keys.ts';
import { askable, type TableRun } from '../../store/table-run.ts';
import { keyText } from '../../text/values.ts';
import { RowsView } from './rows-view.tsx';
import { subjectText } from './subject.ts';
import { copySqlActions, ListedRowScreen, lookUpAction } from './whole-row.tsx';

const NO_ROWS: readonly ListedRow[] = [];

const searchText = (row: SubjectRow & Partial<Pick<ListedRow, 'context'>>) =>
  keyText([...row.key, ...(row.context ?? []), row.old ?? '', row.new ?? '']);

/** An export's rows come without their context, so a filter can match that only on the rows that are listed. */
function exportFilter({ filter, items }: ListState<ListedRow>): ((row: SubjectRow) => boolean) | undefined {
  if (!filter) return undefined;
  const shown = new Set(items.map(({ key }) => JSON.stringify(key)));
  return (row) => shown.has(JSON.stringify(row.key)) || matches(filter, searchText(row));
}

/** The differing rows of a column, or the rows behind one kind of key difference. */
function RowsScreen({ comparison, subject }: { readonly comparison: Comparison; readonly subject: Subject }) {
  const explorer = useExplorer();
  const child = useChild();
  const [whole, setWhole] = useState(false);
  const { run } = useDrill();
  const { result } = run;
  const task = useTask(useCallback((signal) => comparison.rows(subject, signal), [comparison, subject]));
  const listed = task.value;
  const list = useList<ListedRow>(listed?.rows ?? NO_ROWS, { id: ({ handle }) => handle, searchText });
  const row = list.selected;
  const exporting = useExport(listed && row && { comparison, result, subject, listed, keeps: exportFilter(list) });

  const wholeRow = whole &&
    row && {
      screen: <ListedRowScreen comparison={comparison} handle={row.handle} steps={list.steps} />,
      close: () => setWhole(false),
    };
  return (
    <Screen
      crumb="rows"
      child={wholeRow || child}
      actions={{
        ...task.actions,
        open: row && { label: 'whole row', run: () => setWhole(true) },
        ...(row && copySqlActions(explorer, comparison, () => list.items.map(({ handle }) => handle))),
        export: exporting.actions.export,
        ...list.actions,
        lookUp: lookUpAction(explorer, child, run),
        copy: row && {
          label: 'copy key',
          run: () => explorer.copy('the key', row.key.map((value) => value ?? 'NULL').join('\t')),
        },
        ...exporting.actions,
      }}
    >
      {listed ? (
        <RowsView result={result} subject={subject} listed={listed} list={list} written={exporting.written} />
      ) : (
        <TaskPane task={task} doing={`Fetching the ${subjectText(subject)}`} />
      )}
    </Screen>
  );
}

export function rowsAction(child: Child, run: TableRun, subject: Subject): Action | undefined {
  const comparison = askable(run);
  return (
    comparison && { label: 'rows', run: () => child.open(<RowsScreen comparison={comparison} subject={subject} />) }
  );
}

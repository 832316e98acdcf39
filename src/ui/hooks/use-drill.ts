import { createContext, type ReactNode, use } from 'react';
import type { Subject } from '../../model/drill.ts';
import type { Slice } from '../../model/spec.ts';
import type { Action } from '../keys.ts';
import type { TableRun } from '../store/table-run.ts';
import type { ColumnEntry } from './use-column-order.ts';
import type { ListState } from './use-list.ts';
import type { Child } from './use-navigation.ts';

/** What the screens under a comparison need from it. They follow it when the table is compared again. */
export type Drill = {
  readonly run: TableRun;
  readonly columns: ListState<ColumnEntry>;
  /** The screen that compares the rows that are in all of the slices. */
  readonly sliceScreen: (slices: readonly Slice[], label: string, subject: Subject) => ReactNode;
  /** Absent where a waiver makes no sense: on a slice, with no config, or before the end. */
  readonly waive?: (column?: string) => void;
  /** Opens the lineage of the selected column if it differs, and otherwise of the table. */
  readonly trace: (child: Child) => Action | undefined;
};

export const DrillContext = createContext<Drill | undefined>(undefined);

export function useDrill(): Drill {
  const drill = use(DrillContext);
  if (!drill) throw new Error('There is no comparison above this screen.');
  return drill;
}

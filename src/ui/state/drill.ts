import type { Comparison } from '../../comparison/comparison.ts';
import type { Subject } from '../../model/drill.ts';
import type { Slice } from '../../model/spec.ts';
import { KEY_FINDINGS } from '../../present/display/key-findings.ts';
import type { TableRun } from './table-run.ts';

/** What the screens under a comparison need from it. */
export type Drill = {
  readonly run: TableRun;
  /** Opens the comparison of one slice. */
  readonly narrow: (slice: Slice, label: string, subject: Subject) => void;
  /** Absent where a waiver makes no sense: on a slice, or with no config. */
  readonly waive?: (column?: string) => void;
};

/** The comparison, once it can be asked about rows. */
export function askable({ comparison, progress, result }: TableRun): Comparison | undefined {
  return progress || !result.key ? undefined : comparison;
}

export function subjectText(subject: Subject): string {
  return 'column' in subject ? `rows where ${subject.column} differs` : `keys ${KEY_FINDINGS[subject.keys].title}`;
}

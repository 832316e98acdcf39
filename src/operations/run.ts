// What `run` does, for the command and the library alike. It prints nothing.
import { type GateOptions, type GateOutcome, runGate } from '../project/gate.ts';
import type { Project } from '../project/project.ts';
import { reportOf } from '../project/report.ts';
import type { Selection } from './select.ts';

/** A selection of no tables gives an empty report, and is not saved as a run. */
export async function runSelected(
  project: Project,
  { tables, resume }: Selection,
  options: Omit<GateOptions, 'resume'>,
): Promise<GateOutcome> {
  if (tables.length === 0) return { report: reportOf(project, [], new Date().toISOString()) };
  return runGate(project, tables, { ...options, resume });
}

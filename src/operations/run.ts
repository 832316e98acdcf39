// What `run` does, for the command and the library alike. It prints nothing.
import { type GateOptions, type GateOutcome, runGate } from '../project/gate.ts';
import type { Project } from '../project/project.ts';
import { reportOf } from '../project/report.ts';
import { startSurvey } from '../project/survey.ts';
import type { Selection } from './select.ts';

/** A selection of no tables gives an empty report, and is not saved as a run. */
export async function runSelected(
  project: Project,
  { tables, resume, skipped }: Selection,
  options: Omit<GateOptions, 'resume' | 'skipped'>,
): Promise<GateOutcome> {
  if (tables.length > 0) return runGate(project, tables, { ...options, resume, skipped });
  const survey = startSurvey(project, { chosen: [], skipped, signal: options.signal });
  return { report: reportOf(project, [], new Date().toISOString(), await survey()) };
}

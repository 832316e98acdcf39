import { sameName } from '../../model/names.ts';
import { wholeReport } from '../../model/report.ts';
import type { Report, Skipped, TableResult } from '../../model/result.ts';
import type { Project } from '../../project/project.ts';
import { reportOf } from '../../project/report.ts';
import { surveyOthers } from '../../project/survey.ts';
import type { Place } from './project-session.ts';

export type SavedPlace = Place & { readonly saved: Report };

/** Someone is waiting to paste. */
const PATIENCE_MS = 3000;

function fromSaved(saved: Report, result: TableResult): Report {
  const others = saved.tables
    .filter(({ name }) => !sameName(name, result.name))
    .map(({ name }): Skipped => ({ name, reason: 'not_chosen' }));
  const { coverage } = saved;
  const known = new Set(coverage?.skipped.map(({ name }) => name));
  const skipped = [...(coverage?.skipped ?? []), ...others.filter(({ name }) => !known.has(name))];
  return wholeReport(saved, [result], coverage && { ...coverage, skipped });
}

/** A report of the one table on screen: of the saved run at `place`, or else of the open project. */
export async function reportOfTable(
  result: TableResult,
  place: Place | SavedPlace | undefined,
  project: Project | undefined,
): Promise<Report> {
  if (place && 'saved' in place) return fromSaved(place.saved, result);
  if (!project) throw new Error('A table is on screen with neither a project nor a saved run.');
  const request = { chosen: [result.name], otherwise: 'not_chosen', signal: new AbortController().signal } as const;
  return reportOf(project, [result], new Date().toISOString(), await surveyOthers(project, request)(PATIENCE_MS));
}

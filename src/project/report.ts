import { basename } from 'node:path';
import type { Surroundings } from '../model/coverage.ts';
import { wholeReport } from '../model/report.ts';
import type { Heading, Report, TableResult } from '../model/result.ts';
import { both } from '../model/sides.ts';
import type { Project } from './project.ts';

/** The build fills it in. */
declare const DRIFTSCOPE_VERSION: string | undefined;

/** What is compared, when and by what. A side goes by its label, as its connection may hold secrets. */
export function headingOf(project: Project, startedAt: string): Heading {
  const sha256 = project.configHash();
  return {
    version: 1,
    started_at: startedAt,
    environment: project.environment,
    sides: both((side) => project.drivers[side].label),
    driftscope_version: typeof DRIFTSCOPE_VERSION === 'string' ? DRIFTSCOPE_VERSION : 'unbuilt',
    config: sha256 === undefined ? null : { file: basename(project.configPath), sha256 },
  };
}

export function reportOf(
  project: Project,
  tables: TableResult[],
  startedAt: string,
  surroundings?: Surroundings,
): Report {
  const heading = { ...headingOf(project, startedAt), finished_at: new Date().toISOString() };
  return wholeReport(heading, tables, surroundings);
}

import type { Report, TableResult } from '../model/result.ts';
import { both } from '../model/sides.ts';
import type { Project } from './project.ts';

export function reportOf(project: Project, tables: TableResult[], startedAt: string): Report {
  const sides = both((side) => project.drivers[side].label);
  return { version: 1, started_at: startedAt, environment: project.environment, sides, tables };
}

import { coverageOf, type Surroundings } from './coverage.ts';
import { rankedDifferences } from './ranking.ts';
import type { Heading, Report, TableResult } from './result.ts';

/** Adds what follows from the tables, for a reader of the JSON. The other formats work it out as they are written. */
export function wholeReport(
  heading: Heading,
  tables: TableResult[],
  surroundings: Surroundings | undefined = heading.coverage,
): Report {
  const coverage = surroundings && coverageOf(tables, surroundings);
  return { ...heading, coverage, differences: rankedDifferences(tables), tables };
}

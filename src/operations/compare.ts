// What `compare` does, for the command and the library alike. It prints nothing.

import { soleTable } from '../adapters/local/connection-for-path.ts';
import { type BatchEvent, compareTables } from '../comparison/batch.ts';
import type { Comparison } from '../comparison/comparison.ts';
import { withWaivers } from '../comparison/gate.ts';
import { messageOf, Problem } from '../model/errors.ts';
import type { GateTable } from '../model/gate.ts';
import type { Report, TableResult } from '../model/result.ts';
import { SIDES } from '../model/sides.ts';
import type { Project, ProjectTable } from '../project/project.ts';
import { reportOf } from '../project/report.ts';
import { surveyOthers } from '../project/survey.ts';
import { checkDates } from './dates.ts';
import { checkRowsFile } from './destination.ts';
import type { RowsEvent } from './rows-file.ts';

export type CompareEvent =
  BatchEvent | { readonly type: 'finished'; readonly table: string; readonly result: TableResult } | RowsEvent;

export type CompareRequest = {
  /** The file to write every difference to. */
  readonly rows?: string;
  /** The file that the report will go to, which `rows` must not be. */
  readonly output?: string;
  /** Also finds the tables that are left out, for the report's coverage. */
  readonly withCoverage?: boolean;
  /** Aborting cancels the queries, and then rejects with its reason. */
  readonly signal: AbortSignal;
  readonly onEvent: (event: CompareEvent) => void;
};

export type CompareOutcome = {
  readonly report: Report;
  /** Why the `rows` file was not written. The report stands all the same. */
  readonly rowsProblem?: Problem;
};

/** The named tables, or else the one table that a side is, or else all that either side has. */
export async function chooseTables(
  project: Project,
  named: readonly string[] | undefined,
  signal: AbortSignal,
): Promise<ProjectTable[]> {
  const sole = SIDES.map((side) => soleTable(project.connections[side])).find(Boolean);
  if (sole !== undefined && named && named.length > 1) {
    throw new Problem('input', `One side is the single table ${sole}, so --table can name only one.`);
  }
  const names = named ?? (sole === undefined ? (await project.listTables(signal)).map(({ name }) => name) : [sole]);
  if (names.length === 0) throw new Problem('input', 'Neither side has a table to compare.');
  const tables = names.map((name) => project.table(name));
  checkDates(tables);
  return tables;
}

/** The tier and the waivers are shown, but only `run` acts on them. */
function forReport({ tier, waivers }: GateTable, found: TableResult): TableResult {
  const result = { ...withWaivers(found, waivers), tier };
  if (!result.waivers?.some(({ state }) => state === 'applied')) return result;
  return { ...result, notes: [...result.notes, 'Waivers count in `run`. `compare` fails on any difference.'] };
}

export async function compareChosen(
  project: Project,
  tables: readonly GateTable[],
  { rows, output, withCoverage, signal, onEvent }: CompareRequest,
): Promise<CompareOutcome> {
  const startedAt = new Date().toISOString();
  if (rows !== undefined) {
    if (tables.some(({ spec }) => spec.mask)) {
      throw new Problem('input', '--rows would write keys and values, which --mask (mask in the config) keeps hidden.');
    }
    await checkRowsFile(project, rows, output);
  }

  const chosen = tables.map(({ spec }) => spec.name);
  const survey = withCoverage ? surveyOthers(project, { chosen, otherwise: 'not_named', signal }) : undefined;
  const found = new Map<GateTable, TableResult>();
  const toExport = new Map<string, Comparison>();
  await compareTables(tables, {
    drivers: project.drivers,
    concurrency: project.concurrency,
    signal,
    onEvent(event) {
      if (event.type === 'started' && rows !== undefined) toExport.set(event.table, event.comparison);
      onEvent(event);
    },
    onResult(table, compared) {
      const result = forReport(table, compared);
      if (result.status !== 'FAIL') toExport.delete(result.name);
      found.set(table, result);
      onEvent({ type: 'finished', table: result.name, result });
    },
  });
  const surroundings = await survey?.();
  signal.throwIfAborted();
  const results = tables.flatMap((table) => found.get(table) ?? []);
  const report = reportOf(project, results, startedAt, surroundings);
  if (rows === undefined) return { report };

  try {
    const unfinished = results.find(({ status }) => status === 'ERROR' || status === 'TIMEOUT');
    if (unfinished) throw new Problem('limit', `The comparison of ${unfinished.name} did not finish.`);
    await (await import('./rows-file.ts')).writeRowsFile(project, results, toExport, { path: rows, signal, onEvent });
    return { report };
  } catch (cause) {
    signal.throwIfAborted();
    const kind = cause instanceof Problem ? cause.kind : 'input';
    return { report, rowsProblem: new Problem(kind, `${rows} was not written. ${messageOf(cause)}`, { cause }) };
  }
}

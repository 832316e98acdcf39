import { compareTables, withUsableDates } from '../comparison/batch.ts';
import { withWaivers } from '../comparison/gate.ts';
import { Problem } from '../model/errors.ts';
import type { GateTable } from '../model/gate.ts';
import type { TableResult } from '../model/result.ts';
import { SIDES } from '../model/sides.ts';
import { noTableHadRows } from '../model/verdicts.ts';
import { soleTable } from '../project/create-project.ts';
import { openPaths, openProject } from '../project/open.ts';
import type { Project, ProjectTable } from '../project/project.ts';
import { reportOf } from '../project/report.ts';
import { finished } from '../reports/outline/findings.ts';
import { renderReport } from '../reports/render.ts';
import { dryRun } from './dry-run.ts';
import { EXIT, type ExitCode } from './exit.ts';
import { NO_ROWS } from './no-rows.ts';
import { checkDates, type FileOptions, overridesOf, type TableOptions, textOptionsOf } from './options.ts';
import { checkOutput, formatOf, inputsOf, writeOutput } from './output.ts';
import type { Invocation } from './process.ts';
import { ProgressLine } from './progress.ts';
import { say } from './terminal.ts';

type Options = TableOptions & FileOptions;

function open([oldPath, newPath]: readonly string[], options: Options): Promise<Project> {
  const { config, env, table } = options;
  const overrides = overridesOf(options);
  const text = textOptionsOf(options);
  if (oldPath !== undefined && newPath !== undefined)
    return openPaths(oldPath, newPath, { config, env, overrides, text });
  if (oldPath !== undefined) {
    throw new Problem('input', `compare needs two paths, OLD and NEW. For a configured table, use --table ${oldPath}.`);
  }
  if (!table)
    throw new Problem('input', 'compare needs two paths, OLD and NEW, or --table NAME for a configured table.');
  return openProject({ config, env, overrides, text });
}

async function chooseTables(project: Project, { table }: Options, signal: AbortSignal): Promise<ProjectTable[]> {
  const sole = SIDES.map((side) => soleTable(project.connections[side])).find(Boolean);
  if (sole !== undefined && table && table.length > 1) {
    throw new Problem('input', `One side is the single table ${sole}, so --table can name only one.`);
  }
  const names = table ?? (sole === undefined ? (await project.listTables(signal)).map(({ name }) => name) : [sole]);
  if (names.length === 0) throw new Problem('input', 'Neither side has a table to compare.');
  return names.map((name) => project.table(name));
}

/** The tier and the waivers are shown, but only `run` acts on them. */
function forReport({ tier, waivers }: GateTable, found: TableResult): TableResult {
  const result = { ...withWaivers(found, waivers), tier };
  if (!result.waivers?.some(({ state }) => state === 'applied')) return result;
  return { ...result, notes: [...result.notes, 'Waivers count in `run`. `compare` fails on any difference.'] };
}

async function compareAll(project: Project, tables: readonly GateTable[], signal: AbortSignal): Promise<TableResult[]> {
  const results = new Map<GateTable, TableResult>();
  const progress = new ProgressLine();
  progress.expect(tables.length);
  await compareTables(tables, {
    drivers: project.drivers,
    concurrency: project.concurrency,
    signal,
    onEvent: (event) => progress.update(event),
    onResult(table, found) {
      progress.finished(found.name);
      results.set(table, forReport(table, found));
    },
  });
  progress.stop();
  signal.throwIfAborted();
  return tables.flatMap((table) => results.get(table) ?? []);
}

export async function compare({ args, options, signal }: Invocation<Options>): Promise<ExitCode> {
  const startedAt = new Date().toISOString();
  const project = await open(args, options);
  try {
    await checkOutput(options, inputsOf(project));
    const tables = await chooseTables(project, options, signal);
    checkDates(options, tables);
    if (options.dryRun)
      return await dryRun(
        project,
        tables.map((table) => withUsableDates(table).spec),
        options,
        signal,
      );
    const results = await compareAll(project, tables, signal);
    const report = { ...reportOf(project, results, startedAt), ...(args.length > 0 && { environment: undefined }) };
    await writeOutput(await renderReport(report, formatOf(options)), options);
    for (const { name, error } of results) if (error) say(`driftscope: ${name}: ${error}`);
    if (noTableHadRows(results)) say(NO_ROWS);
    if (results.some(({ status }) => status === 'FAIL')) return EXIT.differs;
    return results.every(finished) && !noTableHadRows(results) ? EXIT.ok : EXIT.unfinished;
  } finally {
    await project.close();
  }
}

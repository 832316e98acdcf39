import { withUsableDates } from '../comparison/batch.ts';
import { Problem } from '../model/errors.ts';
import type { GateTable } from '../model/gate.ts';
import type { Report } from '../model/result.ts';
import { noTableHadRows } from '../model/verdicts.ts';
import { chooseTables, compareChosen } from '../operations/compare.ts';
import { inputsOf } from '../operations/destination.ts';
import { exitStatus } from '../operations/exit-status.ts';
import { openPaths, openProject } from '../project/open.ts';
import type { Project } from '../project/project.ts';
import { renderReport } from '../reports/render.ts';
import { dryRun } from './dry-run.ts';
import { EXIT, type ExitCode } from './exit.ts';
import { NO_ROWS } from './no-rows.ts';
import { type FileOptions, overridesOf, type TableOptions, textOptionsOf } from './options.ts';
import { checkOutput, formatOf, writeOutput } from './output.ts';
import type { Invocation } from './process.ts';
import { ProgressLine } from './progress.ts';
import { say } from './terminal.ts';

export type ReportOptions = TableOptions & { readonly rows?: string };
type Options = ReportOptions & FileOptions;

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

type Reporting = { readonly withCoverage: boolean; shown(report: Report): Report };

/** Compares the tables and prints their report or, for a dry run, their SQL. */
export async function reportOn(
  project: Project,
  tables: readonly GateTable[],
  options: ReportOptions,
  signal: AbortSignal,
  { withCoverage, shown }: Reporting,
): Promise<ExitCode> {
  if (options.dryRun) {
    const specs = tables.map((table) => withUsableDates(table).spec);
    return dryRun(project, specs, options, signal);
  }
  const progress = new ProgressLine();
  progress.expect(tables.length);
  const { report, rowsProblem } = await compareChosen(project, tables, {
    rows: options.rows,
    output: options.output,
    withCoverage,
    signal,
    onEvent: (event) => progress.update(event),
  }).finally(() => progress.stop());
  await writeOutput(await renderReport(shown(report), formatOf(options)), options);
  for (const { name, error } of report.tables) if (error) say(`driftscope: ${name}: ${error}`);
  if (noTableHadRows(report.tables)) say(NO_ROWS);
  if (!rowsProblem) return exitStatus(report);
  // With status 1, a script would go on to read an older file.
  say(`driftscope: ${rowsProblem.message}`);
  return EXIT.unfinished;
}

export async function compare({ args, options, signal }: Invocation<Options>): Promise<ExitCode> {
  const project = await open(args, options);
  try {
    await checkOutput(options, inputsOf(project));
    const tables = await chooseTables(project, options.table, signal);
    return await reportOn(project, tables, options, signal, {
      withCoverage: true,
      shown: (report) => (args.length > 0 ? { ...report, environment: undefined } : report),
    });
  } finally {
    await project.close();
  }
}

import { byTier, withUsableDates } from '../../comparison/batch.ts';
import { messageOf } from '../../model/errors.ts';
import type { Report } from '../../model/result.ts';
import { noTableHadRows } from '../../model/verdicts.ts';
import { type GateEvent, type GateOutcome, runGate } from '../../project/gate.ts';
import { openProject } from '../../project/open.ts';
import type { Project } from '../../project/project.ts';
import { reportOf } from '../../project/report.ts';
import { renderReport } from '../../reports/render.ts';
import { dryRun } from '../dry-run.ts';
import { EXIT, type ExitCode } from '../exit.ts';
import { NO_ROWS } from '../no-rows.ts';
import { checkDates, overridesOf } from '../options.ts';
import { checkOutput, formatOf, inputsOf, writeOutput } from '../output.ts';
import type { Invocation } from '../process.ts';
import { ProgressLine } from '../progress.ts';
import { say } from '../terminal.ts';
import type { RunOptions } from './options.ts';
import { type Selection, selectTables } from './select.ts';
import { roundSummary, runSummary, tableLine, tierTable } from './summary.ts';

function statusOf({ tables }: Report): ExitCode {
  const blocking = tables.filter((table) => table.blocking).map(({ status }) => status);
  if (blocking.includes('FAIL')) return EXIT.differs;
  const unfinished = blocking.includes('ERROR') || blocking.includes('TIMEOUT') || noTableHadRows(tables);
  return unfinished ? EXIT.unfinished : EXIT.ok;
}

async function narrate(
  project: Project,
  { tables, resume }: Selection,
  { options, signal }: Invocation<RunOptions>,
): Promise<GateOutcome> {
  const { pin, concurrency, interval, budget, rounds } = options;
  const progress = new ProgressLine();
  let round = 1;
  function onEvent(event: GateEvent): void {
    switch (event.type) {
      case 'queued':
        round = event.round;
        progress.expect(event.tables.length);
        break;
      case 'finished':
        progress.finished(event.table);
        if (round === 1 || event.result.error) say(tableLine(event.result, event.carried));
        break;
      case 'watched':
        say(roundSummary(event.state));
        break;
      case 'notice':
        say(event.message);
        break;
      default:
        progress.update(event);
    }
  }
  const watch = options.watch ? { intervalSeconds: interval, budgetBytes: budget, maxRounds: rounds } : undefined;
  return runGate(project, tables, { signal, onEvent, resume, pin, concurrency, watch }).finally(() => progress.stop());
}

const write = async (report: Report, options: RunOptions) =>
  writeOutput(await renderReport(report, formatOf(options)), options);

async function runSelection(
  project: Project,
  selection: Selection,
  invocation: Invocation<RunOptions>,
): Promise<ExitCode> {
  const { options, signal } = invocation;
  const started = Date.now();
  const { report, watch, pinError } = await narrate(project, selection, invocation);
  if (signal.aborted) {
    if (options.output) await write(report, options);
    if (!options.watch) say('The finished tables are saved. `driftscope run --resume` compares the rest.');
    return EXIT.interrupted;
  }
  const writeError = await write(report, options).catch(messageOf);
  const reportOnScreen = process.stdout.isTTY && process.stderr.isTTY && !options.output && formatOf(options) === 'md';
  if (!reportOnScreen) say(tierTable(report.tables));
  say(runSummary(report.tables, (Date.now() - started) / 1000, watch));
  if (noTableHadRows(report.tables)) say(NO_ROWS);
  const failures = [pinError && `No key was pinned. ${pinError}`, writeError].filter(Boolean);
  for (const failure of failures) say(`driftscope: ${failure}`);
  return statusOf(report) || (failures.length > 0 ? EXIT.unfinished : EXIT.ok);
}

export async function run(invocation: Invocation<RunOptions>): Promise<ExitCode> {
  const { options, signal } = invocation;
  const project = await openProject({ config: options.config, env: options.env, overrides: overridesOf(options) });
  try {
    await checkOutput(options, inputsOf(project));
    const selection = await selectTables(project, options, signal);
    if (selection.tables.length === 0) {
      if (options.failed)
        say('Every table passed when it was last run with these settings, so there is nothing to rerun.');
      if (options.output || options.format) await write(reportOf(project, [], new Date().toISOString()), options);
      return EXIT.ok;
    }
    checkDates(options, selection.tables);
    if (!options.dryRun) return await runSelection(project, selection, invocation);
    return await dryRun(
      project,
      byTier(selection.tables).map((table) => withUsableDates(table).spec),
      options,
      signal,
    );
  } finally {
    await project.close();
  }
}

import { byTier, withUsableDates } from '../../comparison/batch.ts';
import { messageOf } from '../../model/errors.ts';
import type { Report } from '../../model/result.ts';
import { noTableHadRows } from '../../model/verdicts.ts';
import { inputsOf } from '../../operations/destination.ts';
import { exitStatus } from '../../operations/exit-status.ts';
import { runSelected } from '../../operations/run.ts';
import { type Selection, selectTables } from '../../operations/select.ts';
import type { GateEvent, GateOutcome } from '../../project/gate.ts';
import { openProject } from '../../project/open.ts';
import type { Project } from '../../project/project.ts';
import { renderReport } from '../../reports/render.ts';
import { dryRun } from '../dry-run.ts';
import { EXIT, type ExitCode } from '../exit.ts';
import { NO_ROWS } from '../no-rows.ts';
import { overridesOf } from '../options.ts';
import { checkOutput, formatOf, writeOutput } from '../output.ts';
import type { Invocation } from '../process.ts';
import { ProgressLine } from '../progress.ts';
import { say } from '../terminal.ts';
import type { RunOptions } from './options.ts';
import { roundSummary, runSummary, tableLine, tierTable } from './summary.ts';

async function narrate(
  project: Project,
  selection: Selection,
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
        progress.update(event);
        if (round === 1 || event.result.error) say(tableLine(event.result, event.carried));
        break;
      case 'watched':
        say(roundSummary(event.state));
        break;
      default:
        progress.update(event);
    }
  }
  const watch = options.watch ? { intervalSeconds: interval, budgetBytes: budget, maxRounds: rounds } : undefined;
  return runSelected(project, selection, { signal, onEvent, pin, concurrency, watch }).finally(() => progress.stop());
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
  return exitStatus(report) || (failures.length > 0 ? EXIT.unfinished : EXIT.ok);
}

export async function run(invocation: Invocation<RunOptions>): Promise<ExitCode> {
  const { options, signal } = invocation;
  const project = await openProject({ config: options.config, env: options.env, overrides: overridesOf(options) });
  try {
    await checkOutput(options, inputsOf(project));
    const selection = await selectTables(project, options, signal, say);
    if (selection.tables.length === 0) {
      if (options.failed)
        say('Every table passed when it was last run with these settings, so there is nothing to rerun.');
      if (options.output || options.format)
        await write((await runSelected(project, selection, { signal })).report, options);
      return EXIT.ok;
    }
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

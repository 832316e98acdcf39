import { Problem } from '../model/errors.ts';
import type { Report } from '../model/result.ts';
import { runSelected } from '../operations/run.ts';
import { selectTables } from '../operations/select.ts';
import { openProject } from '../project/open.ts';
import { withProject } from './call.ts';
import { checked, runOptions } from './options.ts';
import type { RunOptions } from './types.ts';

export async function run(options: RunOptions): Promise<Report> {
  const { tables, tiers, changed_since, failed, resume, concurrency, ...rest } = checked(runOptions, options);
  if (failed && resume) throw new Problem('input', 'Give either failed or resume, not both.');
  return withProject(rest, openProject, async (project, call) => {
    const choice = { table: tables, tier: tiers, changedSince: changed_since, failed, resume };
    const selection = await selectTables(project, choice, call.signal, (message) =>
      call.onEvent({ type: 'notice', message }),
    );
    return (await runSelected(project, selection, { ...call, concurrency })).report;
  });
}

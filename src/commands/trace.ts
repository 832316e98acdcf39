import type { Trace } from '../model/trace.ts';
import { inputsOf } from '../operations/destination.ts';
import { openProject } from '../project/open.ts';
import { headingOf } from '../project/report.ts';
import { withoutUndefined } from '../project/tables.ts';
import { traceTable } from '../project/trace/trace.ts';
import { renderTrace } from '../reports/trace.ts';
import { EXIT } from './exit.ts';
import { type ComparisonOptions, type OutputOptions, overridesOf, type ProjectOptions } from './options.ts';
import { checkOutput, formatOf, writeOutput } from './output.ts';
import type { Handler } from './process.ts';
import { say, showProgress } from './terminal.ts';

function showSteps({ steps, roots }: Trace): void {
  const cuts = roots.flatMap(
    ({ table, inside }) => inside?.cuts.map(({ name, state }) => ({ table: `${table} up to ${name}`, state })) ?? [],
  );
  const comparing = [...steps, ...cuts].filter(({ state }) => state === 'comparing').map(({ table }) => table);
  if (comparing.length > 0) showProgress(`Comparing ${comparing.join(', ')}`);
}

type Options = ProjectOptions & OutputOptions & ComparisonOptions & { readonly column?: string };

export const trace: Handler<Options> = async ({ args, options, signal }) => {
  const { key, dateColumn, ...overrides } = overridesOf(options);
  const project = await openProject({ config: options.config, env: options.env, overrides });
  try {
    await checkOutput(options, inputsOf(project).concat(project.oldManifestPath() ?? []));
    const startedAt = new Date().toISOString();
    const forTarget = withoutUndefined({ dateColumn, key: key && { columns: key, source: 'pinned' as const } });
    const found = await traceTable(project, args[0] ?? '', {
      signal,
      forTarget,
      column: options.column,
      onChange: showSteps,
    });
    await writeOutput(await renderTrace(found, headingOf(project, startedAt), formatOf(options)), options);
    if (found.roots.length > 0) return EXIT.differs;
    if (found.target.state === 'agrees') return EXIT.ok;
    say(`driftscope: ${found.target.table} could not be compared: ${found.target.reason}`);
    return EXIT.unfinished;
  } finally {
    await project.close();
  }
};

import { resolve } from 'node:path';
import { findConfig } from '../config/find.ts';
import { loadConfig } from '../config/load.ts';
import { manifestPathOf } from '../config/resolve.ts';
import { findHazards } from '../dbt/hazards/find.ts';
import { readManifest } from '../dbt/manifest.ts';
import { runCorners } from '../engine/corners.ts';
import type { CornersReport } from '../model/corners.ts';
import { Problem } from '../model/errors.ts';
import { both } from '../model/sides.ts';
import { inputsOf } from '../operations/destination.ts';
import { noManifest } from '../project/dbt-tables.ts';
import { NoConfig, openProject } from '../project/open.ts';
import { jsonReport } from '../reports/json.ts';
import { markdownOutline } from '../reports/markdown.ts';
import { cornersOutline, hazardsOutline } from '../reports/outline/corners.ts';
import { EXIT, type ExitCode } from './exit.ts';
import type { OutputOptions, ProjectOptions } from './options.ts';
import { checkOutput, formatOf, writeOutput } from './output.ts';
import type { Handler } from './process.ts';
import { say, showProgress } from './terminal.ts';

type Options = ProjectOptions & OutputOptions & { readonly models?: string | true };

export const corners: Handler<Options> = async ({ options, signal }) => {
  const format = formatOf(options);
  if (format !== 'md' && format !== 'json') throw new Problem('input', `corners writes md or json, not ${format}.`);
  return options.models ? listHazards(options) : askEngines(options, signal);
};

async function askEngines(options: Options, signal: AbortSignal): Promise<ExitCode> {
  const project = await openProject(options);
  try {
    await checkOutput(options, inputsOf(project));
    const { drivers, environment } = project;
    const onWaiting = (reason?: string) => showProgress(`Asking both engines${reason ? `: ${reason}` : ''}`);
    onWaiting();
    const report: CornersReport = {
      version: 1,
      environment,
      sides: both((side) => drivers[side].label),
      engines: both((side) => drivers[side].dialect.name),
      corners: await runCorners(drivers, { signal, onWaiting }),
    };
    const text = formatOf(options) === 'json' ? jsonReport(report) : await markdownOutline(cornersOutline(report));
    await writeOutput(text, options);
    if (report.engines.old === report.engines.new) {
      say(`Both sides run on ${report.engines.old}. Corners show between two kinds of engine; try --models.`);
    }
    const verdicts = report.corners.map(({ verdict }) => verdict);
    if (verdicts.includes('differs')) return EXIT.differs;
    return verdicts.includes('unknown') ? EXIT.unfinished : EXIT.ok;
  } finally {
    await project.close();
  }
}

/** The config's path and its manifest's. No environment is opened, so no credential is needed. */
async function configuredPaths({ config }: Options): Promise<[manifest: string, config: string]> {
  const path = config === undefined ? findConfig() : resolve(config);
  if (path === undefined) throw new NoConfig();
  const manifest = manifestPathOf(await loadConfig(path), 'manifest');
  if (manifest === undefined) throw noManifest('--models', path);
  return [manifest, path];
}

async function listHazards(options: Options): Promise<ExitCode> {
  const inputs = typeof options.models === 'string' ? ([options.models] as const) : await configuredPaths(options);
  await checkOutput(options, inputs);
  const hazards = findHazards(await readManifest(inputs[0]));
  const json = formatOf(options) === 'json';
  await writeOutput(
    json ? jsonReport({ version: 1, hazards }) : await markdownOutline(hazardsOutline(hazards)),
    options,
  );
  return EXIT.ok;
}

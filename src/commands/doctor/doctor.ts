import { resolve } from 'node:path';
import pLimit from 'p-limit';
import { findConfig } from '../../config/find.ts';
import { type LoadedConfig, loadConfig } from '../../config/load.ts';
import { withoutUnsetSecrets, withVariables } from '../../config/resolve.ts';
import type { SettingPath } from '../../config/source.ts';
import { messageOf } from '../../model/errors.ts';
import { plural, printable } from '../../model/format.ts';
import { SIDES } from '../../model/sides.ts';
import { narrowedByDbt } from '../../operations/select-dbt.ts';
import { projectIn } from '../../project/create-project.ts';
import { allTables } from '../../project/dbt-tables.ts';
import { NoConfig } from '../../project/open.ts';
import type { Project } from '../../project/project.ts';
import { EXIT } from '../exit.ts';
import type { ProjectOptions } from '../options.ts';
import { writeOutput } from '../output.ts';
import type { Handler } from '../process.ts';
import { say } from '../terminal.ts';
import { checkConnections, patientContext } from './connection.ts';
import { engineFindings } from './engines.ts';
import { type Finding, findingText } from './finding.ts';
import { checkTable } from './table.ts';

type Options = ProjectOptions & { readonly engines?: boolean };

const failure = (subject: string, error: unknown): Finding => ({ level: 'FAIL', subject, text: messageOf(error) });

/** Every setting under `setting` that needs a variable which is not set, where opening a project stops at the first. */
function unsetVariables(loaded: LoadedConfig, setting: SettingPath, value: unknown): Finding[] {
  if (typeof value === 'object' && value !== null) {
    return Object.entries(value).flatMap(([name, each]) => unsetVariables(loaded, [...setting, name], each));
  }
  try {
    withVariables(loaded, setting, value);
    return [];
  } catch (error) {
    return [failure('variables', error)];
  }
}

/** With a manifest, a run also takes dbt's other tables, but which of them it keeps depends on the old side. */
function tablesOfRun(project: Project, connected: boolean, signal: AbortSignal) {
  return project.dbt && connected
    ? narrowedByDbt(project, allTables(project), {}, signal, say)
    : project.configuredTables();
}

async function* checkProject(project: Project, options: Options, signal: AbortSignal): AsyncGenerator<Finding> {
  const manifest = project.dbt?.manifest;
  if (manifest)
    yield { level: 'ok', subject: 'dbt', text: `${plural(manifest.nodes.size, 'node')} in ${manifest.path}` };
  const { findings, failed } = await checkConnections(project, signal);
  yield* findings;
  const reachable = SIDES.filter((side) => !failed.includes(side)).map((side) => ({
    side,
    driver: project.drivers[side],
    context: patientContext(side, signal),
  }));
  if (options.engines) return yield* await engineFindings(project.drivers, reachable);
  const tables = await tablesOfRun(project, failed.length === 0, signal);
  if (tables.length === 0) {
    yield { level: 'warn', subject: 'tables', text: 'None is configured, so driftscope run has nothing to compare.' };
  }
  const limit = pLimit(project.concurrency);
  const checks = tables.map((table) =>
    limit(() => checkTable(table, reachable)).catch((error) => [failure(table.spec.name, error)]),
  );
  for (const check of checks) yield* await check;
}

async function* checkEnvironment(
  loaded: LoadedConfig,
  name: string,
  options: Options,
  signal: AbortSignal,
): AsyncGenerator<Finding> {
  const unset = Object.entries(loaded.config.environments[name] ?? {}).flatMap(([side, written]) =>
    unsetVariables(loaded, ['environments', name, side], withoutUnsetSecrets(written)),
  );
  if (unset.length > 0) return yield* unset;
  let project: Project | undefined;
  try {
    project = await projectIn(loaded, name, {});
    yield* checkProject(project, options, signal);
  } catch (error) {
    yield failure('config', error);
  } finally {
    await project?.close();
  }
}

/** Checks the environment that other commands would use or, where they would ask for --env, every one. */
export const doctor: Handler<Options> = async ({ options, signal }) => {
  const path = options.config === undefined ? findConfig() : resolve(options.config);
  if (path === undefined) throw new NoConfig();
  const loaded = await loadConfig(path);
  const counts = { ok: 0, warn: 0, FAIL: 0 };
  const print = (finding: Finding) => {
    signal.throwIfAborted();
    counts[finding.level]++;
    return writeOutput(findingText(finding));
  };

  await print({ level: 'ok', subject: 'config', text: path });
  const chosen = options.env ?? loaded.config.defaults?.environment;
  for (const environment of chosen === undefined ? Object.keys(loaded.config.environments) : [chosen]) {
    await writeOutput(`\nEnvironment ${printable(environment)}`);
    for await (const finding of checkEnvironment(loaded, environment, options, signal)) await print(finding);
  }
  const sound = options.engines ? 'Both engines compute as driftscope expects' : 'Ready to compare';
  const verdict = counts.FAIL > 0 ? `${plural(counts.FAIL, 'problem')} to fix` : sound;
  await writeOutput(`\n${verdict}${counts.warn > 0 ? `, with ${plural(counts.warn, 'warning')}` : ''}.`);
  return counts.FAIL > 0 ? EXIT.unfinished : EXIT.ok;
};

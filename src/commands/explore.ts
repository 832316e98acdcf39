import { dirname, resolve } from 'node:path';
import { findConfig } from '../config/find.ts';
import { messageOf, Problem } from '../model/errors.ts';
import type { Explorer } from '../ui/state/explorer.ts';
import type { Screen } from '../ui/state/screen.ts';
import { EXIT, type ExitCode } from './exit.ts';
import { projectScreen, requireTerminal, runExplorer } from './launch.ts';
import {
  type ComparisonOptions,
  type FileOptions,
  overridesOf,
  type ProjectOptions,
  textOptionsOf,
} from './options.ts';
import type { Invocation } from './process.ts';

type ExploreOptions = ProjectOptions & ComparisonOptions & FileOptions;

async function pathsScreen(
  explorer: Explorer,
  oldPath: string,
  newPath: string,
  options: ExploreOptions,
): Promise<Screen> {
  const [{ openPaths }, { homeScreen }] = await Promise.all([
    import('../project/open.ts'),
    import('../ui/screens/home.ts'),
  ]);
  const project = await openPaths(oldPath, newPath, {
    ...options,
    overrides: overridesOf(options),
    text: textOptionsOf(options),
  });
  return homeScreen(explorer, project, { listFirst: false });
}

/** A config that cannot be read may ask for masking, so then every table gets it. */
async function maskedByConfig(explorer: Explorer, path: string): Promise<(table: string) => boolean> {
  const { loadConfig } = await import('../config/load.ts');
  try {
    const { defaults, tables } = (await loadConfig(path)).config;
    const own = new Map(Object.entries(tables ?? {}).map(([name, table]) => [name.toLowerCase(), table?.mask]));
    return (table) => own.get(table.toLowerCase()) ?? defaults?.mask ?? false;
  } catch (error) {
    explorer.say(`Values are masked, since the config cannot be read. ${messageOf(error)}`, 'warn');
    return () => true;
  }
}

async function reportScreen(explorer: Explorer, path: string, options: ExploreOptions): Promise<Screen> {
  const [{ openReport }, { readHistory }, { ReportScreen }] = await Promise.all([
    import('../history/open.ts'),
    import('../history/runs.ts'),
    import('../ui/screens/report.ts'),
  ]);
  const report = await openReport(path).catch((error) => {
    const advice = /\.jsonl?$/i.test(path) ? '' : ' To compare, give two paths: driftscope OLD NEW.';
    throw new Problem('input', `${messageOf(error)}${advice}`, { cause: error });
  });
  const { environment = '' } = report;
  const configPath = options.config ?? findConfig(dirname(resolve(path)));
  const runs = configPath ? (await readHistory({ configPath, environment })).runs : [];
  // A downloaded report lies outside the project in which it is opened.
  const configs = new Set([configPath, options.config ?? findConfig()].filter((each) => each !== undefined));
  const rules = await Promise.all([...configs].map((each) => maskedByConfig(explorer, each)));
  const isMasked = (table: string) => options.mask || rules.some((masks) => masks(table));
  const { maskedSavedResult } = await import('../present/saved/masked.ts');
  const tables = report.tables.map((result) => (isMasked(result.name) ? maskedSavedResult(result) : result));
  return new ReportScreen(explorer, { ...report, tables }, runs);
}

async function welcome(invocation: Invocation<ExploreOptions>): Promise<ExitCode> {
  const { signal } = invocation;
  let next: 'demo' | 'init' | undefined;
  const open = async (explorer: Explorer) =>
    (await import('../ui/screens/welcome.ts')).welcomeScreen(explorer, (choice) => {
      next = choice;
    });
  const status = await runExplorer('Opening', open, signal);
  if (next === 'demo')
    return (await import('./demo.ts')).demo({ args: [], options: { ...invocation.options, ui: true }, signal });
  if (next !== 'init') return status;
  const written = await (await import('./init/init.ts')).createConfig({}, signal);
  return written === undefined ? EXIT.interrupted : explore(invocation);
}

export async function explore(invocation: Invocation<ExploreOptions>): Promise<ExitCode> {
  const { args, options, signal } = invocation;
  const [first, second] = args;
  requireTerminal();
  if (first !== undefined && second !== undefined) {
    return runExplorer('Opening', (explorer) => pathsScreen(explorer, first, second, options), signal);
  }
  if (first !== undefined) return runExplorer('Opening', (explorer) => reportScreen(explorer, first, options), signal);
  if (options.config === undefined && findConfig() === undefined) return welcome(invocation);
  return runExplorer(
    'Opening',
    (explorer) => projectScreen(explorer, { ...options, overrides: overridesOf(options) }),
    signal,
  );
}

import { dirname, resolve } from 'node:path';
import { findConfig } from '../config/find.ts';
import { messageOf, Problem } from '../model/errors.ts';
import type { Start } from '../ui/opening.ts';
import { EXIT, type ExitCode } from './exit.ts';
import { onProject, requireTerminal, runExplorer } from './launch.ts';
import {
  type ComparisonOptions,
  type FileOptions,
  overridesOf,
  type ProjectOptions,
  textOptionsOf,
} from './options.ts';
import type { Invocation } from './process.ts';

type ExploreOptions = ProjectOptions & ComparisonOptions & FileOptions;

async function onPaths(oldPath: string, newPath: string, options: ExploreOptions): Promise<Start> {
  const { openPaths } = await import('../project/open.ts');
  const project = await openPaths(oldPath, newPath, {
    ...options,
    overrides: overridesOf(options),
    text: textOptionsOf(options),
  });
  return { kind: 'project', project, listFirst: false };
}

/** A config that cannot be read may ask for masking, so then every table gets it. */
async function maskedByConfig(path: string): Promise<{ masks: (table: string) => boolean; warning?: string }> {
  const { loadConfig } = await import('../config/load.ts');
  try {
    const { defaults, tables } = (await loadConfig(path)).config;
    const own = new Map(Object.entries(tables ?? {}).map(([name, table]) => [name.toLowerCase(), table?.mask]));
    return { masks: (table) => own.get(table.toLowerCase()) ?? defaults?.mask ?? false };
  } catch (error) {
    return { masks: () => true, warning: `Values are masked, since the config cannot be read. ${messageOf(error)}` };
  }
}

async function onReport(path: string, options: ExploreOptions): Promise<Start> {
  const [{ openReport }, { readHistory }] = await Promise.all([
    import('../history/open.ts'),
    import('../history/runs.ts'),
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
  const rules = await Promise.all([...configs].map(maskedByConfig));
  const isMasked = (table: string) => options.mask || rules.some(({ masks }) => masks(table));
  const { maskedSavedResult } = await import('../present/saved/masked.ts');
  const tables = report.tables.map((result) => (isMasked(result.name) ? maskedSavedResult(result) : result));
  return {
    kind: 'report',
    report: { ...report, tables },
    runs,
    warning: rules.find(({ warning }) => warning)?.warning,
  };
}

async function welcome(invocation: Invocation<ExploreOptions>): Promise<ExitCode> {
  const { signal } = invocation;
  let next: 'demo' | 'init' | undefined;
  const onChoice = (choice: typeof next) => {
    next = choice;
  };
  const status = await runExplorer('Opening', async () => ({ kind: 'welcome', onChoice }), signal);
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
    return runExplorer('Opening', () => onPaths(first, second, options), signal);
  }
  if (first !== undefined) return runExplorer('Opening', () => onReport(first, options), signal);
  if (options.config === undefined && findConfig() === undefined) return welcome(invocation);
  return runExplorer('Opening', () => onProject({ ...options, overrides: overridesOf(options) }), signal);
}

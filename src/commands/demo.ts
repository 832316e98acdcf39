import { join } from 'node:path';
import envPaths from 'env-paths';
import { EXIT, type ExitCode } from './exit.ts';
import { onProject, requireTerminal, runExplorer } from './launch.ts';
import { type ComparisonOptions, overridesOf } from './options.ts';
import type { Invocation } from './process.ts';
import { say } from './terminal.ts';

type DemoOptions = ComparisonOptions & { readonly dir?: string; readonly ui: boolean; readonly messy?: boolean };

export async function demo({ options, signal }: Invocation<DemoOptions>): Promise<ExitCode> {
  // The same folder each time, so that a key pinned in the demo is there after a restart.
  const dir = options.dir ?? join(envPaths('driftscope', { suffix: '' }).cache, 'demo');
  const write = async () => (await (await import('../demo/demo.ts')).writeDemo(dir, options)).configPath;
  if (!options.ui) {
    say(`Wrote the demo, with its config in ${await write()}`);
    return EXIT.ok;
  }
  requireTerminal('driftscope demo --dir DIR --no-ui, and then driftscope compare or driftscope run in DIR');
  const open = async () => onProject({ config: await write(), overrides: overridesOf(options) });
  return runExplorer('Generating a sales warehouse and its migrated copy', open, signal);
}

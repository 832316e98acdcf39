// What the commands that open the explorer share. Each draws a first frame, and only then loads what it needs.
import { Problem } from '../model/errors.ts';
import { wordChange, wordScope } from '../present/words/suggestions.ts';
import type { OpenOptions } from '../project/open.ts';
import type { Start } from '../ui/opening.ts';
import { EXIT, type ExitCode } from './exit.ts';
import { type FileOptions, textOptionsOf } from './options.ts';
import { say } from './terminal.ts';

export function requireTerminal(advice = 'driftscope compare OLD NEW, or driftscope run'): void {
  if (process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb') return;
  throw new Problem('input', `The explorer needs a terminal. Without one, use ${advice}.`);
}

export async function runExplorer(doing: string, open: () => Promise<Start>, signal: AbortSignal): Promise<ExitCode> {
  const { showExplorer } = await import('../ui/start.ts');
  const { ending, unsaved } = await showExplorer({ doing, open }, signal);
  for (const edit of unsaved) {
    if (edit.kind === 'set') say(`Not saved: ${wordChange(edit.change)} for ${wordScope(edit)}.`);
    else say(`Not saved: ${edit.kind === 'pin' ? `the key ${edit.key.join(', ')}` : 'a waiver'} for ${edit.table}.`);
  }
  return ending === 'quit' ? EXIT.ok : EXIT.interrupted;
}

export async function onProject(options: OpenOptions & FileOptions): Promise<Start> {
  const [{ openProject }, { Preferences }] = await Promise.all([
    import('../project/open.ts'),
    import('../ui/store/preferences.ts'),
  ]);
  const preferEnv = (configPath: string) => new Preferences(configPath).environment;
  const project = await openProject({ ...options, text: textOptionsOf(options), preferEnv });
  return { kind: 'project', project, listFirst: true };
}

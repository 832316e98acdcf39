import type { ConfigEdit } from '../project/project.ts';
import type { Opening } from './screens/opening.ts';
import type { Ending } from './state/explorer.ts';
import { Terminal } from './terminal.ts';

type Outcome = { readonly ending: Ending; readonly unsaved: readonly ConfigEdit[] };

async function explore(terminal: Terminal, opening: Opening, signal: AbortSignal): Promise<Outcome> {
  const { createExplorer } = await import('./create-explorer.ts');
  signal.throwIfAborted();
  const explorer = createExplorer(terminal, opening);
  const interrupt = () => explorer.end('interrupted');
  signal.addEventListener('abort', interrupt);
  try {
    return { ending: await explorer.ended, unsaved: explorer.session?.edits ?? [] };
  } finally {
    signal.removeEventListener('abort', interrupt);
  }
}

/**
 * Runs the explorer until the user quits or `signal` aborts. By the time it returns or throws, every query has stopped
 * and the terminal is as it was found.
 */
export async function showExplorer(opening: Opening, signal: AbortSignal): Promise<Outcome> {
  const terminal = new Terminal();
  terminal.enter();
  try {
    // Loading Ink takes several times as long as starting Node, so the first frame does without it.
    terminal.paint(['driftscope', '', `${opening.doing}...`].map((line) => line.slice(0, terminal.size.width)));
    return await explore(terminal, opening, signal);
  } finally {
    terminal.leave();
  }
}

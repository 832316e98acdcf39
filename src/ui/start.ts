import type { Opening, Outcome } from './opening.ts';
import { favourDrawing } from './priority.ts';
import { ProcessTerminal } from './terminal/terminal.ts';

/**
 * Runs the explorer until the user quits or `signal` aborts. By the time it returns or throws, every query has stopped
 * and the terminal is as it was found.
 */
export async function showExplorer(opening: Opening, signal: AbortSignal): Promise<Outcome> {
  const terminal = new ProcessTerminal();
  terminal.enter();
  try {
    // Loading Ink takes several times as long as starting Node, so the first frame does without it.
    const { width } = terminal.size.getState();
    terminal.paint(['driftscope', '', `${opening.doing}...`].map((line) => line.slice(0, width)).join('\n'));
    const [{ runApp }] = await Promise.all([import('./run-app.tsx'), favourDrawing()]);
    signal.throwIfAborted();
    return await runApp(terminal, opening, signal);
  } finally {
    terminal.leave();
  }
}

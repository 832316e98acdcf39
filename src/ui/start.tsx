import { render } from 'ink';
import type { ConfigEdit } from '../project/project.ts';
import { Frame } from './components/frame.tsx';
import { type Opening, OpeningScreen } from './screens/opening.ts';
import { type Ending, Explorer } from './state/explorer.ts';
import { Terminal } from './terminal.ts';

type Outcome = { readonly ending: Ending; readonly unsaved: readonly ConfigEdit[] };

/** Ink hands over whole frames in its debug mode, even under CI, and leaves the painting to the terminal. */
function frameSink(terminal: Terminal): NodeJS.WriteStream {
  const sink = {
    get columns() {
      return terminal.size.width;
    },
    write: (frame: string) => terminal.paint(frame),
    on: () => sink,
    off: () => sink,
  };
  return sink as unknown as NodeJS.WriteStream;
}

/**
 * Runs the explorer until the user quits or `signal` aborts. By the time it returns or throws, every query has stopped
 * and the terminal is as it was found.
 */
export async function showExplorer(opening: Opening, signal: AbortSignal): Promise<Outcome> {
  signal.throwIfAborted();
  const terminal: Terminal = new Terminal({ onKey: (key) => explorer.press(key), onResize: () => draw() });
  const frame = () => <Frame explorer={explorer} size={terminal.size} />;
  const draw = () => ink.rerender(frame());
  const explorer: Explorer = new Explorer(terminal, draw);
  const interrupt = () => explorer.end('interrupted');

  explorer.push(new OpeningScreen(explorer, opening));
  terminal.enter();
  const ink = render(frame(), { stdout: frameSink(terminal), debug: true, patchConsole: false });
  ink.waitUntilExit().catch((error) => explorer.crash(error));
  signal.addEventListener('abort', interrupt);
  process.stdin.on('end', interrupt).on('error', interrupt);
  try {
    return { ending: await explorer.ended, unsaved: explorer.session?.edits ?? [] };
  } finally {
    terminal.leave();
    ink.unmount();
    signal.removeEventListener('abort', interrupt);
    process.stdin.off('end', interrupt).off('error', interrupt);
  }
}

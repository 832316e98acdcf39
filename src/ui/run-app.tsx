import { render } from 'ink';
import { App } from './app.tsx';
import { isKeyOf } from './keys.ts';
import type { Opening, Outcome } from './opening.ts';
import { Explorer } from './store/explorer.ts';
import { flushUpdates, GAP_AFTER_KEY_MS } from './store/updates.ts';
import type { KeyPress } from './terminal/keyboard.ts';
import { frameStream, type Terminal } from './terminal/terminal.ts';

/**
 * What a key does depends on the screen that the key before it led to, so a frame is drawn between keys that arrive
 * together. Pasted text and a held arrow need only one.
 */
function keyHandler(explorer: Explorer, draw: () => void): (key: KeyPress) => void {
  let undrawn: KeyPress | undefined;
  const catchUp = () => {
    if (undrawn) draw();
    undrawn = undefined;
  };
  return (key) => {
    const typed = key.text !== undefined && explorer.store.getState().prompt !== undefined;
    const held = key.name === undrawn?.name && (isKeyOf('up', key.name) || isKeyOf('down', key.name));
    if (!typed && !held) catchUp();
    undrawn = key;
    queueMicrotask(catchUp);
    explorer.press(key);
  };
}

/** Resolves when the explorer has ended and all its work has stopped. */
export async function runApp(terminal: Terminal, opening: Opening, signal: AbortSignal): Promise<Outcome> {
  const explorer = new Explorer(terminal);
  explorer.open(opening.open());
  const app = <App explorer={explorer} doing={opening.doing} />;
  const ink = render(app, {
    stdout: frameStream(terminal),
    debug: true,
    patchConsole: false,
    isScreenReaderEnabled: false,
  });
  ink.waitUntilExit().catch((error) => explorer.crash(error));

  const interrupt = () => explorer.end('interrupted');
  const onKey = keyHandler(explorer, () => {
    flushUpdates(GAP_AFTER_KEY_MS);
    ink.rerender(app);
  });
  terminal.listen({ onKey, onClose: interrupt });
  signal.addEventListener('abort', interrupt);
  try {
    return { ending: await explorer.ended, unsaved: explorer.session?.edits ?? [] };
  } finally {
    signal.removeEventListener('abort', interrupt);
    ink.unmount();
    ink.cleanup();
  }
}

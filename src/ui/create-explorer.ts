import { Renderer } from './components/renderer.tsx';
import { type Opening, OpeningScreen } from './screens/opening.ts';
import { Explorer } from './state/explorer.ts';
import type { Terminal } from './terminal.ts';
import { frame } from './views/frame.ts';

/** Joins the state to the terminal: keys go in, frames come out. */
export function createExplorer(terminal: Terminal, opening: Opening): Explorer {
  const renderer = new Renderer();
  const draw = () => terminal.paint(renderer.lines(frame(explorer, terminal.size), terminal.size.width));
  const explorer: Explorer = new Explorer(terminal, draw);
  explorer.push(new OpeningScreen(explorer, opening));
  terminal.listen({ onKey: (key) => explorer.press(key), onResize: draw, onClose: () => explorer.end('interrupted') });
  return explorer;
}

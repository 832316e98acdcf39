import type { Explorer } from '../state/explorer.ts';
import type { Size } from '../terminal.ts';
import { type Block, heightOf, windowOf } from '../text/block.ts';
import { exactly } from '../text/line.ts';
import { footerLines, headerLines } from './chrome.ts';

/** Breadcrumbs, the current screen and the footer, exactly as tall as the terminal. */
export function frame(explorer: Explorer, size: Size): Block[] {
  const header = headerLines(explorer, size);
  const height = Math.max(0, size.height - header.length - footerLines(explorer, size).length);
  const body = windowOf(explorer.screen.view({ width: size.width, height }), 0, height);
  // The footer is made again because some keys are offered only once the screen has been found too tall.
  return [...header, ...body, ...exactly(height - heightOf(body), []), ...footerLines(explorer, size)];
}

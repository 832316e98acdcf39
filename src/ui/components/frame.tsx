import { Box } from 'ink';
import type { Explorer } from '../state/explorer.ts';
import type { Size } from '../terminal.ts';
import { footerLines, headerLines } from '../views/chrome.ts';
import { Blocks } from './blocks.tsx';

/** Breadcrumbs, the current screen and the footer, in exactly the size of the terminal. */
export function Frame({ explorer, size }: { readonly explorer: Explorer; readonly size: Size }) {
  const { width } = size;
  const header = headerLines(explorer, size);
  const body = { width, height: Math.max(0, size.height - header.length - footerLines(explorer, size).length) };
  const blocks = explorer.screen.view(body);
  // Some keys are offered only once the screen has been laid out and found too tall.
  const footer = footerLines(explorer, size);
  return (
    <Box flexDirection="column">
      <Blocks blocks={header} size={{ width, height: header.length }} />
      <Blocks blocks={blocks} size={body} />
      <Blocks blocks={footer} size={{ width, height: footer.length }} />
    </Box>
  );
}

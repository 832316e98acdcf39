import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'string-width';

// string-width is slow on anything but ASCII, and the explorer's own glyphs are on every line.
export const ONE_CELL_EACH = /^[ -~·…≈←-↓─-▟›✓✗●○•]*$/;

/** The width of text on screen. The build has Ink measure with it too. */
export function cells(text: string): number {
  const plain = stripVTControlCharacters(text);
  return ONE_CELL_EACH.test(plain) ? plain.length : stringWidth(text);
}

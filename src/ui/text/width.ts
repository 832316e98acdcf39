// Text by the cells that it takes on screen.
import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { clip, printable } from '../../model/format.ts';

// string-width is slow on anything but ASCII, and the explorer's own glyphs are on every line.
const ONE_CELL_EACH = /^[ -~·×…≈←-↓─-■▼▽◆›✓✗●○•]*$/;
// No cell takes more characters than this, so longer text need not be measured.
const MOST_CHARACTERS_A_CELL = 16;
const WIDEST = 1000;
const LONGEST_PARAGRAPH = 8000;

const cells = (text: string) => (ONE_CELL_EACH.test(text) ? text.length : stringWidth(text));

/** Spells out control characters and cuts the text, with an ellipsis, to at most `width` cells. */
export function fitted(text: string, width: number): string {
  const shown = printable(text.slice(0, (width + 1) * MOST_CHARACTERS_A_CELL));
  if (cells(shown) <= width) return shown;
  if (width <= 1 || ONE_CELL_EACH.test(shown)) return `${shown.slice(0, Math.max(0, width - 1))}…`;
  const cut = truncate(shown, width);
  // cli-truncate keeps a wide character that straddles the cut.
  return cells(cut) > width ? truncate(shown, width - 1) : cut;
}

export function widthOf(text: string): number {
  return ONE_CELL_EACH.test(text) ? text.length : cells(fitted(text, WIDEST));
}

export function widest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);
}

/** Cuts the start off text that says most at its end, as a path does. */
export function tail(text: string, width: number): string {
  return widthOf(text) <= width ? text : truncate(printable(text), Math.max(1, width), { position: 'start' });
}

/** At most `most` lines. The last is cut if more would follow. */
export function wrapped(text: string, width: number, most = Number.POSITIVE_INFINITY): string[] {
  const room = Math.max(2, width);
  const lines = clip(text, LONGEST_PARAGRAPH)
    .split(/\r?\n/)
    .map(printable)
    .flatMap((line) => (cells(line) <= room ? line : wrapAnsi(line, room, { hard: true }).split('\n')));
  if (lines.length <= most) return lines;
  return [...lines.slice(0, most - 1), fitted(`${lines[most - 1]}…`, room)];
}

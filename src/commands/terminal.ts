// Messages and progress, on standard error.
import { printable } from '../model/format.ts';

const CLEAR_LINE = '\r\x1b[2K';
const NO_WRAP = '\x1b[?7l';
const WRAP = '\x1b[?7h';
const REDRAW_MS = 80;

let drawnAt: number | undefined;

export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

/** Prints a message, in place of the progress line if there is one. */
export function say(message: string): void {
  clearProgress();
  process.stderr.write(`${printableLines(message)}\n`);
}

/** Redraws the one progress line. Does nothing unless standard error is a terminal. */
export function showProgress(text: string): void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
  if (drawnAt !== undefined && Date.now() - drawnAt < REDRAW_MS) return;
  drawnAt = Date.now();
  process.stderr.write(`${CLEAR_LINE}${NO_WRAP}${printable(text)}${WRAP}`);
}

export function clearProgress(): void {
  if (drawnAt === undefined) return;
  drawnAt = undefined;
  process.stderr.write(CLEAR_LINE);
}

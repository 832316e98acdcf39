import truncate from 'cli-truncate';
import wrapAnsi from 'wrap-ansi';
import { printable } from '../../model/format.ts';
import type { Tone as ResultTone } from '../../present/display/tones.ts';
import { cells, ONE_CELL_EACH } from './cells.ts';

export type Tone = ResultTone | 'dim' | 'strong' | 'accent' | 'mark' | 'old' | 'new';
export type Span = { readonly text: string; readonly tone?: Tone };

/** One line of the screen. Its text may be anything a user stored: it is escaped and cut to size when drawn. */
export type Line = readonly (Span | string)[];

export const BLANK: Line = [];

export const toned = (tone: Tone | undefined, text: string): Span => ({ text, tone });
export const dim = (text: string) => toned('dim', text);
export const strong = (text: string) => toned('strong', text);

// No cell of the screen takes more characters than this, so longer text need not be measured.
const MOST_CHARACTERS_A_CELL = 16;

function cut(text: string, width: number): string {
  return ONE_CELL_EACH.test(text) ? `${text.slice(0, width - 1)}…` : truncate(`${text}…`, width);
}

/** Escapes the line and cuts it, with an ellipsis, to at most `width` cells. */
export function clipLine(line: Line, width: number): Span[] {
  const spans: Span[] = [];
  let room = width;
  for (const [index, part] of line.entries()) {
    if (room <= 0) break;
    const span = typeof part === 'string' ? { text: part } : part;
    const text = printable(span.text.slice(0, (room + 1) * MOST_CHARACTERS_A_CELL));
    const needed = cells(text);
    const moreFollows = needed === room && line.slice(index + 1).some((next) => textOf([next]).trim());
    if (needed > room || moreFollows) return [...spans, { ...span, text: cut(text, room) }];
    spans.push({ ...span, text });
    room -= needed;
  }
  return spans;
}

export function textOf(line: Line): string {
  return line.map((part) => (typeof part === 'string' ? part : part.text)).join('');
}

const WIDEST = 1000;

export function widthOf(line: Line): number {
  return cells(textOf(clipLine(line, WIDEST)));
}

export function widest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, ONE_CELL_EACH.test(text) ? text.length : widthOf([text])), 0);
}

/** Cuts or pads to exactly `width` cells. */
export function fit(line: Line, width: number, align: 'left' | 'right' = 'left'): Line {
  const spans = clipLine(line, width);
  const padding = ' '.repeat(Math.max(0, width - cells(textOf(spans))));
  return align === 'left' ? [...spans, padding] : [padding, ...spans];
}

/** Cuts the start off text that says most at its end, as a path does. */
export function tail(text: string, width: number): string {
  return widthOf([text]) <= width ? text : truncate(printable(text), Math.max(1, width), { position: 'start' });
}

/** Puts `right` at the right edge, where there is room for both. */
export function spread(left: Line, right: Line, width: number): Line {
  const gap = width - widthOf(left) - widthOf(right);
  return gap < 2 ? left : [...left, ' '.repeat(gap), ...right];
}

/** Puts a separator between the parts that are there. */
export function joined(parts: readonly (Line | false | undefined)[], separator = ' · '): Line {
  return parts
    .filter((part): part is Line => Boolean(part && part.length > 0))
    .flatMap((part, index) => (index === 0 ? part : [dim(separator), ...part]));
}

const LONGEST_PARAGRAPH = 8000;

type Wrapping = {
  readonly tone?: Tone /** Starts the first line; the others are indented to match. */;
  readonly lead?: Line;
};

export function wrap(text: string, width: number, { tone, lead = [] }: Wrapping = {}): Line[] {
  const indent = widthOf(lead);
  const room = Math.max(2, width - indent);
  const shown = text.length > LONGEST_PARAGRAPH ? `${text.slice(0, LONGEST_PARAGRAPH)}…` : text;
  return shown
    .split(/\r?\n/)
    .map(printable)
    .flatMap((paragraph) =>
      cells(paragraph) <= room ? paragraph : wrapAnsi(paragraph, room, { hard: true }).split('\n'),
    )
    .map((piece, index) => [...(index === 0 ? lead : [' '.repeat(indent)]), toned(tone, piece)]);
}

/** Keeps the first `count` lines, and shows that there were more. */
export function atMost(count: number, lines: readonly Line[]): Line[] {
  return lines
    .slice(0, count)
    .map((line, index) => (index === count - 1 && lines.length > count ? [...line, '…'] : line));
}

/** Always `count` lines, so that what lies below does not move. */
export function exactly(count: number, lines: readonly Line[]): Line[] {
  const kept = atMost(count, lines);
  return Array.from({ length: count }, (_, index) => kept[index] ?? BLANK);
}

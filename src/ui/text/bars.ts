// Bars in block characters, eight steps to a cell.
import type { Both } from '../../model/sides.ts';
import type { Tone } from '../theme.ts';

const RISING = ' ▁▂▃▄▅▆▇█';
const STEPS = 8;

export type Glyph = { readonly text: string; readonly tone?: Tone };

/** Anything above zero shows. */
function steps(share: number, cells: number): number {
  return share > 0 ? Math.max(1, Math.round(Math.min(1, share) * cells * STEPS)) : 0;
}

const inCell = (filled: number, cell: number) => Math.max(0, Math.min(STEPS, filled - cell * STEPS));

/** A rule rather than a block, so that bars on neighbouring lines stay apart. */
export function sidewaysBar(share: number, width: number): string {
  const halves = Math.ceil(steps(share, width) / (STEPS / 2));
  return '━'.repeat(halves >> 1) + '╸'.repeat(halves % 2);
}

const linesOf = <Cell>(height: number, line: (cell: number) => Cell[]) =>
  Array.from({ length: height }, (_, index) => line(height - 1 - index));

/** One upright bar for each value, as lines from the top down. */
export function uprightBars(values: readonly number[], height: number, toneOf: (index: number) => Tone): Glyph[][] {
  const most = Math.max(...values);
  const filled = values.map((value) => steps(value / most, height));
  return linesOf(height, (cell) =>
    filled.map((each, index) => ({ text: RISING.charAt(inCell(each, cell)), tone: toneOf(index) })),
  );
}

/** Without colour, what one side has over the other is drawn as a diff marks it. */
export const PLAIN_EXCESS: Both<string> = { old: '-', new: '+' };

/**
 * Two histograms over each other. What they share is dim, and what one has over the other is in that side's colour.
 * A cell has only one colour, so the cell in which they part goes to whichever fills more of it.
 */
export function overlaidBars(shares: Both<readonly number[]>, height: number, colour: boolean): Glyph[][] {
  const most = Math.max(...shares.old, ...shares.new);
  const bins = shares.old.map((before, bin) => {
    const after = shares.new[bin] ?? 0;
    const [shared, top] = [Math.min(before, after), Math.max(before, after)].map((share) =>
      steps(share / most, height),
    );
    return { shared: shared ?? 0, top: top ?? 0, side: before > after ? ('old' as const) : ('new' as const) };
  });
  return linesOf(height, (cell) =>
    bins.map(({ shared, top, side }): Glyph => {
      const filled = inCell(top, cell);
      const text = RISING.charAt(filled);
      if (inCell(shared, cell) * 2 >= filled) return { text, tone: 'dim' };
      return { text: colour ? text : PLAIN_EXCESS[side], tone: side };
    }),
  );
}

/** Joins neighbours of one tone, so that a line takes few escape sequences. */
export function runsOf(glyphs: readonly Glyph[]): Glyph[] {
  const runs: { text: string; tone?: Tone }[] = [];
  for (const glyph of glyphs) {
    const last = runs.at(-1);
    // A space looks the same in any tone but the cursor's.
    if (last && (last.tone === glyph.tone || (glyph.text === ' ' && last.tone !== 'cursor'))) last.text += glyph.text;
    else runs.push({ ...glyph });
  }
  return runs;
}

import { SIDES } from '../../model/sides.ts';
import type { Distribution } from '../../present/display/distribution.ts';
import { dim, type Line, spread, toned } from '../text/line.ts';

const RISING = ' ▁▂▃▄▅▆▇█';
const WIDENING = ' ▏▎▍▌▋▊▉█';
const STEPS = 8;

/** The cells left of a distribution, which name its sides. */
export const CHART_MARGIN = 4;

/** Anything above zero shows. */
function steps(share: number, cells: number): number {
  return share > 0 ? Math.max(1, Math.round(Math.min(1, share) * cells * STEPS)) : 0;
}

const glyph = (glyphs: string, filled: number) => glyphs[Math.max(0, Math.min(STEPS, filled))];

export function bar(share: number, width: number): string {
  const filled = steps(share, width);
  return Array.from({ length: width }, (_, cell) => glyph(WIDENING, filled - cell * STEPS)).join('');
}

export function progressBar(fraction: number, width: number): Line {
  const filled = Math.round(Math.max(0, Math.min(1, fraction)) * width);
  return [toned('accent', '━'.repeat(filled)), dim('─'.repeat(width - filled))];
}

/** One upright bar for each value, as lines from the top down. */
export function uprightBars(values: readonly number[], height: number, most = Math.max(...values)): string[] {
  return Array.from({ length: height }, (_, line) =>
    values.map((value) => glyph(RISING, steps(value / most, height) - (height - 1 - line) * STEPS)).join(''),
  );
}

/** Old above new, on one scale, with the ends of the axis under them. */
export function distributionLines({ shares, tallest, ticks }: Distribution, height: number): Line[] {
  const indent = ' '.repeat(CHART_MARGIN);
  return [
    ...SIDES.flatMap((side) =>
      uprightBars(shares[side], height, tallest).map((text, line) => [
        toned(side, `${line === height - 1 ? side.padEnd(CHART_MARGIN) : indent}${text}`),
      ]),
    ),
    spread([dim(`${indent}${ticks[0]}`)], [dim(ticks.at(-1) ?? '')], CHART_MARGIN + shares.old.length),
  ];
}

import type { Both } from '../../model/sides.ts';
import { SIDES } from '../../model/sides.ts';
import { dim, type Line, spread, toned } from '../text/line.ts';

const RISING = ' ▁▂▃▄▅▆▇█';
const WIDENING = ' ▏▎▍▌▋▊▉█';
const STEPS = 8;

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

/** The share of values up to `x`, taking them to be spread evenly between two quantiles. */
function shareUpTo(quantiles: readonly number[], x: number): number {
  const index = quantiles.findLastIndex((quantile) => quantile <= x);
  const [below, above] = [quantiles[index], quantiles[index + 1]];
  if (below === undefined) return 0;
  return above === undefined ? 1 : (index + (x - below) / (above - below)) / (quantiles.length - 1);
}

const axisLabel = (value: number) => String(Number(value.toPrecision(6)));

/** Both sides' histograms on one scale. The outermost quantiles are left off, or one outlier would flatten the rest. */
export function distributionLines(quantiles: Both<readonly number[]>, width: number, height: number): Line[] {
  const inner = SIDES.flatMap((side) => quantiles[side].slice(1, -1));
  const shown = new Set(inner).size > 1 ? inner : [...quantiles.old, ...quantiles.new];
  const [low, high] = [Math.min(...shown), Math.max(...shown)];
  const bins = width - 4;
  if (!(high > low) || bins < 8) return [];
  const edge = (bin: number) => low + ((high - low) * (bin - 0.5)) / (bins - 1);
  const histograms = SIDES.map((side) =>
    Array.from(
      { length: bins },
      (_, bin) => shareUpTo(quantiles[side], edge(bin + 1)) - shareUpTo(quantiles[side], edge(bin)),
    ),
  );
  const most = Math.max(...histograms.flat());
  return [
    ...SIDES.flatMap((side, index) =>
      uprightBars(histograms[index] ?? [], height, most).map((text, line) => [
        toned(side, `${line === height - 1 ? side : '   '} ${text}`),
      ]),
    ),
    spread([dim(`    ${axisLabel(low)}`)], [dim(axisLabel(high))], width),
  ];
}

import type { Glyph } from '../text/bars.ts';
import { widest, widthOf } from '../text/width.ts';
import { Glyphs, Line } from './text.tsx';

/** Upright bars, as lines from the top down. */
export function Bars({ lines }: { readonly lines: readonly (readonly Glyph[])[] }) {
  return lines.map((glyphs, index) => (
    <Line key={index}>
      <Glyphs glyphs={glyphs.slice(0, Math.max(1, glyphs.findLastIndex(({ text }) => text !== ' ') + 1))} />
    </Line>
  ));
}

type Props = {
  /** At even steps, from one end to the other. */
  readonly labels: readonly string[];
  readonly width: number;
};

/** A rule with ticks, and their labels under it. Those in between are left out when they would touch. */
export function Axis({ labels: all, width }: Props) {
  const crowded = (widest(all) + 2) * 1.5 * (all.length - 1) > width;
  const labels = crowded ? all.filter((_, index) => index === 0 || index === all.length - 1) : all;
  const places = labels.map((_, index) => Math.round((index * (width - 1)) / Math.max(1, labels.length - 1)));
  const rule = Array.from({ length: width }, (_, cell) => (places.includes(cell) ? '┬' : '─')).join('');
  const text = labels.reduce((line, label, index) => {
    const start = Math.min((places[index] ?? 0) - (widthOf(label) >> 1), width - widthOf(label));
    return `${line}${' '.repeat(Math.max(index > 0 ? 1 : 0, start - widthOf(line)))}${label}`;
  }, '');
  return (
    <>
      <Line tone="dim">{rule}</Line>
      <Line tone="dim">{text}</Line>
    </>
  );
}

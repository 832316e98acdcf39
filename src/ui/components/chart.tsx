import { Transform } from 'ink';
import type { Glyph } from '../text/bars.ts';
import { widest, widthOf } from '../text/width.ts';
import { Glyphs, Line } from './text.tsx';

// Ink measures text on every frame, and is slow on anything but ASCII. So it is given letters, which become the blocks
// as the line is written.
const BLOCKS = '▁▂▃▄▅▆▇█·';
const LETTERS = 'ABCDEFGHI';
const asLetter = (glyph: Glyph): Glyph => ({ ...glyph, text: LETTERS[BLOCKS.indexOf(glyph.text)] ?? glyph.text });
const asBlocks = (line: string) => line.replace(/[A-I]/g, (letter) => BLOCKS.charAt(LETTERS.indexOf(letter)));

/** Lines of blocks, from the top down. */
export function Bars({ lines }: { readonly lines: readonly (readonly Glyph[])[] }) {
  return lines.map((glyphs, index) => {
    const length = Math.max(1, glyphs.findLastIndex(({ text }) => text !== ' ') + 1);
    return (
      <Transform key={index} transform={asBlocks}>
        <Glyphs glyphs={glyphs.slice(0, length).map(asLetter)} />
      </Transform>
    );
  });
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

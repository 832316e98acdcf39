import { type Both, both, SIDES } from '../../model/sides.ts';
import { pairText, valueText } from '../../present/display/clip.ts';
import { widthOf } from './width.ts';

type Value = string | null;

export function keyText(key: readonly Value[]): string {
  return key.map((value) => valueText(value)).join(', ');
}

/** Two values, cut around their difference to at most `width` cells. */
export function fittedPair(values: Both<Value>, width: number): Both<string> {
  const shown = pairText(values, Math.max(4, width));
  // Wide characters take two cells each.
  const tooWide = SIDES.some((side) => widthOf(shown[side]) > width);
  return tooWide ? pairText(values, Math.max(4, width >> 1)) : shown;
}

export type Parts = readonly [same: string, different: string, sameAgain: string];

/** A fitted pair, each value split around the characters that differ. */
export function splitPair(values: Both<Value>, width: number): Both<Parts> {
  const shown = fittedPair(values, width);
  if (values.old === null || values.new === null) return both((side) => ['', shown[side], '']);
  const [before, after] = [[...shown.old], [...shown.new]];
  const shortest = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shortest && before[start] === after[start]) start++;
  // Two numbers that end alike do so by chance.
  const numbers = SIDES.every((side) => /^-?[\d.]+$/.test(shown[side]));
  while (!numbers && end < shortest - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const parts = (text: string[]): Parts => [
    text.slice(0, start).join(''),
    text.slice(start, text.length - end).join(''),
    text.slice(text.length - end).join(''),
  ];
  return { old: parts(before), new: parts(after) };
}

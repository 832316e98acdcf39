import { type Both, both, SIDES } from '../../model/sides.ts';
import { pairText, valueText } from '../../present/display/clip.ts';
import { dim, type Line, toned, widthOf } from '../text/line.ts';

type Value = string | null;

export function keyText(key: readonly Value[]): string {
  return key.map((value) => valueText(value)).join(', ');
}

/** Two values, cut around their difference to at most `width` cells. */
export function fittedPair(values: Both<Value>, width: number): Both<string> {
  const shown = pairText(values, Math.max(4, width));
  // Wide characters take two cells each.
  const tooWide = SIDES.some((side) => widthOf([shown[side]]) > width);
  return tooWide ? pairText(values, Math.max(4, width >> 1)) : shown;
}

type Parts = readonly [same: string, different: string, sameAgain: string];

function split(values: Both<Value>, width: number): Both<Parts> {
  const shown = fittedPair(values, width);
  if (values.old === null || values.new === null) return both((side) => ['', shown[side], '']);
  const [before, after] = [[...shown.old], [...shown.new]];
  const shortest = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shortest && before[start] === after[start]) start++;
  while (end < shortest - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const parts = (text: string[]): Parts => [
    text.slice(0, start).join(''),
    text.slice(start, text.length - end).join(''),
    text.slice(text.length - end).join(''),
  ];
  return { old: parts(before), new: parts(after) };
}

const marked = ([same, different, sameAgain]: Parts): Line => [same, toned('mark', different), sameAgain];

/** Two values with the characters that differ marked. */
export function markedPair(values: Both<Value>, width: number): Both<Line> {
  const parts = split(values, width);
  return both((side) => marked(parts[side]));
}

/** Old above new, and under them carets, which show the difference where there is no colour. */
export function pairLines(values: Both<Value>, width: number): Line[] {
  const parts = split(values, width - 6);
  const carets = '^'.repeat(Math.max(widthOf([parts.old[1]]), widthOf([parts.new[1]])));
  return [
    ...SIDES.map((side) => ['  ', toned(side, side), ' ', ...marked(parts[side])]),
    [' '.repeat(6 + widthOf([parts.old[0]])), dim(carets)],
  ];
}

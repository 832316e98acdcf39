import { clip, showPair, showValue } from '../../model/format.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';
import { dim, type Line, toned, widthOf } from '../text/line.ts';

type Value = string | null;

const LONGEST_SHOWN = 2000;

export function valueText(value: Value): string {
  return showValue(value === null ? null : clip(value, LONGEST_SHOWN));
}

export function keyText(key: readonly Value[]): string {
  return key.map(valueText).join(', ');
}

/** Cuts huge values down to the stretch around their first difference, so that drawing them stays quick. */
function nearDifference({ old: before, new: after }: Both<Value>): Both<Value> {
  if (Math.max(before?.length ?? 0, after?.length ?? 0) <= LONGEST_SHOWN) return { old: before, new: after };
  let [shared, limit] = [0, before === null || after === null || before === after ? 0 : before.length];
  while (shared < limit) {
    const middle = Math.ceil((shared + limit) / 2);
    if (before?.slice(shared, middle) === after?.slice(shared, middle)) shared = middle;
    else limit = middle - 1;
  }
  const start = Math.max(0, shared - LONGEST_SHOWN / 2);
  const cut = (value: Value) => value && `${start ? '…' : ''}${clip(value.slice(start), LONGEST_SHOWN)}`;
  return { old: cut(before), new: cut(after) };
}

type Parts = readonly [same: string, different: string, sameAgain: string];

function split(values: Both<Value>, width: number): Both<Parts> {
  const near = nearDifference(values);
  // Wide characters take two cells each.
  const wide = SIDES.some((side) => widthOf([near[side] ?? '']) > (near[side] ?? '').length);
  const shown = showPair(near, Math.max(4, wide ? Math.floor(width / 2) : width));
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

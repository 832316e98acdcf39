// Values as people read them, cut to a length.
import { clip, showValue } from '../../model/format.ts';
import { type Both, both } from '../../model/sides.ts';

type Value = string | null;

/** A value is cut to this before it is escaped, so that a huge one is as quick to show as any other. */
const LONGEST_VALUE = 2000;

/** Compares by halves, which is far quicker on long text than a character at a time. */
function sharedLength(a: string, b: string): number {
  let [shared, most] = [0, Math.min(a.length, b.length)];
  while (shared < most) {
    const middle = Math.ceil((shared + most) / 2);
    if (a.slice(shared, middle) === b.slice(shared, middle)) shared = middle;
    else most = middle - 1;
  }
  // Two emoji may share their first half.
  return /[\ud800-\udbff]/.test(a.charAt(shared - 1)) ? shared - 1 : shared;
}

/** Cuts two values to `limit` characters around the first place where they differ, so that they never come to look alike. */
export function clipPair<T extends Value>(values: Both<T>, limit: number): Both<T | string> {
  const [before, after] = [values.old ?? '', values.new ?? ''];
  if (before.length <= limit && after.length <= limit) return both((side) => values[side]);
  const shared = before === after ? 0 : sharedLength(before, after);
  // The character that differs may be two long, and an ellipsis may stand on each side of it.
  const start = shared + 3 <= limit ? 0 : shared - Math.max(0, Math.min(limit >> 1, limit - 4));
  return both((side) => {
    const value = values[side];
    if (value === null) return value;
    return clip(start > 0 ? `…${value.slice(start).replace(/^\p{Cs}/u, '')}` : value, limit);
  });
}

export function valueText(value: Value, limit = LONGEST_VALUE): string {
  return clip(showValue(value && clip(value, LONGEST_VALUE)), limit);
}

/** Two values to be read side by side. */
export function pairText(values: Both<Value>, limit = LONGEST_VALUE): Both<string> {
  const near = clipPair(values, LONGEST_VALUE);
  const shown = both((side) => showValue(near[side]));
  return clipPair(shown, limit);
}

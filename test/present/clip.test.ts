import { expect, test } from 'vitest';
import { clipPair, pairText } from '../../src/present/display/clip.ts';

test('short values and nulls are left alone', () => {
  expect(clipPair({ old: 'abcd', new: null }, 4)).toEqual({ old: 'abcd', new: null });
  expect(pairText({ old: 'NULL', new: null })).toEqual({ old: "'NULL'", new: 'NULL' });
});

test.each([
  ['a letter', 'x', 'y'],
  ['an emoji', '🚚', '🚛'],
  ['a character that one side lacks', '', 'y'],
])('values that differ in %s never look alike, wherever it is', (_, before, after) => {
  for (const limit of [4, 5, 6, 20]) {
    for (let place = 0; place < 50; place++) {
      const around = (middle: string) => `${'a'.repeat(place)}${middle}${'z'.repeat(30)}`;
      const cut = clipPair({ old: around(before), new: around(after) }, limit);
      expect(cut.old, `${limit} ${place}`).not.toBe(cut.new);
      expect(Math.max(cut.old.length, cut.new.length)).toBeLessThanOrEqual(limit);
      expect(`${cut.old} ${cut.new}`).not.toMatch(/\p{Cs}/u);
    }
  }
});

test('a huge value is shown around its difference, with what would not show spelled out', () => {
  const around = (middle: string) => `${'a'.repeat(5e6)}${middle}${'z'.repeat(5e6)}`;
  expect(pairText({ old: around('\n'), new: around('-') }, 12)).toEqual({ old: '…aaaaaa\\nzz…', new: '…aaaaaa-zzz…' });
});

test('equal values are shown from their start', () => {
  const value = 'abcdefghij';
  expect(clipPair({ old: value, new: value }, 5)).toEqual({ old: 'abcd…', new: 'abcd…' });
});

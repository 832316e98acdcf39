import { inForms } from '../../../model/text-forms.ts';
import { bothPresent, commonest, type Fit, type Pair, type Pattern } from './pattern.ts';

const MANY_STARTS = 10;

const withoutSpace = (text: string) => text.replace(/[\s\u200b]+/g, '');
const sameButCase = (a: string, b: string) => inForms(a, ['caseless']) === inForms(b, ['caseless']);
const sameButSpace = (a: string, b: string) => withoutSpace(a) === withoutSpace(b);

/** To the case that more of the pairs went to. It cannot be undone. */
function recasing(pairs: readonly Pair[]): Fit['change'] {
  const count = (change: (text: string) => string) =>
    pairs.filter(bothPresent((old, next) => change(old) === next)).length;
  const [upper, lower] = [(text: string) => text.toUpperCase(), (text: string) => text.toLowerCase()];
  const change = count(upper) > count(lower) ? upper : lower;
  return (value, direction) => (direction === 1 ? change(value) : value);
}

export const textPatterns: readonly Pattern[] = [
  {
    kind: 'letter_case',
    appliesTo: ['text'],
    leastRows: 1,
    fits: (pairs) => [
      {
        explains: bothPresent(sameButCase),
        change: recasing(pairs),
        match: { pattern: 'letter_case' },
        striking: true,
      },
    ],
  },
  {
    kind: 'whitespace',
    appliesTo: ['text'],
    leastRows: 1,
    fits: () => [
      {
        explains: bothPresent(sameButSpace),
        match: { pattern: 'whitespace' },
        striking: true,
      },
    ],
  },
  {
    kind: 'letter_case',
    appliesTo: ['text'],
    leastRows: 1,
    fits: () => [
      {
        explains: bothPresent(
          (old, next) =>
            sameButCase(withoutSpace(old), withoutSpace(next)) && !sameButCase(old, next) && !sameButSpace(old, next),
        ),
        match: { pattern: 'case_and_whitespace' },
      },
    ],
  },
  {
    kind: 'truncated',
    appliesTo: ['text'],
    leastRows: 3,
    fits(pairs) {
      const starts = pairs.flatMap((pair) => (pair.new && pair.old?.startsWith(pair.new) ? pair.new : []));
      return commonest(starts.map((start) => [...start].length)).map(({ value: length, contested }) => ({
        explains: bothPresent((old, next) => old.startsWith(next) && [...next].length === length),
        match: { pattern: 'truncated_text', parameters: { length } },
        contested,
        // Among a few codes, one may well be the start of another.
        striking: new Set(starts).size >= MANY_STARTS,
      }));
    },
  },
];

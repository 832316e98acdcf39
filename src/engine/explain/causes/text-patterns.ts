import { bothPresent, dominant, type Pattern } from './pattern.ts';

const withoutSpace = (text: string) => text.replace(/[\s\u200b]+/g, '');

export const textPatterns: readonly Pattern[] = [
  {
    kind: 'letter_case',
    appliesTo: ['text'],
    leastRows: 1,
    fits: () => [
      {
        explains: bothPresent(
          (old, next) => old.toUpperCase() === next.toUpperCase() || old.toLowerCase() === next.toLowerCase(),
        ),
        match: { pattern: 'letter_case' },
      },
    ],
  },
  {
    kind: 'whitespace',
    appliesTo: ['text'],
    leastRows: 1,
    fits: () => [
      {
        explains: bothPresent((old, next) => withoutSpace(old) === withoutSpace(next)),
        match: { pattern: 'whitespace' },
      },
    ],
  },
  {
    kind: 'truncated',
    appliesTo: ['text'],
    leastRows: 3,
    fits: (pairs) =>
      dominant(pairs.flatMap((pair) => (pair.new && pair.old?.startsWith(pair.new) ? [[...pair.new].length] : []))).map(
        (length) => ({
          explains: bothPresent((old, next) => old.startsWith(next) && [...next].length === length),
          match: { pattern: 'truncated_text', parameters: { length } },
        }),
      ),
  },
];

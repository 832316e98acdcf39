import { inForms } from '../../../model/text-forms.ts';
import { bothPresent, dominant, type Pattern } from './pattern.ts';

const withoutSpace = (text: string) => text.replace(/[\s\u200b]+/g, '');
const sameButCase = (a: string, b: string) => inForms(a, ['caseless']) === inForms(b, ['caseless']);
const sameButSpace = (a: string, b: string) => withoutSpace(a) === withoutSpace(b);

export const textPatterns: readonly Pattern[] = [
  {
    kind: 'letter_case',
    appliesTo: ['text'],
    leastRows: 1,
    fits: () => [
      {
        explains: bothPresent(sameButCase),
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
        explains: bothPresent(sameButSpace),
        match: { pattern: 'whitespace' },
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
    fits: (pairs) =>
      dominant(pairs.flatMap((pair) => (pair.new && pair.old?.startsWith(pair.new) ? [[...pair.new].length] : []))).map(
        (length) => ({
          explains: bothPresent((old, next) => old.startsWith(next) && [...next].length === length),
          match: { pattern: 'truncated_text', parameters: { length } },
        }),
      ),
  },
];

import { plural } from '../../../model/format.ts';
import { bothPresent, dominant, type Pattern } from './pattern.ts';

const withoutSpace = (text: string) => text.replace(/[\s\u200b]+/g, '');

export const textPatterns: readonly Pattern[] = [
  {
    kind: 'letter_case',
    appliesTo: ['text'],
    leastRows: 1,
    summary: 'differ only in letter case',
    advice:
      'Look for an UPPER, LOWER or INITCAP on one side only, or a case-blind collation that picks another spelling.',
    fits: () => [
      {
        explains: bothPresent(
          (old, next) => old.toUpperCase() === next.toUpperCase() || old.toLowerCase() === next.toLowerCase(),
        ),
        evidence: 'differ only in letter case',
      },
    ],
  },
  {
    kind: 'whitespace',
    appliesTo: ['text'],
    leastRows: 1,
    summary: 'differ only in white space',
    advice: 'Look for a TRIM on one side only, or CHAR padding that was copied into a VARCHAR.',
    fits: () => [
      {
        explains: bothPresent((old, next) => withoutSpace(old) === withoutSpace(next)),
        evidence: 'differ only in white space',
      },
    ],
  },
  {
    kind: 'truncated',
    appliesTo: ['text'],
    leastRows: 3,
    summary: 'are the old value cut to a fixed length',
    advice: 'Look for a VARCHAR(n) or a SUBSTR that is shorter on the new side.',
    fits: (pairs) =>
      dominant(pairs.flatMap((pair) => (pair.new && pair.old?.startsWith(pair.new) ? [[...pair.new].length] : []))).map(
        (length) => ({
          explains: bothPresent((old, next) => old.startsWith(next) && [...next].length === length),
          evidence: `are the old value cut to ${plural(length, 'character')}`,
        }),
      ),
  },
];

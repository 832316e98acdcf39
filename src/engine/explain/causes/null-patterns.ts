import { commonest, type Pattern } from './pattern.ts';

const isEmpty = (shown: string | null) => shown === '' || shown === '[]';

export const nullPatterns: readonly Pattern[] = [
  {
    kind: 'null_to_default',
    appliesTo: ['text', 'array'],
    leastRows: 1,
    fits: () => [{ explains: (pair) => pair.old === null && isEmpty(pair.new), match: { pattern: 'null_to_empty' } }],
  },
  {
    kind: 'became_null',
    appliesTo: ['text', 'array'],
    leastRows: 1,
    fits: () => [{ explains: (pair) => isEmpty(pair.old) && pair.new === null, match: { pattern: 'empty_to_null' } }],
  },
  {
    kind: 'null_to_default',
    appliesTo: 'any',
    leastRows: 1,
    fits: (pairs) =>
      commonest(pairs.filter(({ old }) => old === null).map((pair) => pair.new)).map(
        ({ value: filler, contested }) => ({
          contested,
          striking: pairs.every((pair) => pair.new !== null),
          explains: (pair) => pair.old === null && pair.new === filler,
          match: { pattern: 'null_to_default', parameters: { value: filler } },
        }),
      ),
  },
  {
    kind: 'became_null',
    appliesTo: 'any',
    leastRows: 1,
    fits: (pairs) => [
      {
        explains: (pair) => pair.new === null && !isEmpty(pair.old),
        match: { pattern: 'became_null' },
        // Values that land in the wrong rows fill as many NULLs as they leave.
        striking: pairs.every((pair) => pair.old !== null),
      },
    ],
  },
];

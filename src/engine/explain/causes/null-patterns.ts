import { dominant, type Pattern } from './pattern.ts';

export const nullPatterns: readonly Pattern[] = [
  {
    kind: 'null_to_default',
    appliesTo: 'any',
    leastRows: 1,
    fits: (pairs) =>
      dominant(pairs.filter(({ old }) => old === null).map((pair) => pair.new)).map((filler) => ({
        explains: (pair) => pair.old === null && pair.new === filler,
        match: { pattern: 'null_to_default', parameters: { value: filler } },
      })),
  },
  {
    kind: 'became_null',
    appliesTo: 'any',
    leastRows: 1,
    fits: () => [{ explains: (pair) => pair.new === null, match: { pattern: 'became_null' } }],
  },
];

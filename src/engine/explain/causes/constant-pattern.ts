import { bothPresent, commonest, type Pattern } from './pattern.ts';

/** Several values that are all one now, as when a rate is written into the SQL. */
export const constantPattern: Pattern = {
  kind: 'became_constant',
  appliesTo: ['number', 'text', 'time'],
  leastRows: 5,
  fits: (pairs) =>
    commonest(pairs.map((pair) => pair.new)).flatMap(({ value, contested }) => {
      const explains = bothPresent((_, next) => next === value);
      // Values that land in the wrong rows take the commonest one away as often as they bring it.
      const isTraded = pairs.some(({ old }) => old === value);
      if (value === null || isTraded || new Set(pairs.filter(explains).map(({ old }) => old)).size < 2) return [];
      return { explains, contested, striking: true, match: { pattern: 'became_constant', parameters: { value } } };
    }),
};

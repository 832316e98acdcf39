import { clip, showValue } from '../../../model/format.ts';
import { dominant, type Pattern } from './pattern.ts';

export const nullPatterns: readonly Pattern[] = [
  {
    kind: 'null_to_default',
    appliesTo: 'any',
    leastRows: 1,
    summary: 'were NULL and are now one constant',
    advice: 'Look for a COALESCE or a column default that only the new model has.',
    fits: (pairs) =>
      dominant(pairs.filter(({ old }) => old === null).map((pair) => pair.new)).map((filler) => ({
        explains: (pair) => pair.old === null && pair.new === filler,
        evidence: `were NULL and are now ${clip(showValue(filler), 40)}`,
      })),
  },
  {
    kind: 'became_null',
    appliesTo: 'any',
    leastRows: 1,
    summary: 'had a value and are now NULL',
    advice: 'Look for a cast that fails quietly, a join that no longer matches, or a COALESCE that was dropped.',
    fits: () => [{ explains: (pair) => pair.new === null, evidence: 'had a value and are now NULL' }],
  },
];

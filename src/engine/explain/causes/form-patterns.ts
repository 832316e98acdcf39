// The same content, written another way.
import { agreement } from '../../../model/agreement.ts';
import { sameJson } from '../../../model/json-content.ts';
import { inForms } from '../../../model/text-forms.ts';
import { loosened } from '../../plan/rules.ts';
import { bothPresent, type Pattern } from './pattern.ts';

/** A bare number or word is JSON too, but hardly meant as such. */
const isDocument = (text: string) => /^\s*[[{]/.test(text);

export const formPatterns: readonly Pattern[] = [
  {
    kind: 'element_order',
    appliesTo: ['array', 'map', 'struct'],
    leastRows: 1,
    conclusive: true,
    fits(_, { rule }) {
      const unordered = loosened(rule, { compare: ['unordered'] });
      return [
        {
          explains: ({ raw }) => raw !== undefined && agreement(unordered, raw.old, raw.new, 0) !== 'different',
          match: { pattern: 'element_order' },
        },
      ];
    },
  },
  {
    kind: 'json_spelling',
    appliesTo: ['text'],
    leastRows: 1,
    conclusive: true,
    fits: () => [
      {
        explains: bothPresent((old, next) => isDocument(old) && sameJson(old, next)),
        match: { pattern: 'json_spelling' },
      },
    ],
  },
  {
    kind: 'element_order',
    appliesTo: ['text'],
    leastRows: 1,
    conclusive: true,
    fits: () => [
      {
        explains: bothPresent(
          (old, next) => isDocument(old) && sameJson(old, next, { unordered: true }) && !sameJson(old, next),
        ),
        match: { pattern: 'json_element_order' },
      },
    ],
  },
  {
    kind: 'unicode_form',
    appliesTo: ['text'],
    leastRows: 1,
    conclusive: true,
    fits: () => [
      {
        explains: bothPresent((old, next) => inForms(old, ['unicode']) === inForms(next, ['unicode'])),
        match: { pattern: 'unicode_form' },
      },
    ],
  },
];

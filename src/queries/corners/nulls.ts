import { type Corner, over } from './corner.ts';
import { NULL, WITH_NULL } from './operands.ts';

function extreme(name: 'greatest' | 'least'): Corner {
  return {
    id: `${name}_null`,
    group: 'nulls',
    title: `The ${name} of 1 and NULL`,
    sql: `${name}(1, ${NULL})`,
    rewrites: [`CASE WHEN 1 IS NOT NULL AND ${NULL} IS NOT NULL THEN ${name}(1, ${NULL}) END`],
    advice: `Some engines skip NULLs when they pick the ${name} value, and others return NULL.`,
    spots: [{ calls: [name] }],
    causes: ['null_to_default'],
  };
}

export const nullCorners: readonly Corner[] = [
  {
    id: 'regexp_no_match',
    group: 'nulls',
    title: 'regexp_extract with no match',
    sql: "regexp_extract('ab', '(x)', 1)",
    rewrites: ["nullif(regexp_extract('ab', '(x)', 1), '')"],
    advice: 'With no match, some engines give an empty text and others NULL.',
    spots: [{ calls: ['regexp_extract'] }],
    causes: ['null_to_default'],
  },
  extreme('greatest'),
  extreme('least'),
  {
    id: 'split_part_past_end',
    group: 'nulls',
    title: 'The third part of two',
    sql: "split_part('a,b', ',', 3)",
    advice: 'Past the last part, some engines give an empty text and others NULL.',
    spots: [{ calls: ['split_part'] }],
    causes: ['null_to_default'],
  },
  {
    id: 'null_order',
    group: 'nulls',
    title: 'The first of 1 and NULL in ascending order',
    sql: over(WITH_NULL, 'x', ' ORDER BY x LIMIT 1'),
    rewrites: [over(WITH_NULL, 'x', ' ORDER BY x NULLS FIRST LIMIT 1')],
    advice: 'Engines sort NULLs first or last, so a ranking may pick another row; state where they go.',
    spots: [{ code: /\border\s+by\b(?=[^()]{1,200}\))(?![^()]*\b(?:desc|nulls|range)\b)/g }],
    causes: ['became_null'],
  },
  {
    id: 'concat_null',
    rare: true,
    group: 'nulls',
    title: "'a' joined to NULL",
    sql: "concat('a', CAST(NULL AS VARCHAR(1)))",
    rewrites: ["concat_ws('', 'a', CAST(NULL AS VARCHAR(1)))"],
    advice: 'Some engines skip a NULL when they join texts, and others return NULL.',
    spots: [{ calls: ['concat'] }],
    causes: [],
  },
];

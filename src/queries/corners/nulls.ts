import { type Corner, over } from './corner.ts';
import { NULL, WITH_NULL } from './operands.ts';

function extreme(name: 'greatest' | 'least'): Corner {
  return {
    id: `${name}_null`,
    group: 'nulls',
    title: `The ${name} of 1 and NULL`,
    sql: `${name}(1, ${NULL})`,
    rewrites: [`CASE WHEN 1 IS NOT NULL AND ${NULL} IS NOT NULL THEN ${name}(1, ${NULL}) END`],
    advice: `Spark's ${name} skips NULLs and Trino's returns NULL; use \`CASE WHEN a IS NOT NULL AND b IS NOT NULL THEN ${name}(a, b) END\`.`,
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
    advice: "Spark's regexp_extract gives '' where Trino's gives NULL; use `nullif(regexp_extract(s, p, 1), '')`.",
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
    advice: "Past the last part, Spark's split_part gives '' and Trino's NULL; use `get(split(s, ','), n - 1)`.",
    spots: [{ calls: ['split_part'] }],
    causes: ['null_to_default'],
  },
  {
    id: 'null_order',
    group: 'nulls',
    title: 'The first of 1 and NULL in ascending order',
    sql: over(WITH_NULL, 'x', ' ORDER BY x LIMIT 1'),
    rewrites: [over(WITH_NULL, 'x', ' ORDER BY x NULLS FIRST LIMIT 1')],
    advice: 'Spark sorts NULLs first and Trino last, so row_number may pick another row; use `ORDER BY x NULLS LAST`.',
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
    advice: "concat with a NULL is NULL on Trino and Spark, while DuckDB's skips it; `a || b` is NULL on all three.",
    spots: [{ calls: ['concat'] }],
    causes: [],
  },
];

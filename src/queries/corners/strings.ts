import { type Corner, over } from './corner.ts';
import { TABBED, WITH_NULL } from './operands.ts';

const REGEXP_CALLS = ['regexp_extract', 'regexp_extract_all', 'regexp_like', 'regexp_replace', 'regexp_split', 'split'];

export const stringCorners: readonly Corner[] = [
  {
    id: 'substr_zero',
    group: 'strings',
    title: 'Two letters from position 0',
    sql: "substr('abc', 0, 2)",
    advice: "From position 0, Trino's substr gives '' and Spark's starts at 1; count from 1.",
    spots: [{ calls: ['substr', 'substring'], args: { 1: /^0$/ } }],
    causes: [],
  },
  {
    id: 'split_pattern',
    group: 'strings',
    title: "The first part of 'a.b', split at the dot",
    sql: "element_at(split('a.b', '.'), 1)",
    advice: "Spark's split takes a regular expression and Trino's plain text; use `split(s, '[.]')`.",
    spots: [{ calls: ['split'], args: { 1: /^'[^[]*[.|*+?^$()]/ } }],
    causes: [],
  },
  {
    id: 'backslash',
    group: 'strings',
    title: 'The length of a literal with a backslash',
    sql: "length('a\\nb')",
    rewrites: ["length('a' || chr(10) || 'b')"],
    advice: "Spark reads a backslash in a literal as an escape, which breaks patterns; use a raw literal, `r'\\d+'`.",
    spots: [{ calls: REGEXP_CALLS, args: { 1: /^'(?:[^\\]|\\\\)*\\[^\\]/ } }],
    causes: [],
  },
  {
    id: 'trim_tab',
    group: 'strings',
    title: "The length of 'a' and a tab, trimmed",
    sql: `length(trim(${TABBED}))`,
    advice:
      "Trino's trim removes all white space and Spark's only spaces; use `regexp_replace(s, r'^\\s+|\\s+$', '')`.",
    spots: [{ calls: ['trim', 'ltrim', 'rtrim'], arity: 1 }],
    causes: ['whitespace'],
  },
  {
    id: 'regexp_group',
    group: 'strings',
    title: 'regexp_extract with no group number',
    sql: "regexp_extract('ab', 'a(b)')",
    rewrites: ["regexp_extract('ab', 'a(b)', 1)"],
    advice: "Spark's regexp_extract returns group 1 and Trino's the whole match; use `regexp_extract(s, p, 0)`.",
    spots: [{ calls: ['regexp_extract', 'regexp_extract_all'], arity: 2 }],
    causes: [],
  },
  {
    id: 'hash_case',
    group: 'strings',
    title: 'An MD5 hash as text',
    sql: "md5('a')",
    rewrites: ["upper(md5('a'))"],
    advice: "Trino's to_hex writes capitals and Spark's md5 and sha2 do not; use `upper(md5(s))`.",
    spots: [{ calls: ['md5', 'sha1', 'sha2', 'sha256'] }],
    causes: ['letter_case'],
  },
];

export const arrayCorners: readonly Corner[] = [
  {
    id: 'array_index',
    group: 'arrays',
    title: 'Element [1] of 10, 20',
    sql: '(ARRAY[10, 20])[1]',
    rewrites: ['(ARRAY[10, 20])[1 + 1]'],
    advice: "Spark's brackets count from 0 and Trino's from 1; use `element_at(a, 1)`.",
    spots: [{ code: /(?<!\barray)(?<=[\w)\]`"])\[\s*\d+\s*\]/g }],
    causes: [],
  },
  {
    id: 'array_past_end',
    group: 'arrays',
    title: 'The third element of two',
    sql: 'element_at(ARRAY[10, 20], 3)',
    advice: "Past the end of an array, Spark's element_at fails and Trino's gives NULL; use `try_element_at(a, n)`.",
    spots: [{ calls: ['element_at'], args: { 1: /^[^']/ } }],
    causes: [],
  },
  {
    id: 'array_agg_null',
    group: 'arrays',
    title: 'How many of 1 and NULL array_agg keeps',
    sql: over(WITH_NULL, 'cardinality(array_agg(x))'),
    advice: "Spark's array_agg and collect_list drop NULLs; to keep them use `array_agg(struct(x)).x`.",
    spots: [{ calls: ['array_agg', 'collect_list'] }],
    causes: [],
  },
  {
    id: 'array_position',
    rare: true,
    group: 'arrays',
    title: 'The position of a value that is not there',
    sql: 'array_position(ARRAY[10, 20], 30)',
    advice: 'For a missing value, array_position gives 0 on Trino and Spark and NULL on DuckDB.',
    spots: [{ calls: ['array_position'] }],
    causes: [],
  },
];

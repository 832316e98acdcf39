import { type Corner, over } from './corner.ts';
import { TABBED, WITH_NULL } from './operands.ts';

const REGEXP_CALLS = ['regexp_extract', 'regexp_extract_all', 'regexp_like', 'regexp_replace', 'regexp_split', 'split'];

export const stringCorners: readonly Corner[] = [
  {
    id: 'substr_zero',
    group: 'strings',
    title: 'Two letters from position 0',
    sql: "substr('abc', 0, 2)",
    advice: 'Engines disagree on what position 0 of a text is; count from 1.',
    spots: [{ calls: ['substr', 'substring'], args: { 1: /^0$/ } }],
    causes: [],
  },
  {
    id: 'split_pattern',
    group: 'strings',
    title: "The first part of 'a.b', split at the dot",
    sql: "element_at(split('a.b', '.'), 1)",
    advice: 'Some engines split at a regular expression, and others at plain text.',
    spots: [{ calls: ['split'], args: { 1: /^'[^[]*[.|*+?^$()]/ } }],
    causes: [],
  },
  {
    id: 'backslash',
    group: 'strings',
    title: 'The length of a literal with a backslash',
    sql: "length('a\\nb')",
    rewrites: ["length('a' || chr(10) || 'b')"],
    advice: 'Some engines read a backslash in a literal as an escape, which breaks patterns.',
    spots: [{ calls: REGEXP_CALLS, args: { 1: /^'(?:[^\\]|\\\\)*\\[^\\]/ } }],
    causes: [],
  },
  {
    id: 'trim_tab',
    group: 'strings',
    title: "The length of 'a' and a tab, trimmed",
    sql: `length(trim(${TABBED}))`,
    advice: 'Some engines trim all white space, and others only spaces.',
    spots: [{ calls: ['trim', 'ltrim', 'rtrim'], arity: 1 }],
    causes: ['whitespace'],
  },
  {
    id: 'regexp_group',
    group: 'strings',
    title: 'regexp_extract with no group number',
    sql: "regexp_extract('ab', 'a(b)')",
    rewrites: ["regexp_extract('ab', 'a(b)', 1)"],
    advice: 'With no group number, some engines return group 1 and others the whole match; state the group.',
    spots: [{ calls: ['regexp_extract', 'regexp_extract_all'], arity: 2 }],
    causes: [],
  },
  {
    id: 'hash_case',
    group: 'strings',
    title: 'An MD5 hash as text',
    sql: "md5('a')",
    rewrites: ["upper(md5('a'))"],
    advice: 'Some engines write a hash in capitals, and others in lower case.',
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
    advice: 'Brackets count from 0 on some engines, and from 1 on others.',
    spots: [{ code: /(?<!\barray)(?<=[\w)\]`"])\[\s*\d+\s*\]/g }],
    causes: [],
  },
  {
    id: 'array_past_end',
    group: 'arrays',
    title: 'The third element of two',
    advice: 'Past the end of an array, some engines fail and others give NULL.',
    spots: [{ calls: ['element_at'], args: { 1: /^[^']/ } }],
    causes: [],
  },
  {
    id: 'array_agg_null',
    group: 'arrays',
    title: 'How many of 1 and NULL array_agg keeps',
    sql: over(WITH_NULL, 'cardinality(array_agg(x))'),
    advice: 'Some engines drop NULLs when they collect values into an array.',
    spots: [{ calls: ['array_agg', 'collect_list'] }],
    causes: [],
  },
  {
    id: 'array_position',
    rare: true,
    group: 'arrays',
    title: 'The position of a value that is not there',
    sql: 'array_position(ARRAY[10, 20], 30)',
    advice: 'The position of a missing value is 0 on some engines, and NULL on others.',
    spots: [{ calls: ['array_position'] }],
    causes: [],
  },
];

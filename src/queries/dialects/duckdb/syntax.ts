import { STANDARD_SYNTAX, type Syntax } from '../../written/tokens.ts';

const ESCAPING = /[eE]'[^'\\]*(?:(?:\\.|'')[^'\\]*)*'(?!')/.source;
const DOLLAR_TAG = /\$(?!\d)(?:\w|[^\p{ASCII}\p{Z}\p{Cf}])*\$/u.source;

export const syntax: Syntax = {
  ...STANDARD_SYNTAX,
  string: new RegExp(`${STANDARD_SYNTAX.string.source}|${ESCAPING}|(${DOLLAR_TAG}).*?\\1`, 'su'),
  name: /"[^"]*(?:""[^"]*)*"(?!")/,
  quote: new RegExp(`[eE]?'|"|${DOLLAR_TAG}`, 'u'),
  commentsNest: true,
};

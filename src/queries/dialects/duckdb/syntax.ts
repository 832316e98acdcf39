import { STANDARD_SYNTAX, type Syntax } from '../../written/tokens.ts';

const ESCAPING = /[eE]'[^'\\]*(?:(?:\\.|'')[^'\\]*)*'(?!')/.source;
const DOLLAR_TAG = /\$(?:[A-Za-z_\x80-\uffff][\w\x80-\uffff]*)?\$/.source;

export const syntax: Syntax = {
  ...STANDARD_SYNTAX,
  string: new RegExp(`${STANDARD_SYNTAX.string.source}|${ESCAPING}|(${DOLLAR_TAG}).*?\\1`, 's'),
  name: /"[^"]*(?:""[^"]*)*"(?!")/,
  quote: new RegExp(`[eE]?'|"|${DOLLAR_TAG}`),
  commentsNest: true,
};

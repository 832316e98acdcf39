import type { Syntax } from '../../written/tokens.ts';

export const syntax: Syntax = {
  // A backslash escapes, except in a raw string.
  string: /[rR]'[^']*'|[rR]"[^"]*"|'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"/s,
  name: /`[^`]*(?:``[^`]*)*`(?!`)/,
  quote: /[rR]?['"]|`/,
  // A backslash carries it over the end of a line.
  lineComment: /--[^\r\n]*(?:(?<=\\)\n[^\r\n]*)*/,
  // With a plus sign it starts a hint, which is read as code.
  commentStart: /\/\*(?!\+)/,
  commentsNest: true,
  symbol: /\*\//,
};

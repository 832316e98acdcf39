// Cuts SQL that a person wrote into tokens, by one engine's rules for quotes and comments. Any text can be cut.

/** Patterns that match at the start of a token. */
export type Syntax = {
  /** A whole string. */
  readonly string: RegExp;
  /** A whole quoted name. */
  readonly name: RegExp;
  /** What opens either. */
  readonly quote: RegExp;
  readonly lineComment: RegExp;
  readonly commentStart: RegExp;
  readonly commentsNest: boolean;
  /** Symbols of several characters whose end would otherwise start a comment. */
  readonly symbol?: RegExp;
};

export type Token = {
  /**
   * A `word` is a keyword, a bare name or digits, and a `name` is in quotes. What is `unclosed` is a quote with no
   * partner, or a comment that runs to the end of the text.
   */
  readonly type: 'space' | 'comment' | 'string' | 'name' | 'word' | 'symbol' | 'unclosed';
  readonly text: string;
  readonly offset: number;
  /** Of its first character, from 1. */
  readonly line: number;
};

export const STANDARD_SYNTAX: Syntax = {
  string: /'[^']*(?:''[^']*)*'(?!')/,
  name: /"[^"]*(?:""[^"]*)*"(?!")|`[^`]*(?:``[^`]*)*`(?!`)/,
  quote: /['"`]/,
  lineComment: /--[^\r\n]*/,
  commentStart: /\/\*/,
  commentsNest: false,
};

type Rule = readonly [Token['type'] | 'comment_start', RegExp];

function rulesOf({ string, name, quote, lineComment, commentStart, symbol }: Syntax): Rule[] {
  const rules: Rule[] = [
    ['space', /\s+/],
    ['comment', lineComment],
    ['comment_start', commentStart],
    ['string', string],
    ['name', name],
    ['unclosed', quote],
    // Anything but space and ASCII punctuation, other than _ and $.
    ['word', /[^\s\0-#%-/:-@[-^`{-\x7f]+/],
    ['symbol', symbol ? new RegExp(`${symbol.source}|[^]`) : /./s],
  ];
  return rules.map(([type, { source, flags }]) => [type, new RegExp(source, `${flags}y`)]);
}

function blockComment(sql: string, offset: number, syntax: Syntax): Pick<Token, 'type' | 'text'> {
  const marks = new RegExp(`\\*/${syntax.commentsNest ? `|${syntax.commentStart.source}` : ''}`, 'g');
  marks.lastIndex = offset + 2;
  for (let depth = 1; depth > 0; ) {
    const mark = marks.exec(sql);
    if (!mark) return { type: 'unclosed', text: sql.slice(offset) };
    depth += mark[0] === '*/' ? -1 : 1;
  }
  return { type: 'comment', text: sql.slice(offset, marks.lastIndex) };
}

/** For a reader that may stop early. */
export function* tokensIn(sql: string, syntax: Syntax): Iterable<Token> {
  const rules = rulesOf(syntax);
  for (let offset = 0, line = 1; offset < sql.length; ) {
    for (const [kind, pattern] of rules) {
      pattern.lastIndex = offset;
      const found = pattern.exec(sql)?.[0];
      if (!found) continue;
      const { type, text } = kind === 'comment_start' ? blockComment(sql, offset, syntax) : { type: kind, text: found };
      yield { type, text, offset, line };
      offset += text.length;
      line += text.split('\n').length - 1;
      break;
    }
  }
}

/** Every character is in one token. A dialect has its `syntax`. */
export const tokenize = (sql: string, syntax: Syntax): Token[] => [...tokensIn(sql, syntax)];

/** Neither space nor a comment. */
export const isCode = ({ type }: Token): boolean => type !== 'space' && type !== 'comment';

export const endOf = ({ offset, text }: Token): number => offset + text.length;

/** A bare word in lower case, or a symbol. Anything else gives ''. */
export function keyword(token: Token | undefined): string {
  return token?.type === 'word' || token?.type === 'symbol' ? token.text.toLowerCase() : '';
}

/** What a word or a quoted name calls a thing, in lower case. */
export function nameIn(token: Token | undefined): string | undefined {
  if (token?.type !== 'name') return token?.type === 'word' ? keyword(token) : undefined;
  const quote = token.text.charAt(0);
  return token.text
    .slice(1, -1)
    .replaceAll(quote + quote, quote)
    .toLowerCase();
}

export type Replacement = { readonly from: number; readonly to: number; readonly text: string };

/** The replacements must not overlap. */
export function replaced(sql: string, replacements: readonly Replacement[]): string {
  let result = '';
  let done = 0;
  for (const { from, to, text } of replacements.toSorted((a, b) => a.from - b.from)) {
    result += sql.slice(done, from) + text;
    done = to;
  }
  return result + sql.slice(done);
}

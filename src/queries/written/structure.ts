// The brackets, statements and WITH clauses of SQL that a person wrote.
import { Problem } from '../../model/errors.ts';
import { endOf, isCode, keyword, nameIn, type Syntax, type Token, tokensIn } from './tokens.ts';

/** An opening bracket holds what lies between it and its partner. */
export type Node = Token & { readonly inner?: readonly Node[]; readonly close?: Token };

/** Its message completes "The query …", and quotes nothing but keywords and brackets: the rest may be a secret. */
export class SqlFault extends Problem {
  constructor(complaint: string, at?: Token) {
    super('input', at ? `${complaint} (its line ${at.line})` : complaint);
  }
}

const PARTNERS = new Map(Object.entries({ '(': ')', '[': ']', '{': '}' }));
const CLOSING = new Set(PARTNERS.values());
const DEEPEST = 500;

/** Engines differ on which of these end a word, and so on whether the `$` or `E'` after one starts a string. */
function hidesQuote(sql: string, token: Token): boolean {
  const isBare = token.type === 'space' || token.type === 'word';
  return isBare && /(?! )[\p{Z}\p{Cf}](\$|\w['"])/u.test(sql.slice(token.offset, endOf(token) + 2));
}

/** The statements of a text, without spaces and comments. Throws a `SqlFault` unless all that opens is closed. */
export function statementsIn(sql: string, syntax: Syntax): Node[][] {
  // An engine may take it for the end of the text.
  if (sql.includes('\0')) throw new SqlFault('has a NUL character');
  const statements: Node[][] = [];
  const open: { bracket: Token; outer: Node[] }[] = [];
  let nodes: Node[] = [];
  for (const token of tokensIn(sql, syntax)) {
    if (hidesQuote(sql, token))
      throw new SqlFault('has an invisible character or an unusual space before a quote', token);
    if (!isCode(token)) continue;
    const word = keyword(token);
    if (token.type === 'unclosed') {
      throw new SqlFault(`has a ${token.text.startsWith('/') ? 'comment' : 'quote'} that is never closed`, token);
    } else if (PARTNERS.has(word)) {
      if (open.push({ bracket: token, outer: nodes }) > DEEPEST)
        throw new SqlFault(`has brackets more than ${DEEPEST} deep`, token);
      nodes = [];
    } else if (CLOSING.has(word)) {
      const last = open.pop();
      if (!last || PARTNERS.get(last.bracket.text) !== word)
        throw new SqlFault(`has a "${word}" that closes nothing`, token);
      last.outer.push({ ...last.bracket, inner: nodes, close: token });
      nodes = last.outer;
    } else if (word === ';') {
      if (open.length > 0) throw new SqlFault('has a semicolon inside brackets', token);
      statements.push(nodes);
      nodes = [];
    } else nodes.push(token);
  }
  const unclosed = open.at(-1)?.bracket;
  if (unclosed) throw new SqlFault(`has a "${unclosed.text}" that is never closed`, unclosed);
  return [...statements, nodes].filter(({ length }) => length > 0);
}

const QUERY_WORDS = new Set(['select', 'with', 'values', 'table', 'from', 'pivot', 'unpivot']);

export function startsQuery([first]: readonly Node[]): boolean {
  return keyword(first) === '(' ? startsQuery(first?.inner ?? []) : QUERY_WORDS.has(keyword(first));
}

export type Cte = { readonly name: string; readonly body: Node };

/** Splits a leading WITH clause from what follows it. */
export function splitWith(nodes: readonly Node[]): { ctes: Cte[]; recursive: boolean; rest: readonly Node[] } {
  const ctes: Cte[] = [];
  if (keyword(nodes[0]) !== 'with') return { ctes, recursive: false, rest: nodes };
  const recursive = keyword(nodes[1]) === 'recursive' && !['as', '('].includes(keyword(nodes[2]));
  let at = recursive ? 2 : 1;
  const skip = (...words: string[]) => {
    const found = words.every((word, index) => keyword(nodes[at + index]) === word);
    if (found) at += words.length;
    return found;
  };
  do {
    const name = nameIn(nodes[at++]);
    // Where AS may be left out, brackets after the name are its columns only if the body is still to come.
    if (['as', 'using', '('].includes(keyword(nodes[at + 1]))) skip('(');
    for (const words of [['using', 'key', '('], ['as'], ['not'], ['materialized']]) skip(...words);
    const body = nodes[at];
    if (name === undefined || !body || !skip('('))
      throw new SqlFault('has a WITH clause that is not a list of "name AS (query)"', body ?? nodes[0]);
    ctes.push({ name, body });
  } while (skip(','));
  return { ctes, recursive, rest: nodes.slice(at) };
}

/** Of brackets, the end of the closing one. */
export const endOfNode = (node: Node): number => endOf(node.close ?? node);

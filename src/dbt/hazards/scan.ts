// Just enough structure to find calls and the shape of a query in SQL that is full of Jinja and may not parse.
import { ESCAPING_SYNTAX } from '../../queries/dialects/syntaxes.ts';
import { STANDARD_SYNTAX, tokenize } from '../../queries/written/tokens.ts';

export type Token = { readonly text: string; readonly offset: number; readonly line: number };

/** The whole text, or what lies between a pair of brackets. */
export type Group = {
  /** Where the inside starts and ends in `Scan.text`. */
  readonly start: number;
  end: number;
  readonly outer?: Group;
  /** The token before the opening bracket: a function's name, if this is a call. */
  readonly before?: Token;
  /** Its own tokens. An inner group shows as its opening bracket. */
  readonly tokens: (Token & { readonly opens?: Group })[];
};

/** Both texts are in lower case, hold no comments, and have the source's line numbers. */
export type Scan = {
  readonly text: string;
  /** `text` with the inside of every string and quoted name blanked. */
  readonly code: string;
  /** The whole text first. */
  readonly groups: readonly Group[];
};

/** Stands before a model's name where the source has `{{ ref('model') }}`. */
export const REF = 'ref$';

const JINJA = /\{#[\s\S]*?(?:#\}|$)|\{%[\s\S]*?(?:%\}|$)|\{\{[\s\S]*?(?:\}\}|$)/g;

function withoutJinja(source: string): string {
  return source.replace(JINJA, (block) => {
    const lineEnds = block.replace(/[^\n]/g, '');
    if (!block.startsWith('{{')) return ` ${lineEnds}`;
    const model = /^\{\{-?\s*ref\(\s*(?:['"]\w+['"]\s*,\s*)?['"](\w+)['"]/.exec(block)?.[1];
    return `${model ? REF + model : 'jinja'}${lineEnds}`;
  });
}

const blank = (text: string) => text.replace(/[^\n]/g, ' ');

/** `backslashEscapes`: the SQL is for an engine, such as Spark, on which `\'` does not end a string. */
export function scanSql(source: string, backslashEscapes: boolean): Scan {
  const tokens = tokenize(withoutJinja(source).toLowerCase(), backslashEscapes ? ESCAPING_SYNTAX : STANDARD_SYNTAX);
  let group: Group = { start: 0, end: Infinity, tokens: [] };
  const groups = [group];
  let text = '';
  let code = '';
  for (const { type, text: value, offset, line } of tokens) {
    const quoted = type === 'string' || type === 'name';
    const isComment = type === 'comment' || (type === 'unclosed' && value.startsWith('/*'));
    text += isComment ? blank(value) : value;
    if (quoted) code += `${value[0]}${blank(value.slice(1, -1))}${value.at(-1)}`;
    else code += isComment ? blank(value) : value;
    if (type === 'space' || isComment) continue;
    if (value === '(' || value === '[') {
      const opens: Group = { start: offset + 1, end: Infinity, outer: group, before: group.tokens.at(-1), tokens: [] };
      group.tokens.push({ text: value, offset, line, opens });
      groups.push(opens);
      group = opens;
    } else if ((value === ')' || value === ']') && group.outer) {
      group.end = offset;
      group = group.outer;
    } else {
      group.tokens.push({ text: value, offset, line });
    }
  }
  return { text, code, groups };
}

/** A call's arguments, each on one line. */
export function argumentsOf({ start, end, tokens }: Group, { text }: Scan): string[] {
  if (tokens.length === 0) return [];
  const commas = tokens.filter((token) => token.text === ',').map(({ offset }) => offset);
  return [start - 1, ...commas].map((from, index) =>
    text
      .slice(from + 1, commas[index] ?? end)
      .trim()
      .replace(/\s+/g, ' '),
  );
}

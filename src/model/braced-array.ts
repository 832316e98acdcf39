// Arrays as PostgreSQL's CSV spells them: `{1,2}` and `{a,"b c",NULL}`. Every element is text, so the type says what it is.
import { type Json, parseJson } from './json-content.ts';
import type { Rule } from './rule.ts';

const ARRAY = /^(?:(?:\[-?\d+:-?\d+\])+=)?(\{.*\})$/s;
const TOKEN = /"([^"\\]*(?:\\.[^"\\]*)*)"|[^ \t\n\r"\\{},]+|[{},]/gsy;
const IN_JSON = new Map(Object.entries({ '{': '[', '}': ']', ',': ',', NULL: 'null' }));

/** Stricter than a driver's parser, which would take a damaged cell for a whole one. */
function elementsOf(text: string): Json | undefined {
  const inJson = (token: string, quoted?: string) =>
    IN_JSON.get(token) ?? JSON.stringify(quoted?.replace(/\\(.)/gs, '$1') ?? token);
  return parseJson(ARRAY.exec(text)?.[1]?.replace(TOKEN, inJson) ?? '');
}

function typed(rule: Rule, part: Json | undefined): Json | undefined {
  if (part === null) return null;
  if (rule.kind === 'array') {
    const items = Array.isArray(part) ? part.map((item) => typed(rule.element, item)) : undefined;
    return items?.every((item) => item !== undefined) ? items : undefined;
  }
  if (typeof part !== 'string') return undefined;
  if (rule.kind === 'number') return { number: part };
  if (rule.kind === 'boolean') return /^[tf]$/.test(part) ? part === 't' : undefined;
  const isJson = rule.kind === 'text' && Object.values(rule.types).some((type) => type.family === 'text' && type.json);
  // JSON's null would be taken for NULL.
  return isJson ? (parseJson(part) ?? undefined) : part;
}

export const bracedArrayJson = (rule: Rule, text: string): Json | undefined => typed(rule, elementsOf(text));

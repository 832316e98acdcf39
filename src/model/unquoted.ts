// Nested values as Athena's CSV spells them: `[a, b]` and `{k=1}`. Nothing is quoted, so only the type says what a part is.
import { type Json, parseJson } from './json-content.ts';
import type { Rule } from './rule.ts';

/** What stands between the brackets, cut at each comma and space outside inner ones. */
function partsOf(text: string, brackets: '[]' | '{}'): string[] | undefined {
  if (text.length < 2 || `${text[0]}${text.at(-1)}` !== brackets) return undefined;
  const inside = text.slice(1, -1);
  const parts: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of inside.matchAll(/[[\]{}]|, /g)) {
    if (token !== ', ') depth += '[{'.includes(token) ? 1 : -1;
    else if (depth === 0) {
      parts.push(inside.slice(start, index));
      start = index + token.length;
    }
  }
  return inside ? [...parts, inside.slice(start)] : [];
}

function objectOf(text: string, ruleOf: (key: string) => Rule | undefined): Json | undefined {
  const parts = partsOf(text, '{}');
  const entries = new Map<string, Json>();
  for (const part of parts ?? []) {
    const at = part.indexOf('=');
    const rule = at === -1 ? undefined : ruleOf(part.slice(0, at));
    const value = rule && unquotedJson(rule, part.slice(at + 1));
    if (value !== undefined) entries.set(part.slice(0, at), value);
  }
  return entries.size === parts?.length ? entries : undefined;
}

/** The plainest reading: every comma and space ends a part, and `null` is NULL. */
export function unquotedJson(rule: Rule, text: string): Json | undefined {
  if (text === 'null') return null;
  switch (rule.kind) {
    case 'number':
      return { number: text };
    case 'boolean':
      return /^(true|false)$/.test(text) ? text === 'true' : undefined;
    case 'array': {
      const items = partsOf(text, '[]')?.map((part) => unquotedJson(rule.element, part));
      return items?.every((item) => item !== undefined) ? items : undefined;
    }
    case 'map':
      return objectOf(text, () => rule.value);
    case 'struct':
      return objectOf(
        text,
        (key) => rule.fields.find(({ names }) => names.old.toLowerCase() === key.toLowerCase())?.rule,
      );
    default:
      return text;
  }
}

const bareLetters = (text: string) => [...text.toLowerCase().replace(/[\\":= ]/g, '')].sort().join('');

/** Whether `text` may be this spelling of a nested value, as shown, that holds a text which would need quotes. */
export function mayStandFor(text: string, shown: string): boolean {
  if (!/^[[{]/.test(text) || !/^[[{]/.test(shown)) return false;
  const quoted = shown.match(/"[^"\\]*(?:\\.[^"\\]*)*"/g) ?? [];
  if (!quoted.some((each) => /^"(null)?"$|, |[[\]{}=]/.test(each))) return false;
  // Some are JSON too, like `[1, 2]` for one text.
  return !text.includes('"') && (parseJson(text) === undefined || bareLetters(text) === bareLetters(shown));
}

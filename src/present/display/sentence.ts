import { formatCount } from '../../model/format.ts';

/** Words, a name or a value (`code`), or the label that opens a sentence (`strong`). Nothing in it is escaped. */
export type Phrase = string | { readonly kind: 'code' | 'strong'; readonly text: string };

export type Sentence = readonly Phrase[];

export const code = (text: string) => ({ kind: 'code', text }) as const;
export const strong = (text: string) => ({ kind: 'strong', text }) as const;

/** A sentence with lists in it, each cut to `most` items. */
export type Listing = (most: number) => Sentence;

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Sets as code each of `names` that stands by itself in `text`, and whatever `marked` captures. */
function withCode(text: string, names: readonly string[], marked?: string): Phrase[] {
  const present = names.filter((name) => text.includes(name)).sort((a, b) => b.length - a.length);
  const byName = `(?<=^|[\\s(\\[])(${present.map(escaped).join('|')})(?=$|[\\s)\\],.:;])`;
  const pattern = [present.length > 0 && byName, marked].filter(Boolean).join('|');
  if (!pattern) return [text];
  const phrases: Phrase[] = [];
  let end = 0;
  for (const match of text.matchAll(new RegExp(pattern, 'g'))) {
    phrases.push(text.slice(end, match.index), code(match[1] ?? match[2] ?? ''));
    end = match.index + match[0].length;
  }
  return [...phrases, text.slice(end)];
}

/** Text that may hold some of `names`, which would not be told from the words around them. */
export const naming = (text: string, names: readonly string[]): Phrase[] => withCode(text, names);

/** One of the product's own sentences, in which backticks mark SQL and settings, unless they are part of `names`. */
export const prose = (text: string, names: readonly string[] = []): Phrase[] => withCode(text, names, '`([^`]+)`');

export function commaSeparated(phrases: readonly Phrase[]): Phrase[] {
  return phrases.flatMap((phrase, index) => (index > 0 ? [', ', phrase] : [phrase]));
}

/** The first `most` of `items`, and a count of the rest. */
export function someOf(items: readonly Sentence[], most: number, separator = ', '): Phrase[] {
  const shown = items.slice(0, most).flatMap((item, index) => (index > 0 ? [separator, ...item] : item));
  const rest = `${formatCount(items.length - most)} more`;
  if (items.length <= most) return shown;
  return most === 0 ? ['not shown'] : [...shown, `${separator === ', ' ? ' ' : separator}and ${rest}`];
}

/** `a`, `b` and 12 more. */
export function nameList(names: readonly string[], most = Infinity): Phrase[] {
  return someOf(
    names.map((name) => [code(name)]),
    most,
  );
}

export function sentenceText(sentence: Sentence): string {
  return sentence.map((phrase) => (typeof phrase === 'string' ? phrase : phrase.text)).join('');
}

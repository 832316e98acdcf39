import { formatCount } from '../../model/format.ts';

/** Words, a name or a value (`code`), or the label that opens a sentence (`strong`). Nothing in it is escaped. */
export type Phrase = string | { readonly kind: 'code' | 'strong'; readonly text: string };

export type Sentence = readonly Phrase[];

export const code = (text: string) => ({ kind: 'code', text }) as const;
export const strong = (text: string) => ({ kind: 'strong', text }) as const;

/** One of the product's own sentences, in which backticks mark SQL and settings. */
export function prose(text: string): Phrase[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? code(part) : part));
}

export function commaSeparated(phrases: readonly Phrase[]): Phrase[] {
  return phrases.flatMap((phrase, index) => (index > 0 ? [', ', phrase] : [phrase]));
}

/** `a`, `b` and 12 more. */
export function nameList(names: readonly string[], most = Infinity): Phrase[] {
  const shown = commaSeparated(names.slice(0, most).map(code));
  return names.length > most ? [...shown, ` and ${formatCount(names.length - most)} more`] : shown;
}

export function sentenceText(sentence: Sentence): string {
  return sentence.map((phrase) => (typeof phrase === 'string' ? phrase : phrase.text)).join('');
}

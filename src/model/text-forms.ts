// The rules for text. SQL does as much of each as all engines do alike, and these decide the rest.
import { jsonContent } from './json-content.ts';

export const TEXT_FORMS = ['trimmed', 'unicode', 'caseless'] as const;
/** `unordered` is about the arrays in `json`. */
export type TextForm = (typeof TEXT_FORMS)[number] | 'json' | 'unordered';

/** What `trimmed` takes off both ends. The last is the no-break space. */
export const BLANKS = ' \t\n\r\u00a0';

function trimmed(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && BLANKS.includes(text.charAt(start))) start++;
  while (start < end && BLANKS.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

const APPLY: Record<(typeof TEXT_FORMS)[number], (text: string) => string> = {
  trimmed,
  unicode: (text) => text.normalize('NFC'),
  // Through upper case, so that ß meets SS. Engines lower İ to i, with or without a second dot.
  caseless: (text) => text.toLowerCase().toUpperCase().toLowerCase().replaceAll('i\u0307', 'i'),
};

export function inForms(text: string, forms: readonly TextForm[] = []): string {
  const plain = inPlainForms(text, forms);
  const content = forms.includes('json') ? jsonContent(plain, forms.includes('unordered')) : undefined;
  // Again, for the letters that were escaped.
  return content === undefined ? plain : inPlainForms(content, forms);
}

function inPlainForms(text: string, forms: readonly TextForm[]): string {
  const result = TEXT_FORMS.reduce((each, form) => (forms.includes(form) ? APPLY[form](each) : each), text);
  // A change of case can take a letter apart again.
  return forms.includes('unicode') ? APPLY.unicode(result) : result;
}

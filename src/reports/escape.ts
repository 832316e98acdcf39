import { printable } from '../model/format.ts';

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  // XML has no way to write these two.
  '\ufffe': '\\ufffe',
  '\uffff': '\\uffff',
};

/** One line of text for HTML or XML, in an element or in a double-quoted attribute. */
export function escapeMarkup(text: string): string {
  return printable(text).replace(/[&<>"\ufffe\uffff]/g, (char) => ENTITIES[char] ?? char);
}

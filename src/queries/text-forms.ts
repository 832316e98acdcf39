// The rules for text, as far as SQL takes them. Texts that come out the same agree by model/text-forms.ts.
import type { ColumnType } from '../model/column-type.ts';
import { BLANKS, type TextForm } from '../model/text-forms.ts';
import type { Dialect } from './dialect.ts';

export function storedText(dialect: Dialect, value: string, type: ColumnType): string {
  return type.family === 'text' && type.json ? dialect.jsonText(value) : dialect.text(value);
}

/** Not every engine has Unicode's normal forms, so such texts are read and judged. */
export function textInForms(dialect: Dialect, text: string, forms: readonly TextForm[] = []): string {
  const trimmed = forms.includes('trimmed') ? dialect.trim(text, BLANKS) : text;
  return forms.includes('caseless') ? dialect.lowerCase(trimmed) : trimmed;
}

/** `emptyArrays`: where the text stands for an array, the spellings of one with no elements. */
export function emptyAsNull(
  dialect: Dialect,
  value: string,
  type: ColumnType,
  trimmed: boolean,
  emptyArrays: readonly string[],
): string {
  if (type.family === 'array') return `CASE WHEN ${dialect.array.length(value)} > 0 THEN ${value} END`;
  if (type.family !== 'text') return value;
  const text = textInForms(dialect, storedText(dialect, value, type), trimmed || type.padded ? ['trimmed'] : []);
  const filled = [`length(${text}) > 0`, ...emptyArrays.map((empty) => `${text} <> ${dialect.string(empty)}`)];
  return `CASE WHEN ${filled.join(' AND ')} THEN ${value} END`;
}

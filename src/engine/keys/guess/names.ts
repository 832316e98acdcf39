import { isInteger } from '../../../model/column-type.ts';
import { isNested } from '../../../model/rule.ts';
import { SIDES } from '../../../model/sides.ts';
import type { Column } from '../../../queries/scan.ts';

const KEY_WORDS =
  /^(id|uuid|guid|key|pk|sk|number|num|no|nr|nbr|seq|sequence|line|code|sku|ref|version|idx|index|pos|position)$|(key|number|uuid)$/;
const MEASURE_WORDS =
  /^(amount|amt|qty|quantity|price|cost|total|sum|count|cnt|cents|units|value|balance|rate|score|weight|speed|distance|delay|duration|length|height|size|age|temperature|revenue|tax|discount|comment|description|notes?|remarks?|text|message|updated|modified|loaded)$/;

/** In the name of a date or a timestamp, they say when the row was last written. */
const UPDATE_WORDS =
  /^(update|changed?|edited|synced|sync|refreshed|ingested|ingestion|load|write|written|etl|mtime|lastmodified|lastupdated)$/;

export function wordsOf(name: string): string[] {
  return name
    .replace(/(\p{Ll}|\d)(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})/gu, '$1$3 $2$4')
    .toLowerCase()
    .split(/[^\p{L}]+/u);
}

export function hasIdWord({ name }: Column): boolean {
  return wordsOf(name).includes('id');
}

/** Exports often turn integer ids into floats, so a fractional column named like an id may still be one. */
export function mayBeKey(column: Column): boolean {
  const { rule } = column;
  if (rule.kind !== 'number') return !isNested(rule);
  return SIDES.some((side) => isInteger(rule.types[side])) || hasIdWord(column);
}

export const NAMED_LIKE_A_KEY = 0;
export const LABEL_OR_DATE = 1;
/** Timestamps make nearly any combination unique by accident. */
export const TIMESTAMP = 2;
const PLAIN_NUMBER = 3;
export const MEASURE = 4;

/** Lower is more like a key. */
export function likeness(column: Column): number {
  const words = wordsOf(column.name);
  const { rule } = column;
  // The last word says what a column is: `tax_code` is a code, and `line_total` a total.
  if (hasIdWord(column) || KEY_WORDS.test(words.findLast(Boolean) ?? '')) return NAMED_LIKE_A_KEY;
  if (words.some((word) => MEASURE_WORDS.test(word) || (rule.kind === 'time' && UPDATE_WORDS.test(word))))
    return MEASURE;
  if (words.some((word) => KEY_WORDS.test(word))) return NAMED_LIKE_A_KEY;
  if (rule.kind === 'time' && SIDES.every((side) => rule.types[side].family === 'timestamp')) return TIMESTAMP;
  return rule.kind === 'number' ? PLAIN_NUMBER : LABEL_OR_DATE;
}

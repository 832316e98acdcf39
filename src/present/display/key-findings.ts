import { formatCount, formatEstimate } from '../../model/format.ts';
import type { KeyFinding, KeyResult } from '../../model/result.ts';
import { valueText } from './clip.ts';
import { code, commaSeparated, type Sentence } from './sentence.ts';

/** Each `title` follows the word "keys". */
export const KEY_FINDINGS: Record<KeyFinding, { readonly title: string; readonly noun: string }> = {
  only_old: { title: 'only in old', noun: 'missing' },
  only_new: { title: 'only in new', noun: 'phantom' },
  duplicates_old: { title: 'duplicated in old', noun: 'duplicated' },
  duplicates_new: { title: 'duplicated in new', noun: 'duplicated' },
};

/** The kinds of finding that have any keys. */
export function findingsOf(key: KeyResult | null | undefined): KeyFinding[] {
  return (Object.keys(KEY_FINDINGS) as KeyFinding[]).filter((finding) => key && key[finding] > 0);
}

/** Duplicates are always counted exactly. */
export function keyCount(key: KeyResult, count: KeyFinding | 'matched'): string {
  return formatEstimate(key[count], key.estimated && count !== 'duplicates_old' && count !== 'duplicates_new');
}

/** `0 → 12` */
export function duplicateCounts(key: KeyResult): string {
  return `${formatCount(key.duplicates_old)} → ${formatCount(key.duplicates_new)}`;
}

export function keySource({ source }: KeyResult): string {
  return source === 'dbt' ? 'from dbt' : source;
}

/** Some keys in a row, each in brackets if it has several columns. `limit` is for each value. */
export function keyExamples(keys: readonly (readonly (string | null)[])[], limit?: number): Sentence {
  return keys.flatMap((values, index) => {
    const shown = commaSeparated(values.map((value) => code(valueText(value, limit))));
    return [index > 0 ? ', ' : '', ...(values.length > 1 ? ['(', ...shown, ')'] : shown)];
  });
}

import type { TableResult } from '../../model/result.ts';
import { once } from '../once.ts';

/** Keeps the pattern that finds them within what a regular expression may hold. */
const LONGEST_NAME = 300;

/** A table's names that a sentence would swallow: with a space they read as words, and a backtick reads as a mark. */
export const oddNames = once(({ name, key, columns }: TableResult): string[] => {
  const names = new Set([name, ...(key?.columns ?? []), ...columns.map((column) => column.name)]);
  return [...names].filter((each) => /[\s`|]/.test(each) && each.length <= LONGEST_NAME);
});

// Which names are likely to be one table or one column.
import { isNumber, isTime } from '../../model/column-type.ts';
import type { ColumnFacts, TableFacts } from '../../model/facts.ts';
import { NAME_PLACEHOLDER } from '../../model/names.ts';
import { type Both, both, otherSide, SIDES } from '../../model/sides.ts';
import { wordsOf } from '../keys/guess/names.ts';
import { shareOfForm, type Types } from './proposals.ts';

/** `Order Total`, `orderTotal` and `order_total` are all `ordertotal`. */
export const bareName = (name: string): string =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** The pairs of names that differ only in how they are spelled, where each has no other such partner. */
export function respelled(names: Both<readonly string[]>): Both<string>[] {
  const like = (name: string) => both((side) => names[side].filter((each) => bareName(each) === bareName(name)));
  return names.old.flatMap((name) => {
    const { old, new: next } = like(name);
    return bareName(name) && old.length === 1 && next.length === 1 ? { old: name, new: next[0] as string } : [];
  });
}

/** `legacy_{name}`, if `longer` is `name` with whole words before or after it. */
export function patternAround(name: string, longer: string): string | undefined {
  const text = longer.toLowerCase();
  const wanted = name.toLowerCase();
  for (let at = text.indexOf(wanted); at >= 0 && text !== wanted; at = text.indexOf(wanted, at + 1)) {
    const [before, after] = [longer.slice(0, at), longer.slice(at + name.length)];
    if (!/[\p{L}\p{N}]$/u.test(before) && !/^[\p{L}\p{N}]/u.test(after)) return before + NAME_PLACEHOLDER + after;
  }
  return undefined;
}

/** From 0, for names that have nothing to do with each other, to 1. */
export function nameLikeness({ old, new: next }: Both<string>): number {
  if (bareName(old) === bareName(next)) return 1;
  const related = patternAround(old, next) ?? patternAround(next, old);
  return related ? Math.min(old.length, next.length) / Math.max(old.length, next.length) : 0;
}

/** How many words of one name are in the other, whole or shortened: 1 for `lat` and `latitude`. */
export function sharedWords({ old, new: next }: Both<string>): number {
  const begins = (word: string, start: string) => start.length >= 3 && word.startsWith(start);
  return wordsOf(old).filter((word) => wordsOf(next).some((other) => begins(word, other) || begins(other, word)))
    .length;
}

const COPY_WORD = /^(backup|bak|bkp|copy|tmp|temp|stg|staging|raw|test|dev|scratch|archive)$/;

/** One name has a word like `backup`, which the other lacks. */
export function namedLikeACopy(names: Both<string>): boolean {
  const words = both((side) => wordsOf(names[side]));
  return SIDES.some((side) =>
    words[side].some((word) => COPY_WORD.test(word) && !words[otherSide(side)].includes(word)),
  );
}

/** Most keys are on both sides, and more columns agree under them than differ for no known cause. */
export function holdsSameRows({ key, rows, columns }: TableFacts): boolean {
  if (!key || !rows) return false;
  const others = columns.filter(({ name, verdict }) => verdict !== 'missing' && !key.columns.includes(name));
  const agreeing = others.filter(
    ({ verdict, differing_rows }) => verdict !== 'not_compared' && 2 * differing_rows < key.matched,
  );
  // A constant keeps nothing of the old values, so it could be any table's.
  const isExplained = ({ plainCauses }: ColumnFacts) => plainCauses.some(({ kind }) => kind !== 'became_constant');
  const unexplained = others.filter((column) => !agreeing.includes(column) && !isExplained(column));
  return 2 * key.matched > Math.max(rows.old, rows.new) && agreeing.length > unexplained.length;
}

export function mayHoldTheSame({ old, new: next }: Types): boolean {
  if (!old || !next) return false;
  return old.family === next.family || (isNumber(old) && isNumber(next)) || (isTime(old) && isTime(next));
}

/** With this many values, two columns do not agree on most rows by chance. */
const MANY_VALUES = 10;
const MOSTLY = 0.8;

/** The rows in which two columns under trial agree, if that shows them to be one. */
export function agreeingRows(trial: ColumnFacts, matched: number): number | undefined {
  const { old, verdict, differing_rows } = trial;
  if (!old || verdict === 'not_compared') return undefined;
  const values = old.quantiles ? new Set(old.quantiles).size : Number(old.distinct ?? 0);
  const wrong = Math.round(differing_rows * (1 - shareOfForm(trial)));
  const allowed = values >= MANY_VALUES ? (1 - MOSTLY) * (matched - old.nulls) : 0;
  return values > 1 && matched >= MANY_VALUES && wrong <= allowed ? matched - differing_rows : undefined;
}

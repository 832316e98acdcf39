import type { ColumnPatterns, Matched } from '../../../model/causes.ts';
import type { Rule } from '../../../model/rule.ts';
import type { Both, Side } from '../../../model/sides.ts';
import type { Raw } from '../../../model/values.ts';

/** The two values of a differing row, as shown. `raw` is as the engines sent them. */
export type Pair = Both<Raw> & { readonly raw?: Both<Raw> };

/** What is known of the column besides its differing values. */
export type ColumnContext = {
  readonly name: string;
  readonly rule: Rule;
  /** The part of the shared rows with a value that differ. */
  readonly differing: number;
  /** The two sides have the same lowest and highest value. */
  readonly sameEnds: boolean;
};

type Match = Matched<ColumnPatterns>;

export type Fit = {
  explains(pair: Pair): boolean;
  readonly match: Match;
  /** No known difference between the engines has this effect. */
  readonly ownMaking?: boolean;
};

/** One way in which values go wrong. To add one, list it in its file and in `ColumnPatterns`, and word it in `present`. */
export type Pattern = {
  readonly kind: string;
  readonly appliesTo: readonly Rule['kind'][] | 'any';
  /** The fewest rows that make it more than chance. */
  readonly leastRows: number;
  /** No row meets it by chance, so it is named however few rows it explains. */
  readonly conclusive?: boolean;
  /** Other patterns meet it too, so it is tried only where none of them fits. */
  readonly lastResort?: boolean;
  /** The forms that it may take in these rows; the one that explains most of them is used. */
  fits(pairs: readonly Pair[], column: ColumnContext): Fit[];
};

/** Lifts a test of two values to a pair, which it never explains when a side is NULL. */
export function bothPresent(test: (old: string, next: string) => boolean): (pair: Pair) => boolean {
  return (pair) => pair.old !== null && pair.new !== null && test(pair.old, pair.new);
}

/** The commonest values first, with their counts. */
export function tally<T>(values: readonly T[]): [T, number][] {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/** Noise has a commonest value too, but one with rivals close behind. */
export const DOMINANCE = 4;

export function dominant<T>(values: readonly T[]): T[] {
  const [first, second] = tally(values);
  return first && first[1] >= DOMINANCE * (second?.[1] ?? 0) ? [first[0]] : [];
}

/** A fit for each direction: the new side made from the old value, and the reverse. */
export function eitherWay(derives: (from: string, to: string) => boolean, match: (side: Side) => Match): Fit[] {
  return [
    { explains: bothPresent(derives), match: match('new') },
    { explains: bothPresent((old, next) => derives(next, old)), match: match('old') },
  ];
}

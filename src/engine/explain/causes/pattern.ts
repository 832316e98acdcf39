import type { ColumnPatterns, Matched } from '../../../model/causes.ts';
import type { Rule } from '../../../model/rule.ts';
import type { Both, Side } from '../../../model/sides.ts';
import type { Raw } from '../../../model/values.ts';

/** The two values of a differing row, as shown. `raw` is as the engines sent them, and `hash` is its key's. */
export type Pair = Both<Raw> & { readonly raw?: Both<Raw>; readonly hash: string };

/** What is known of the column besides its differing values. */
export type ColumnContext = {
  readonly name: string;
  readonly rule: Rule;
  /** The part of the shared rows with a value that differ. */
  readonly differing: number;
  /** The two sides have the same lowest and highest value. */
  readonly sameEnds: boolean;
  /** Of numbers: each side's lowest and highest. */
  readonly ends?: Both<readonly number[]>;
};

export type Match = Matched<ColumnPatterns>;

export type Fit = {
  explains(pair: Pair): boolean;
  readonly match: Match;
  /** Other constants are nearly as common as its own, as they are in noise. */
  readonly contested?: boolean;
  /** Noise would not bring it about in more than a few rows. */
  readonly striking?: boolean;
  /** Does it to any value, or undoes it. That shows the rows which a second fault has hit too. */
  readonly change?: (value: string, direction: 1 | -1) => string;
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

/** The commonest value, if there is any. */
export function commonest<T>(values: readonly T[]): { value: T; contested: boolean }[] {
  const [first, second] = tally(values);
  return first ? [{ value: first[0], contested: first[1] < DOMINANCE * (second?.[1] ?? 0) }] : [];
}

/** A fit for each direction: the new side made from the old value, and the reverse, in that order. */
export function eitherWay(derives: (from: string, to: string) => boolean, match: (side: Side) => Match): Fit[] {
  return [
    { explains: bothPresent(derives), match: match('new') },
    { explains: bothPresent((old, next) => derives(next, old)), match: match('old') },
  ];
}

/** A cause and the rows that it explains. `column` is the other one of a swap or a follower. */
export type Explained = {
  readonly kind: string;
  readonly fit: Fit;
  readonly rows: readonly Pair[];
  readonly column?: string;
};

export function unexplainedBy(causes: readonly Explained[], pairs: readonly Pair[]): Pair[] {
  const explained = new Set(causes.flatMap(({ rows }) => rows));
  return pairs.filter((pair) => !explained.has(pair));
}

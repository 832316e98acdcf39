// A column that differs, as the search for links between columns sees it.
import type { Column } from '../../../queries/scan.ts';
import { placeOf } from '../../rows/hashes.ts';
import type { Evidence } from '../../verdict/verdict.ts';
import { plainCauses } from '../causes/column-causes.ts';
import { contextOf, pairsOf } from '../causes/context.ts';
import type { ColumnContext, Explained, KeyedPair } from '../causes/pattern.ts';

export type Differing = {
  readonly evidence: Evidence;
  readonly column: Column;
  readonly context: ColumnContext;
  /** The first of its differing rows, which are a fair sample. */
  readonly pairs: readonly KeyedPair[];
  /** All that were read. */
  readonly byHash: ReadonlyMap<string, KeyedPair>;
  readonly plain: readonly Explained[];
};

/** A row in which two columns differ. */
export type SharedRow = { readonly own: KeyedPair; readonly other: KeyedPair };

const MOST_PAIRS = 1500;

export function differingOf(evidence: Evidence, matched: number): Differing {
  const all = pairsOf(evidence);
  const [context, pairs] = [contextOf(evidence, matched), all.slice(0, MOST_PAIRS)];
  const byHash = new Map(all.map((pair) => [pair.hash, pair]));
  return { evidence, column: evidence.column, context, pairs, byHash, plain: plainCauses(context, pairs) };
}

export function sharedRows(pairs: readonly KeyedPair[], { byHash }: Differing): SharedRow[] {
  const rows: SharedRow[] = [];
  for (const own of pairs) {
    const other = byHash.get(own.hash);
    if (other) rows.push({ own, other });
  }
  return rows;
}

/** Those of the pairs for which it is known whether `other` differs too. */
export function knownTo({ evidence: { finding } }: Differing, pairs: readonly KeyedPair[]): readonly KeyedPair[] {
  const isKnown = ({ hash }: KeyedPair) => placeOf(hash) < finding.coverage;
  return pairs.slice(-1).every(isKnown)
    ? pairs
    : pairs.slice(
        0,
        pairs.findIndex((pair) => !isKnown(pair)),
      );
}

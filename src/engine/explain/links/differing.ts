// A column that differs, as the search for links between columns sees it.
import type { Column } from '../../../queries/scan.ts';
import { placeOf } from '../../rows/hashes.ts';
import type { Evidence } from '../../verdict/verdict.ts';
import { plainCauses } from '../causes/column-causes.ts';
import { contextOf, pairsOf } from '../causes/context.ts';
import type { ColumnContext, Explained, Pair } from '../causes/pattern.ts';

export type Differing = {
  readonly evidence: Evidence;
  readonly column: Column;
  readonly context: ColumnContext;
  /** The first of its differing rows, which are a fair sample. */
  readonly pairs: readonly Pair[];
  /** All that were read. */
  readonly byHash: ReadonlyMap<string, Pair>;
  readonly plain: readonly Explained[];
};

/** A row in which two columns differ. */
export type SharedRow = { readonly own: Pair; readonly other: Pair };

const MOST_PAIRS = 1500;

export function differingOf(evidence: Evidence, matched: number): Differing {
  const all = pairsOf(evidence);
  const [context, pairs] = [contextOf(evidence, matched), all.slice(0, MOST_PAIRS)];
  const byHash = new Map(all.map((pair) => [pair.hash, pair]));
  return { evidence, column: evidence.column, context, pairs, byHash, plain: plainCauses(context, pairs) };
}

export function sharedRows(pairs: readonly Pair[], { byHash }: Differing): SharedRow[] {
  const rows: SharedRow[] = [];
  for (const own of pairs) {
    const other = byHash.get(own.hash);
    if (other) rows.push({ own, other });
  }
  return rows;
}

/** Those of the pairs for which it is known whether `other` differs too. */
export function knownTo({ evidence: { finding } }: Differing, pairs: readonly Pair[]): readonly Pair[] {
  const isKnown = ({ hash }: Pair) => placeOf(hash) < finding.coverage;
  return pairs.slice(-1).every(isKnown)
    ? pairs
    : pairs.slice(
        0,
        pairs.findIndex((pair) => !isKnown(pair)),
      );
}

/** The column is wrong because of the `other`, in the rows that it `explains`. */
export type Link = {
  readonly kind: 'swapped_with' | 'follows';
  readonly other: Differing;
  explains(pair: Pair): boolean;
};

export function linkBy(kind: Link['kind'], other: Differing, holds: (row: SharedRow) => boolean): Link {
  return { kind, other, explains: (pair) => sharedRows([pair], other).some(holds) };
}

/** Another column, the first rows that the two share, and the part of the one that differs more which those make. */
export type Neighbour = { readonly other: Differing; readonly shared: readonly SharedRow[]; readonly overlap: number };

const PROBED = 150;

/** The columns that differ in some of the same rows, those that do in most first. */
export function neighboursOf(own: Differing, all: readonly Differing[]): Neighbour[] {
  const probe = own.pairs.slice(0, PROBED);
  const countOf = ({ evidence }: Differing) => evidence.finding.count;
  const distance = ({ other }: Neighbour) => Math.abs(all.indexOf(other) - all.indexOf(own));
  return all
    .flatMap((other) => {
      const known = other === own ? [] : knownTo(other, probe);
      const shared = sharedRows(known, other);
      const inBoth = (shared.length / known.length) * countOf(own);
      return shared.length > 0 ? { other, shared, overlap: inBoth / Math.max(countOf(own), countOf(other)) } : [];
    })
    .sort((a, b) => b.overlap - a.overlap || distance(a) - distance(b));
}

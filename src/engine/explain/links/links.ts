// Columns that are wrong because of another: swapped with it, or worked out from it.
import type { Raw } from '../../../model/values.ts';
import type { Column } from '../../../queries/scan.ts';
import type { KeyedPair } from '../causes/pattern.ts';
import { columnSubject, type SegmentSample } from '../segment-sample.ts';
import { type Differing, knownTo, type SharedRow, sharedRows } from './differing.ts';
import { formulaFor, type Operand, type Relation } from './formula.ts';
import { lookupFor } from './lookup.ts';

export type Link = {
  readonly kind: 'swapped_with' | 'follows';
  readonly other: Differing;
  /** The column's rows that it explains. */
  readonly rows: readonly KeyedPair[];
};

/** Another column, and how much of each one's first rows the two share. */
export type Neighbour = { readonly other: Differing; readonly shared: readonly SharedRow[]; readonly overlap: number };

const PROBED = 150;
const MOST_INPUTS = 8;
const LEAST_SWAPPED = 3;
const LEAST_FOLLOWING = 5;
const MOSTLY = 0.9;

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

function swapOf(own: Differing, neighbours: readonly Neighbour[]): Link | undefined {
  const isNumber = own.column.rule.kind === 'number';
  const same = (a: Raw, b: Raw) => a === b || (isNumber && a !== null && b !== null && Number(a) === Number(b));
  const isSwapped = ({ own, other }: SharedRow) => same(own.new, other.old) && same(own.old, other.new);
  for (const { other, shared: probed } of neighbours) {
    if (!probed.slice(0, LEAST_FOLLOWING).some(isSwapped)) continue;
    const shared = sharedRows(own.pairs, other);
    const rows = shared.filter(isSwapped).map((row) => row.own);
    // Two flags that are each wrong at random look swapped in half of the rows that they share.
    const isPlain =
      new Set(rows.map(({ old }) => old)).size >= 20 ||
      (rows.length >= MOSTLY * shared.length && 4 * rows.length >= Math.min(own.pairs.length, other.pairs.length));
    if (rows.length >= LEAST_SWAPPED && isPlain) return { kind: 'swapped_with', other, rows };
  }
  return undefined;
}

/** A NULL counts as 0. */
function operandsIn(sample: SegmentSample): [Column, Operand][] {
  return sample
    .coded('old')
    .filter(({ kind }) => kind === 'number')
    .map(({ column, codes, labels }) => [column, Float64Array.from(codes, (code) => Number(labels[code]))]);
}

/** One pattern of the column's own explains these rows. */
const hasOwnCause = ({ plain }: Differing, pairs: readonly KeyedPair[]) =>
  plain.some(({ fit }) => pairs.filter(fit.explains).length >= MOSTLY * pairs.length);

/** Each column's link, if it has one. A follower names the input at the start of its chain. */
export function linksAmong(
  neighbours: ReadonlyMap<Differing, readonly Neighbour[]>,
  sample: SegmentSample,
): Map<Differing, Link> {
  const all = [...neighbours.keys()];
  const operands = all.length > 1 ? operandsIn(sample) : [];
  const rowsOf = new Map(all.map((each) => [each, sample.rowsOf(columnSubject(each.evidence))]));

  function relation(own: Differing, input: Differing, rows: readonly SharedRow[]): Relation | undefined {
    const columns = [own.column, input.column];
    const thirds = operands.flatMap(([column, operand]) => (columns.includes(column) ? [] : [operand]));
    const formula = columns.every(({ rule }) => rule.kind === 'number')
      ? formulaFor(rows, thirds, rowsOf.get(own) ?? new Map())
      : undefined;
    return formula ?? lookupFor(rows, own.column, input.column, sample);
  }

  /** Most formulas can be turned round. Then the input is the one with a cause, the plainer formula, or the earlier place. */
  function following(own: Differing, { other, shared }: Neighbour): Link | undefined {
    const forward = shared.length >= LEAST_FOLLOWING && relation(own, other, shared);
    if (!forward) return undefined;
    const backward = relation(
      other,
      own,
      shared.map((row) => ({ own: row.other, other: row.own })),
    );
    const caused = (each: Differing, side: keyof SharedRow) =>
      Number(
        hasOwnCause(
          each,
          shared.map((row) => row[side]),
        ),
      );
    const lead =
      backward &&
      (caused(other, 'other') - caused(own, 'own') ||
        backward.rank - forward.rank ||
        all.indexOf(own) - all.indexOf(other));
    if (lead !== undefined && lead < 0) return undefined;
    return {
      kind: 'follows',
      other,
      rows: sharedRows(own.pairs, other)
        .filter(forward.holds)
        .map((row) => row.own),
    };
  }

  const links = new Map<Differing, Link>();
  const leadsTo = (from: Differing, to: Differing): boolean => {
    const link = links.get(from);
    return from === to || (link?.kind === 'follows' && leadsTo(link.other, to));
  };
  for (const [own, near] of neighbours) {
    const usable = own.column.relabelled ? [] : near.filter(({ other }) => !other.column.relabelled);
    let link = swapOf(own, usable);
    for (const neighbour of usable.slice(0, MOST_INPUTS)) {
      if (!leadsTo(neighbour.other, own)) link ??= following(own, neighbour);
    }
    if (link) links.set(own, link);
  }

  function fromStart(link: Link): Link {
    const earlier = link.kind === 'follows' ? links.get(link.other) : undefined;
    if (earlier?.kind !== 'follows') return link;
    const known = knownTo(earlier.other, link.rows);
    const isSameFault = sharedRows(known, earlier.other).length >= MOSTLY * known.length;
    return isSameFault ? fromStart({ ...link, other: earlier.other }) : link;
  }
  return new Map([...links].map(([own, link]) => [own, fromStart(link)]));
}

// Columns that are wrong because of another: swapped with it, or worked out from it.
import { groupBy } from '../../../model/group-by.ts';
import type { Pair } from '../causes/pattern.ts';
import type { SegmentSample } from '../segment-sample.ts';
import { type Differing, knownTo, type Link, type Neighbour } from './differing.ts';
import { followingIn } from './follows.ts';
import { swapOf } from './swap.ts';

type Links = ReadonlyMap<Differing, readonly Link[]>;

const MOST_TRIED = 8;
const MOSTLY = 0.9;

const isWrongIn = ({ hash }: Pair, { other }: Link) => other.byHash.has(hash);
const inputsOf = (links: Links, column: Differing) => links.get(column)?.filter(({ kind }) => kind === 'follows') ?? [];

function directLinks(neighbours: ReadonlyMap<Differing, readonly Neighbour[]>, sample: SegmentSample): Links {
  const following = followingIn([...neighbours.keys()], sample);
  const links = new Map<Differing, Link[]>();
  const leadsTo = (from: Differing, to: Differing): boolean =>
    from === to || inputsOf(links, from).some(({ other }) => leadsTo(other, to));
  for (const [own, near] of neighbours) {
    const usable = own.column.relabelled ? [] : near.filter(({ other }) => !other.column.relabelled);
    const swap = swapOf(own, usable);
    const found = swap ? [swap] : [];
    for (const { other, shared } of usable.slice(0, MOST_TRIED)) {
      const open = shared.filter((row) => !found.some((link) => isWrongIn(row.own, link)));
      const link = !leadsTo(other, own) && following(own, other, open);
      if (link) found.push(link);
    }
    links.set(own, found);
  }
  return links;
}

/** A link to a column that only follows others gives way to links to those. */
function fromStart(links: Links, own: Differing, link: Link): Link[] {
  const earlier = link.kind === 'follows' ? inputsOf(links, link.other) : [];
  const rows = earlier.reduce((pairs, { other }) => knownTo(other, pairs), own.pairs).filter(link.explains);
  const passedOn = rows.filter((pair) => earlier.some((each) => isWrongIn(pair, each)));
  if (earlier.length === 0 || passedOn.length < MOSTLY * rows.length) return [link];
  return earlier.flatMap((each) =>
    fromStart(links, own, { ...each, explains: (pair) => link.explains(pair) && isWrongIn(pair, each) }),
  );
}

/** Each column's links, one for each other column. */
export function linksAmong(neighbours: ReadonlyMap<Differing, readonly Neighbour[]>, sample: SegmentSample): Links {
  const direct = directLinks(neighbours, sample);
  return new Map(
    [...direct].map(([own, links]) => {
      const routes = groupBy(
        links.flatMap((link) => fromStart(direct, own, link)),
        ({ other }) => other.column.name,
      );
      // No formula was tried on a row in which two inputs are wrong, so it goes to both.
      const hasTwo = (pair: Pair) => routes.filter(([link]) => isWrongIn(pair, link)).length > 1;
      const merged = routes.map(([link, ...more]) => ({
        ...link,
        explains: (pair: Pair) =>
          isWrongIn(pair, link) && (hasTwo(pair) || [link, ...more].some((each) => each.explains(pair))),
      }));
      return [own, merged];
    }),
  );
}

import { isSmall } from '../keys/key-summary.ts';
import type { WayName } from '../limits.ts';
import type { QuerySession } from '../runner.ts';
import { byChecksums } from './checksum/checksum.ts';
import { byJoin } from './join/join.ts';
import type { RowSearch, Settled, Target, Way } from './search.ts';
import { byStream } from './stream/stream.ts';

/** Held rows are streamed from memory. */
const WAYS: Record<WayName, Way> = { held: byStream, checksum: byChecksums, join: byJoin, stream: byStream };

const allows = ({ limits, joins }: QuerySession, way: WayName) =>
  limits.ways.includes(way) && (way !== 'join' || joins);

/** Cheapest first. Checksums take three scans to find a row, which a join beats unless it is large and little differs. */
function waysFor({ session, keys, shared }: RowSearch): WayName[] {
  if (keys.held) return ['held'];
  const joinAtOnce = allows(session, 'join') && (isSmall(keys, session.limits) || shared.unlisted > 0);
  const order: WayName[] = joinAtOnce ? ['join', 'checksum', 'stream'] : ['checksum', 'join', 'stream'];
  // The stream settles whatever is left, so no column is ever dropped.
  return order.filter((way) => way === 'stream' || allows(session, way));
}

/** Yields every target, once. */
export async function* settle(search: RowSearch, targets: readonly Target[]): AsyncIterable<Settled> {
  const open = new Set(targets);
  for (const way of waysFor(search)) {
    if (open.size === 0) return;
    for await (const settled of WAYS[way](search, [...open])) {
      open.delete(settled.target);
      yield settled;
    }
  }
}

// Chooses the one-to-one mapping that the rows follow. It holds only the values that have a choice of partners.
import { Halt } from '../../../model/halt.ts';
import { type Both, both, otherSide, SIDES, type Side } from '../../../model/sides.ts';
import type { QuerySession } from '../../runner.ts';
import { eachInTurns, sortedInTurns } from './in-turns.ts';
import { idOf } from './labels.ts';
import { Numbering } from './numbering.ts';
import type { Meeting, PairLog } from './pair-log.ts';

/** The fields of a value: its rows, its partner's number plus one, and whether another partner was as good. */
const [ALL_ROWS, PARTNER, TIED] = [0, 1, 2];
/** The field of a pair. */
const ROWS = 0;

/** What a value comes to. Two that map to each other have the same `pair`, and one that maps to nothing has none. */
export type Mapped = { readonly pair?: number; readonly tied: boolean };

export class Mapping {
  readonly #values: Both<Numbering>;

  constructor(values: Both<Numbering>) {
    this.#values = values;
  }

  /** Gives nothing for a value that never had a choice. */
  of(side: Side, label: string): Mapped | undefined {
    const values = this.#values[side];
    const number = values.find(...idOf(label));
    if (number === -1) return undefined;
    const partner = values.get(number, PARTNER) - 1;
    const pair = side === 'old' ? number : partner;
    return { pair: partner === -1 ? undefined : pair, tied: values.get(number, TIED) === 1 };
  }

  follows(meeting: Meeting): boolean {
    const old = numberIn(this.#values, 'old', meeting);
    return old === -1 || this.#values.old.get(old, PARTNER) - 1 === numberIn(this.#values, 'new', meeting);
  }
}

const numberIn = (values: Both<Numbering>, side: Side, meeting: Meeting) =>
  values[side].find(meeting.high(side), meeting.low(side));

/** `onProgress` gets the share that is done. */
export async function chooseMapping(
  session: QuerySession,
  log: PairLog,
  onProgress: (done: number) => void,
): Promise<Mapping> {
  const most = session.limits.pairedValues;
  const values = both(() => new Numbering(3));
  const pairs = new Numbering(1);
  function hold(held: Numbering, first: number, second: number): number {
    const number = held.add(first, second);
    if (number >= most) throw new Halt({ kind: 'no_mapping', rows: most });
    return number;
  }

  // To tell that a value has one partner, each must be remembered, so they are taken a slice at a time.
  const slices = Math.ceil(log.size / (most / 2));
  for (let slice = 0; slice < slices; slice++) {
    for (const side of SIDES) {
      await findContested(
        log,
        side,
        (high) => high % slices === slice,
        (high, low) => hold(values[side], high, low),
      );
    }
    onProgress((slice + 1) / (slices + 1));
  }
  await log.forEach((meeting) => {
    if (numberIn(values, 'old', meeting) === -1 && numberIn(values, 'new', meeting) === -1) return;
    const old = values.old.add(meeting.high('old'), meeting.low('old'));
    const next = values.new.add(meeting.high('new'), meeting.low('new'));
    pairs.increase(hold(pairs, old, next), ROWS, meeting.rows);
    values.old.increase(old, ALL_ROWS, meeting.rows);
    values.new.increase(next, ALL_ROWS, meeting.rows);
  });
  await takePairs(session, values, pairs);
  return new Mapping(values);
}

/** Hands over the side's values that met two others, or that share a key with another. */
async function findContested(
  log: PairLog,
  side: Side,
  wanted: (high: number) => boolean,
  take: (high: number, low: number) => void,
): Promise<void> {
  const other = otherSide(side);
  const seen = new Numbering(2);
  await log.forEach((meeting) => {
    if (!wanted(meeting.high(side))) return;
    const fresh = seen.size;
    const number = seen.add(meeting.high(side), meeting.low(side));
    if (number === fresh) {
      seen.set(number, 0, meeting.high(other));
      seen.set(number, 1, meeting.low(other));
    }
    const samePartner = seen.get(number, 0) === meeting.high(other) && seen.get(number, 1) === meeting.low(other);
    if (meeting.varied || !samePartner) take(meeting.high(side), meeting.low(side));
  });
}

/**
 * The pair with the most rows goes first. Among equals it is the one that shuts out the fewest rows, and then the one
 * whose values have the lowest hash.
 */
async function takePairs(session: QuerySession, values: Both<Numbering>, pairs: Numbering): Promise<void> {
  const end = (pair: number, side: Side) => pairs.part(pair, side === 'old' ? 0 : 1);
  const partnerAt = (pair: number, side: Side) => values[side].get(end(pair, side), PARTNER) - 1;
  const [rivals, hashes] = [new Float64Array(pairs.size), new Float64Array(pairs.size)];
  await eachInTurns(session, pairs.size, (pair) => {
    const [old, next] = [end(pair, 'old'), end(pair, 'new')];
    rivals[pair] = values.old.get(old, ALL_ROWS) + values.new.get(next, ALL_ROWS);
    hashes[pair] =
      (values.old.part(old, 0) ^ values.new.part(next, 1)) * 2 ** 21 +
      ((values.old.part(old, 1) ^ values.new.part(next, 0)) >>> 11);
  });
  const byMerit = (a: number, b: number) =>
    pairs.get(b, ROWS) - pairs.get(a, ROWS) || (rivals[a] as number) - (rivals[b] as number);
  const order = await sortedInTurns(
    session,
    pairs.size,
    (a, b) => byMerit(a, b) || (hashes[a] as number) - (hashes[b] as number),
  );

  await eachInTurns(session, pairs.size, (at) => {
    const pair = order[at] as number;
    if (SIDES.some((side) => partnerAt(pair, side) !== -1)) return;
    for (const side of SIDES) values[side].set(end(pair, side), PARTNER, end(pair, otherSide(side)) + 1);
  });
  // Only now, since a pair may tie with one that was passed over before it.
  await eachInTurns(session, pairs.size, (pair) => {
    for (const side of SIDES) {
      const [own, partner] = [end(pair, side), partnerAt(pair, side)];
      if (partner === -1) continue;
      const taken = side === 'old' ? pairs.find(own, partner) : pairs.find(partner, own);
      if (taken === pair || byMerit(taken, pair) !== 0) continue;
      for (const each of SIDES) values[each].set(end(taken, each), TIED, 1);
    }
  });
}

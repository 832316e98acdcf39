// Gives rows partners that agree with them in every column, where no key says which belongs to which.
import { agreement, ascending, type Order, orderOf } from '../../model/agreement.ts';
import { allowedGapFor } from '../../model/allowed-gap.ts';
import { forgives, isNested, type Rule } from '../../model/rule.ts';
import { type Both, both, otherSide, SIDES, type Side } from '../../model/sides.ts';
import type { Raw } from '../../model/values.ts';

/** `floor` is the absolute difference that is forgiven near zero. */
export type PairedColumn = { readonly rule: Rule; readonly floor: number };
type Row = readonly Raw[];
type Entry = { readonly index: number; readonly row: Row; readonly orders: readonly Order[]; partner?: Entry };

/** Once one row is known to have no partner the sides differ, and the others get only this many tries each. */
const TRIES = 300;
const ROWS_TO_CHOOSE_BY = 200;

type Ordered = { readonly orders: readonly Order[] };

export const inOrder = (a: Ordered, b: Ordered): number =>
  a.orders.reduce<number>((sign, order, at) => sign || ascending(order, b.orders[at] ?? null), 0);

/** The first place in a list at which `reached` holds, given that it holds from there on. */
function firstWhere<Item>(items: readonly Item[], reached: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (reached(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** `at` is the column's place in a row, and `place` its place among the orders. */
function agreesIn({ rule, floor }: PairedColumn, at: number, place: number): (old: Entry, next: Entry) => boolean {
  const allowedAt = rule.kind === 'number' ? allowedGapFor(rule, floor) : undefined;
  return (old, next) => {
    const [a, b] = [old.orders[place], next.orders[place]];
    // One row is tried against many, so plain cases are decided on the numbers that were read for sorting.
    if (allowedAt && typeof a === 'number' && typeof b === 'number') {
      const larger = Math.max(Math.abs(a), Math.abs(b));
      const excess = Math.abs(a - b) - allowedAt(larger);
      if (Math.abs(excess) > 8 * Number.EPSILON * larger && larger < Number.MAX_VALUE) return excess < 0;
    }
    return agreement(rule, old.row[at] ?? null, next.row[at] ?? null, floor) !== 'different';
  };
}

/** Rows can agree only if they are equal in the columns that forgive nothing. */
function groupsOf(columns: readonly PairedColumn[], exact: readonly number[], rows: Both<readonly Row[]>) {
  const groups = new Map<string, Both<number[]>>();
  for (const side of SIDES) {
    for (const [index, row] of rows[side].entries()) {
      const values = exact.map((at) => orderOf((columns[at] as PairedColumn).rule, side, row[at] ?? null));
      const name = values.map((value) => (typeof value === 'string' ? JSON.stringify(value) : String(value))).join();
      const group = groups.get(name) ?? both((): number[] => []);
      groups.set(name, group);
      group[side].push(index);
    }
  }
  return groups.values();
}

/** Makes room for `start` by moving rows to other partners that suit them too. */
function findPartner(start: Entry, candidatesOf: (entry: Entry, passed: ReadonlyMap<Entry, Entry>) => Iterable<Entry>) {
  const reachedFrom = new Map<Entry, Entry>();
  const waiting = [start];
  for (const entry of waiting) {
    for (const other of candidatesOf(entry, reachedFrom)) {
      reachedFrom.set(other, entry);
      if (other.partner) {
        waiting.push(other.partner);
        continue;
      }
      for (let free: Entry | undefined = other; free; ) {
        const mover = reachedFrom.get(free) as Entry;
        const given: Entry | undefined = mover.partner;
        [mover.partner, free.partner] = [free, mover];
        free = given;
      }
      return true;
    }
  }
  return false;
}

/** For each row of each side, the index of its partner, or -1. If every row of the shorter side can have one, it does. */
export function pairRows(columns: readonly PairedColumn[], rows: Both<readonly Row[]>): Both<Int32Array> {
  const positions = columns.map((_, at) => at);
  const ruleAt = (at: number) => (columns[at] as PairedColumn).rule;
  const exact = positions.filter((at) => !forgives(ruleAt(at)) && !isNested(ruleAt(at)));
  const variety = positions.map((at) =>
    isNested(ruleAt(at)) ? -1 : new Set(rows.old.slice(0, ROWS_TO_CHOOSE_BY).map((row) => row[at])).size,
  );
  // Sorted by the first of these, the rows that may agree with one lie next to each other.
  const loose = positions.filter((at) => !exact.includes(at)).sort((a, b) => (variety[b] ?? 0) - (variety[a] ?? 0));
  const fewer: Side = rows.old.length <= rows.new.length ? 'old' : 'new';
  const tests = loose.map((at, place) => agreesIn(columns[at] as PairedColumn, at, place));
  const fits = (own: Entry, other: Entry) =>
    tests.every((test) => (fewer === 'old' ? test(own, other) : test(other, own)));
  const leading = loose[0] !== undefined && !isNested(ruleAt(loose[0])) ? tests[0] : undefined;
  /** Whether `other` lies before (-1) or after (1) all the rows that may agree with `own`. */
  const beyond = (own: Entry, other: Entry | undefined, sign: number) =>
    !other ||
    (leading !== undefined &&
      ascending(other.orders[0] ?? null, own.orders[0] ?? null) === sign &&
      !(fewer === 'old' ? leading(own, other) : leading(other, own)));

  const partners = both((side) => new Int32Array(rows[side].length).fill(-1));
  let thorough = true;
  for (const group of groupsOf(columns, exact, rows)) {
    const entries = both((side) =>
      group[side]
        .map((index): Entry => {
          const row = rows[side][index] as Row;
          return { index, row, orders: loose.map((at) => orderOf(ruleAt(at), side, row[at] ?? null)) };
        })
        .sort(inOrder),
    );
    const others = entries[otherSide(fewer)];
    let first = 0;
    for (const own of entries[fewer]) {
      while (others[first] && (others[first]?.partner || beyond(own, others[first], -1))) first++;
      for (let at = first; !own.partner && at < first + TRIES && !beyond(own, others[at], 1); at++) {
        const other = others[at] as Entry;
        if (!other.partner && fits(own, other)) [own.partner, other.partner] = [other, own];
      }
    }

    function* candidatesOf(own: Entry, passed: ReadonlyMap<Entry, Entry>) {
      for (let at = firstWhere(others, (other) => !beyond(own, other, -1)); !beyond(own, others[at], 1); at++) {
        const other = others[at] as Entry;
        if (!passed.has(other) && fits(own, other)) yield other;
      }
    }
    for (const own of entries[fewer]) if (thorough && !own.partner) thorough = findPartner(own, candidatesOf);
    for (const side of SIDES)
      for (const { index, partner } of entries[side]) partners[side][index] = partner?.index ?? -1;
  }
  return partners;
}

/** The rows that have no partner. */
export function unpaired<Item>(items: Both<readonly Item[]>, partners: Both<Int32Array>): Both<Item[]> {
  return both((side) => items[side].filter((_, index) => partners[side][index] === -1));
}

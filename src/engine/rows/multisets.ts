// Judges the rows that the two sides hold under one key. They are multisets: order never counts, and a side's
// surplus rows are a finding about the key, not about any column.

import { type Agreement, agreement, ascending, orderOf, worstOf } from '../../model/agreement.ts';
import { forgives, type Rule } from '../../model/rule.ts';
import { type Both, both, otherSide } from '../../model/sides.ts';
import type { Raw } from '../../model/values.ts';

/** A `blamed` column is known to differ elsewhere, so it is the likelier one to have moved between rows. */
export type Judged = { readonly rule: Rule; readonly floor: number; readonly blamed?: boolean };
export type Judgement = Both<Raw> & { readonly agreement: Agreement };

/** Beyond this many leftovers, trying every pair would cost more than it could find. */
const MOST_LEFTOVERS = 300;

/** One column. Where it differs, gives a value of each side that has no partner. */
export function judgeValues({ rule, floor }: Judged, values: Both<readonly Raw[]>): Judgement {
  const compare = (old: Raw, next: Raw) => agreement(rule, old, next, floor);
  if (values.old.length === 1 && values.new.length === 1) {
    const [old = null, next = null] = [values.old[0], values.new[0]];
    return { old, new: next, agreement: compare(old, next) };
  }

  const sorted = both((side) =>
    values[side].map((raw) => ({ raw, order: orderOf(rule, side, raw) })).sort((a, b) => ascending(b.order, a.order)),
  );
  const left = both((): Raw[] => []);
  let best: Judgement = { old: null, new: null, agreement: 'equal' };
  const note = (old: Raw, next: Raw, found: Agreement) => {
    if (found === 'close') best = { old, new: next, agreement: found };
  };
  for (let a = sorted.old.pop(), b = sorted.new.pop(); a || b; ) {
    const found = a && b ? compare(a.raw, b.raw) : 'different';
    if (a && b && found !== 'different') {
      note(a.raw, b.raw, found);
      [a, b] = [sorted.old.pop(), sorted.new.pop()];
    } else if (a && (!b || ascending(a.order, b.order) < 0)) {
      left.old.push(a.raw);
      a = sorted.old.pop();
    } else if (b) {
      left.new.push(b.raw);
      b = sorted.new.pop();
    }
  }

  const rest = withoutPairs(left, (old, next) => {
    const found = compare(old, next);
    note(old, next, found);
    return found !== 'different';
  });
  const [old, next] = [rest.old[0], rest.new[0]];
  return old === undefined || next === undefined ? best : { old, new: next, agreement: 'different' };
}

function withoutPairs<T>(items: Both<readonly T[]>, pairs: (old: T, next: T) => boolean): Both<readonly T[]> {
  if (Math.min(items.old.length, items.new.length) > MOST_LEFTOVERS) return items;
  const unpaired = [...items.new];
  const old = items.old.filter((item) => {
    const index = unpaired.findIndex((other) => pairs(item, other));
    if (index >= 0) unpaired.splice(index, 1);
    return index < 0;
  });
  return { old, new: unpaired };
}

type Row = readonly Raw[];

/**
 * Whole rows, for when every column agrees by itself but values may have changed rows. Gives a judgement for each
 * column of the two most alike rows that have no partner, or nothing if all have one.
 */
export function judgeRows(columns: readonly Judged[], rows: Both<readonly Row[]>): Judgement[] {
  const cells = (old: Row, next: Row) =>
    columns.map((column, index) => judgeValues(column, { old: [old[index] ?? null], new: [next[index] ?? null] }));
  const overall = (old: Row, next: Row) =>
    cells(old, next).reduce<Agreement>((a, b) => worstOf(a, b.agreement), 'equal');

  // Noise can put two rows in another order on each side, so the columns that may have some count last.
  const sortedBy = [...columns.entries()].sort(([, a], [, b]) => Number(forgives(a.rule)) - Number(forgives(b.rule)));
  const sorted = both((side) =>
    rows[side]
      .map((row) => ({ row, orders: sortedBy.map(([index, { rule }]) => orderOf(rule, side, row[index] ?? null)) }))
      .sort((a, b) =>
        a.orders.reduce<number>((sign, order, index) => sign || ascending(order, b.orders[index] ?? null), 0),
      )
      .map(({ row }) => row),
  );
  const paired = sorted.old.map((row, index) => sorted.new[index] && overall(row, sorted.new[index]) !== 'different');
  const unlike = both((side) => sorted[side].filter((_, index) => !paired[index]));
  const unequal = withoutPairs(unlike, (old, next) => overall(old, next) === 'equal');
  const rest = withoutPairs(unequal, (old, next) => overall(old, next) !== 'different');

  // The side with more rows left has surplus ones among them, which need be like nothing on the other.
  const fewer = rest.old.length <= rest.new.length ? 'old' : 'new';
  const [row] = rest[fewer];
  if (!row) return [];
  const weights = columns.map(({ blamed }) => (blamed ? 1 : columns.length));
  const differing = (judgements: Judgement[]) =>
    weights.reduce((sum, weight, index) => sum + (judgements[index]?.agreement === 'different' ? weight : 0), 0);
  const others = rest[otherSide(fewer)].slice(0, MOST_LEFTOVERS);
  const candidates = others.map((other) => (fewer === 'old' ? cells(row, other) : cells(other, row)));
  return candidates.sort((a, b) => differing(a) - differing(b))[0] ?? [];
}

// The answers to drill-downs: how many rows and which columns differ, and no value.
import type { Counts, WholeRow } from '../../model/drill.ts';
import { Problem } from '../../model/errors.ts';
import type { BarFacts, BreakdownFacts, ListedRowFacts, RowListFacts } from '../../model/facts.ts';
import { MASK } from '../../model/format.ts';
import { sliceOf } from '../../model/segments.ts';
import type { Slice } from '../../model/spec.ts';
import type { Decided } from './decided.ts';
import { maskedSegment } from './explanation.ts';

/** Numbers things as they are first seen, so that a screen can tell them apart and hand one back. */
export class StandIns<Thing> {
  readonly #names = new Map<string, string>();
  readonly #things = new Map<string, Thing>();

  of(thing: Thing): string {
    const identity = JSON.stringify(thing);
    const name = this.#names.get(identity) ?? `${MASK}${this.#names.size + 1}`;
    this.#names.set(identity, name);
    this.#things.set(name, thing);
    return name;
  }

  behind(name: string): Thing {
    const thing = this.#things.get(name);
    if (thing === undefined) throw new Problem('input', 'That row or slice is not one of this comparison.');
    return thing;
  }
}

const hidden = (values: readonly unknown[]) => values.map(() => MASK);

export function maskedBreakdown(breakdown: BreakdownFacts, slices: StandIns<Slice>): Decided<BreakdownFacts> {
  const { totals, segments, overTime, byCategory, sampled } = breakdown;
  const counts = ({ rows, differing }: Counts): Decided<Counts> => ({ rows, differing, gap: undefined });
  const bar = ({ slice, rows, differing }: BarFacts): Decided<BarFacts> => ({
    slice: { column: slice.column, value: slices.of(slice) },
    rows,
    differing,
    gap: undefined,
  });
  return {
    totals: totals && { rows: totals.rows, differing: totals.differing },
    segments: segments.map((segment) => ({
      ...maskedSegment(segment, (condition) => slices.of(sliceOf(condition))),
      counts: counts(segment.counts),
    })),
    byCategory: byCategory.map(({ column, bars }) => ({ column, bars: bars.map(bar) })),
    overTime: overTime && { column: overTime.column, unit: overTime.unit, bars: overTime.bars.map(bar) },
    sampled,
  };
}

/** A handle is the hash of a key, and that of a small key is easily undone. */
export function maskedRows(list: RowListFacts, handles: StandIns<string>): Decided<RowListFacts> {
  const row = ({ handle, key, old, context, copies }: ListedRowFacts): Decided<ListedRowFacts> => {
    const value = old === undefined ? undefined : MASK;
    return {
      handle: handles.of(handle),
      key: hidden(key),
      old: value,
      new: value,
      gap: undefined,
      context: hidden(context),
      copies,
    };
  };
  return { context: list.context, rows: list.rows.map(row), total: list.total, sampled: list.sampled };
}

export function maskedWholeRow({ key, copies, cells }: WholeRow): Decided<WholeRow> {
  return {
    key: hidden(key),
    copies,
    cells: cells.map(({ column, differs, old, new: next }) => ({
      column,
      differs,
      old: hidden(old),
      new: hidden(next),
    })),
  };
}

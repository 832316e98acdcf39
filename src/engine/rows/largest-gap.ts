// How far off a column's worst row is: what a waiver's `max_gap` is held against.

import { agreement, ascending, exactGap, orderOf } from '../../model/agreement.ts';
import { Decimal } from '../../model/decimal.ts';
import { forgives, hasFloat, type Rule } from '../../model/rule.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';
import { nanosOf, parseFloating, type Raw } from '../../model/values.ts';
import type { Column } from '../../queries/scan.ts';
import { type Page, valuePageStatement } from '../../queries/statements/value-pages.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import type { QuerySession } from '../runner.ts';
import { listableKeys } from './fetch-rows.ts';
import type { Difference, Finding } from './finding.ts';

/** `size` is infinite where a gap has none, as between NULL and a number. Times count seconds. */
export type LargestGap = { readonly size: Decimal; readonly exact: boolean };

const NO_SIZE = new Decimal(Infinity);
/** A DOUBLE's digits beyond these are the noise of its own arithmetic. */
const DOUBLE_DIGITS = 15;
const ROWS_PER_GROUP = 10_000;

function gapBetween(rule: Rule, { old, new: next }: Both<Raw>): Decimal {
  if (old === null || next === null) return NO_SIZE;
  if (rule.kind === 'time') {
    return new Decimal(String(nanosOf(next, rule.types.new) - nanosOf(old, rule.types.old))).abs().div(1e9);
  }
  const larger = Math.max(Math.abs(parseFloating(old)), Math.abs(parseFloating(next)));
  if (rule.kind !== 'number' || !Number.isFinite(larger)) return NO_SIZE;
  const gap = exactGap(rule, old, next);
  const places = Math.max(0, DOUBLE_DIGITS - Math.ceil(Math.log10(larger)));
  const rounded = gap.toDecimalPlaces(places);
  return hasFloat(rule) && !rounded.isZero() ? rounded : gap;
}

/** The largest of `known` and the gaps of these pairs. */
function widest(rule: Rule, floor: number, pairs: Iterable<Both<Raw>>, known = new Decimal(0)): Decimal {
  let largest = known;
  let rough = known.toNumber();
  for (const pair of pairs) {
    if (rule.kind === 'number') {
      // Decimal arithmetic is too slow for millions of rows that are plainly no further apart.
      const [a, b] = [Number(pair.old ?? Number.NaN), Number(pair.new ?? Number.NaN)];
      if (Math.abs(a - b) + 4 * Number.EPSILON * Math.abs(a) < rough) continue;
    }
    if (agreement(rule, pair.old, pair.new, floor) !== 'different') continue;
    largest = Decimal.max(largest, gapBetween(rule, pair));
    rough = largest.toNumber();
  }
  return largest;
}

const isOneToOne = ({ copies }: Difference) => copies.old === 1 && copies.new === 1;

/** Among the differences that were fetched. Under a repeated key those are one pair of its rows. */
export function largestGapSeen({ rule }: Column, floor: number, finding: Finding): LargestGap | undefined {
  const { differences, estimated } = finding;
  if (differences.length === 0) return undefined;
  return { size: widest(rule, floor, differences), exact: !estimated && differences.every(isOneToOne) };
}

/** Values that share a hash are paired in order, each with at least one of the other side's. */
function* pairsIn(rule: Rule, groups: Both<string>): Iterable<Both<Raw>> {
  const rows = both((side) => {
    const cells = groups[side].split(',');
    const byHash = new Map<string, Raw[]>();
    for (let at = 0; at + 1 < cells.length; at += 2) {
      const [hash, value] = [cells[at] as string, cells[at + 1] || null];
      const values = byHash.get(hash);
      if (values) values.push(value);
      else byHash.set(hash, [value]);
    }
    return byHash;
  });
  for (const [hash, old] of rows.old) {
    const values = { old, new: rows.new.get(hash) ?? [] };
    const count = values.new.length && Math.max(old.length, values.new.length);
    if (count > 1) {
      for (const side of SIDES) values[side].sort((a, b) => ascending(orderOf(rule, side, a), orderOf(rule, side, b)));
    }
    for (let at = 0; at < count; at++) {
      yield both((side) => values[side][Math.floor((at * values[side].length) / count)] ?? null);
    }
  }
}

export type GapSearch = {
  readonly column: Column;
  readonly floor: number;
  readonly finding: Finding;
  readonly maxGaps: readonly number[];
  /** The columns in which no row differs. */
  readonly agreeing: readonly Column[];
};

/**
 * Reads the column under every key that may differ, since no summary can show that each of many rows is within a bound.
 * Gives nothing, and reads nothing, if a row is already known to be past all of `maxGaps`.
 */
export async function measureLargestGap(
  session: QuerySession,
  { table, summary, duplicates }: KeyCounts,
  { column, floor, finding, maxGaps, agreeing }: GapSearch,
): Promise<LargestGap | undefined> {
  const { rule } = column;
  // Of {1, 2, 3} against {2, 3, 4}, the pair that was kept is 1 and 4, though no row need be off by more than 1.
  const certain = finding.differences.filter((difference) => isOneToOne(difference) || difference.traded);
  let size = widest(rule, floor, certain);
  if ((rule.kind !== 'number' && rule.kind !== 'time') || !maxGaps.some((bound) => size.lte(bound))) return undefined;

  const { limits } = session;
  const hashes = finding.differences.map(({ hash }) => hash);
  const listed =
    !finding.estimated && SIDES.every((side) => hashes.length <= listableKeys(table.dialects[side], limits));
  const rows = Math.max(
    ...SIDES.map((side) => (listed ? hashes.length + duplicates[side].surplus : summary[side].rows)),
  );
  const count = Math.ceil(rows / limits.pageRows);
  const pages: Page['keys'][] =
    listed && count === 1
      ? [{ hashes }]
      : Array.from({ length: count }, (_, index) => ({ from: index / count, to: (index + 1) / count }));
  const repeats = SIDES.some((side) => duplicates[side].surplus > 0);
  const pairedBy = repeats ? agreeing.filter((other) => !forgives(other.rule)) : [];

  for (const keys of pages) {
    const page = { keys, pairedBy, groups: Math.ceil(rows / count / ROWS_PER_GROUP) };
    const answers = await session.askBoth((side) => valuePageStatement(table, side, column, page));
    for (const [group, old] of answers.old) {
      size = widest(rule, floor, pairsIn(rule, { old, new: answers.new.get(group) ?? '' }), size);
    }
  }
  return { size, exact: true };
}

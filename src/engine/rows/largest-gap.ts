// How far off a column's worst row is: what a waiver's `max_gap` is held against.

import { agreement, ascending, exactGap, orderOf } from '../../model/agreement.ts';
import { Decimal } from '../../model/decimal.ts';
import { forgives, hasFloat, type Rule } from '../../model/rule.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';
import { nanosOf, parseFloating, type Raw } from '../../model/values.ts';
import { asWritten } from '../../model/written.ts';
import type { KeyRows } from './fetch-rows.ts';
import { type ColumnFinding, listDifferences, type SearchSettings } from './find-differences.ts';
import { type Difference, listsAll } from './finding.ts';
import { keySetOf } from './hashes.ts';
import { readRows } from './read-rows.ts';

/** `size` is infinite where a gap has none, as between NULL and a number. Times count seconds. */
export type LargestGap = { readonly size: Decimal; readonly exact: boolean };

const NO_SIZE = new Decimal(Infinity);
/** A DOUBLE's digits beyond these are the noise of its own arithmetic. */
const DOUBLE_DIGITS = 15;

function gapBetween(rule: Rule, { old, new: next }: Both<Raw>): Decimal {
  if (old === null || next === null) return NO_SIZE;
  if ((asWritten(rule, 'old', old) ?? asWritten(rule, 'new', next)) !== undefined) return NO_SIZE;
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

/** Among the differences that were read. Under a repeated key those are one pair of its rows. */
export function largestGapSeen({ column, floor, finding }: ColumnFinding): LargestGap | undefined {
  const { differences } = finding;
  if (differences.length === 0) return undefined;
  return { size: widest(column.rule, floor, differences), exact: listsAll(finding) && differences.every(isOneToOne) };
}

/** Of {1, 2, 3} against {2, 3, 4}, the pair that was kept is 1 and 4, though no row need be off by more than 1. */
const isCertain = (difference: Difference) => isOneToOne(difference) || difference.traded;

/** A key's rows that have the same value after `index` are paired in order, each with at least one of the other side's. */
function* pairsIn(rule: Rule, rows: KeyRows, index: number): Iterable<Both<Raw>> {
  const groups = new Map<Raw | undefined, Both<Raw[]>>();
  for (const side of SIDES) {
    for (const row of rows[side]) {
      const group = groups.get(row[index + 1]) ?? both((): Raw[] => []);
      groups.set(row[index + 1], group);
      group[side].push(row[index] ?? null);
    }
  }
  for (const values of groups.values()) {
    const count = values.old.length && values.new.length && Math.max(values.old.length, values.new.length);
    for (const side of SIDES) values[side].sort((a, b) => ascending(orderOf(rule, side, a), orderOf(rule, side, b)));
    for (let at = 0; at < count; at++) {
      yield both((side) => values[side][Math.floor((at * values[side].length) / count)] ?? null);
    }
  }
}

/**
 * Reads every row that differs in the column, since no summary can show that each of many is within a bound.
 * Gives nothing, and reads nothing, if a row is already known to be past all of `bounds`.
 */
export async function measureLargestGap(
  settings: SearchSettings,
  all: readonly ColumnFinding[],
  { column, floor, finding }: ColumnFinding,
  bounds: readonly number[],
): Promise<LargestGap | undefined> {
  const { rule } = column;
  let size = widest(rule, floor, finding.differences.filter(isCertain));
  if ((rule.kind !== 'number' && rule.kind !== 'time') || !bounds.some((bound) => size.lte(bound))) return undefined;

  const repeated: string[] = [];
  await listDifferences(settings, all, [column], async (_, differences) => {
    size = widest(rule, floor, differences.filter(isCertain), size);
    for (const difference of differences) if (!isOneToOne(difference)) repeated.push(difference.hash);
  });
  // The columns that agree exactly tell a repeated key's rows apart.
  const telling = all.flatMap((other) =>
    other.finding.count === 0 && !forgives(other.column.rule) ? other.column : [],
  );
  for await (const part of readRows(settings.session, settings.keys, keySetOf(repeated), [column], {
    hashed: telling,
  })) {
    const index = part.columns.indexOf(column);
    for (const rows of part.rows.values()) size = widest(rule, floor, pairsIn(rule, rows, index), size);
  }
  return { size, exact: true };
}

// The contract, read plainly and applied row by row. It shares no code with the engine.
import { expect } from 'vitest';
import type { TableResult } from '../../../src/model/result.ts';
import { Decimal, type Kind, microsOf } from './columns.ts';
import type { Pair, Row, Value } from './tables.ts';

const TOLERANCE = 1e-6;
const TRIM = 0.0001;

const isFiniteValue = (value: Value): value is string => value !== null && Number.isFinite(Number(value));

function agrees(kind: Kind, floor: number, old: Value, next: Value): boolean {
  if (old === null || next === null || kind.family === 'exact') return old === next;
  if (kind.family === 'integer') return BigInt(old) === BigInt(next);
  if (kind.family === 'time') {
    return [Math.floor, Math.round].some((shorten) => shorten(microsOf(next) / 1000) * 1000 === microsOf(old));
  }
  if (!isFiniteValue(old) || !isFiniteValue(next)) return old === next;
  const allowed = Decimal.max(new Decimal(old).abs(), new Decimal(next).abs()).times(TOLERANCE);
  return new Decimal(old)
    .minus(next)
    .abs()
    .lte(Decimal.max(allowed, kind.halfUnit ?? 0, floor));
}

/** Whether every row of the shorter list can have a partner of its own (augmenting paths). */
function pairsUp(old: Row[], next: Row[], fits: (old: Row, next: Row) => boolean): boolean {
  const partners = new Map<Row, Row>();
  const place = (row: Row, tried: Set<Row>): boolean =>
    next.some((other) => {
      if (tried.has(other) || !fits(row, other)) return false;
      tried.add(other);
      const rival = partners.get(other);
      return (!rival || place(rival, tried)) && partners.set(other, row).size > 0;
    });
  return old.filter((row) => place(row, new Set())).length === Math.min(old.length, next.length);
}

function totals(values: string[][]) {
  const sorted = values.map((side) => side.map((value) => new Decimal(value)).sort((a, b) => a.cmp(b)));
  const bounds = sorted.flatMap((side) => {
    const dropped = Math.ceil(TRIM * side.length);
    return side.length > 2 * dropped ? [side[dropped], side.at(-1 - dropped)] : [];
  }) as InstanceType<typeof Decimal>[];
  const [low, high] = bounds.length ? [Decimal.min(...bounds), Decimal.max(...bounds)] : [-Infinity, Infinity];
  const inside = (value: InstanceType<typeof Decimal>) => value.gte(low) && value.lte(high);
  const total = (sides: typeof sorted) => {
    const sums = sides.map((side) => Decimal.sum(0, ...side));
    const size = Decimal.max(...sides.map((side) => Decimal.sum(0, ...side.map((value) => value.abs()))));
    return {
      sums,
      size,
      gap: size.isZero()
        ? 0
        : new Decimal(sums[1] ?? 0)
            .minus(sums[0] ?? 0)
            .abs()
            .div(size)
            .toNumber(),
    };
  };
  return { whole: total(sorted), trimmed: total(sorted.map((side) => side.filter(inside))) };
}

export function oracle(pair: Pair) {
  const groups = new Map<string, { old: Row[]; new: Row[] }>();
  for (const side of ['old', 'new'] as const) {
    for (const row of pair[side]) {
      const id = JSON.stringify(row.key);
      groups.set(id, groups.get(id) ?? { old: [], new: [] });
      groups.get(id)?.[side].push(row);
    }
  }
  const all = [...groups.values()];
  const shared = all.filter((group) => group.old.length && group.new.length);
  const sameRows = all.every((group) => group.old.length === group.new.length);

  const columns = pair.kinds.map((kind, index) => {
    const numeric = kind.family === 'integer' || kind.family === 'fraction';
    const finite = [pair.old, pair.new].map((rows) =>
      rows.map((row) => row.values[index] as Value).filter(isFiniteValue),
    );
    const sizesOf = (values: string[]) =>
      values
        .map((value) => Math.abs(Number(value)))
        .filter(Boolean)
        .sort((a, b) => a - b);
    // The old side's, since the new one's zeros may have turned to dust.
    const sizes = sizesOf(finite[0] ?? []);
    const typical = sizes[(sizes.length - 1) >> 1] ?? 0;
    const fitsWith = (size: number) => (old: Row, next: Row) =>
      agrees(kind, 1e-12 * size, old.values[index] as Value, next.values[index] as Value);
    const differingWith = (size: number) =>
      shared.filter((group) => !pairsUp(group.old, group.new, fitsWith(size))).length;
    const range = sizes.length > 10 ? [100 * typical, typical / 100] : [sizesOf(finite.flat()).at(-1) ?? 0, 0];
    const [least, most] = range.map(differingWith) as [number, number];
    return {
      fits: fitsWith(typical),
      differing: most,
      settled: least === most,
      totals: numeric ? totals(finite) : undefined,
    };
  });
  const wholeRowsAgree = shared.every((group) =>
    pairsUp(group.old, group.new, (old, next) => columns.every(({ fits }) => fits(old, next))),
  );
  return {
    passes: sameRows && wholeRowsAgree,
    // The contract leaves "typical magnitude" open, so a pair that hangs on it proves nothing either way.
    settled: columns.every((column) => column.settled),
    onlyWholeRowsDiffer: sameRows && !wholeRowsAgree && columns.every(({ differing }) => differing === 0),
    sameRows,
    columns,
    key: {
      matched: shared.length,
      only_old: all.filter((group) => !group.new.length).length,
      only_new: all.filter((group) => !group.old.length).length,
      duplicates_old: pair.old.length - all.filter((group) => group.old.length).length,
      duplicates_new: pair.new.length - all.filter((group) => group.new.length).length,
    },
  };
}

function verdictsFor(column: ReturnType<typeof oracle>['columns'][number], sameRows: boolean): string[] {
  const sumDiffers = (column.totals?.whole.gap ?? 0) > TOLERANCE;
  const trimmedDiffers = (column.totals?.trimmed.gap ?? 0) > TOLERANCE;
  if (column.differing === 0 && (sameRows || !(sumDiffers || trimmedDiffers))) return ['equal', 'rounding'];
  if (sumDiffers && !trimmedDiffers) return ['tails'];
  if (column.differing === 0) return ['cardinality'];
  return [trimmedDiffers ? 'systemic' : 'values'];
}

/** With `starved` limits the engine may estimate or give up, but must say so. */
export function expectAsOracle(result: TableResult, pair: Pair, starved = false): void {
  const truth = oracle(pair);
  expect(result.rows).toEqual({ old: pair.old.length, new: pair.new.length });
  if (!(starved && result.key?.estimated)) expect(result.key).toMatchObject(truth.key);
  if (!truth.settled) return;

  const gaveUp = starved && result.columns.some(({ verdict }) => verdict === 'not_compared');
  const coarse = starved && result.columns.some(({ resolution }) => resolution);
  if (truth.passes)
    expect([result.status, result.error]).toEqual(gaveUp ? ['ERROR', result.error] : ['PASS', undefined]);
  else if (!coarse) expect(result.status).toMatch(gaveUp ? /FAIL|ERROR/ : /FAIL/);
  if (truth.onlyWholeRowsDiffer) return;

  for (const [index, column] of truth.columns.entries()) {
    const found = result.columns.find(({ name }) => name === `c${index}`);
    const partial =
      starved && (found?.estimated || found?.resolution || /sample|too many/.test(found?.explanation ?? ''));
    if (column.differing === 0) expect(found?.differing_rows, `c${index}`).toBe(0);
    if (partial) continue;
    expect(found, `c${index}`).toMatchObject({ differing_rows: column.differing, estimated: false });
    expect(verdictsFor(column, truth.sameRows), `c${index}: ${found?.explanation}`).toContain(found?.verdict);
    for (const [at, side] of (['old', 'new'] as const).entries()) {
      if (!column.totals || !found?.[side]?.sum) continue;
      for (const [shown, total] of [
        [found[side].sum, column.totals.whole],
        [found[side].trimmed_sum, column.totals.trimmed],
      ] as const) {
        const exact = !/DOUBLE|FLOAT/.test(pair.kinds[index]?.types[at] ?? '');
        const error = new Decimal(shown ?? 0).minus(total.sums[at] ?? 0).abs();
        expect(error.toNumber(), `c${index} ${side} ${shown}`).toBeLessThanOrEqual(
          exact ? 0 : total.size.times(1e-9).toNumber(),
        );
      }
    }
  }
}

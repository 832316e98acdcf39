import { expect } from 'vitest';
import type { DifferenceLine } from '../../../src/model/drill.ts';
import type { ColumnResult, TableResult } from '../../../src/model/result.ts';
import { Decimal } from './columns.ts';
import { isFloat, oracle } from './oracle.ts';
import type { Pair } from './tables.ts';

type Truth = ReturnType<typeof oracle>;
type Column = Truth['columns'][number];

/** A sum of floats is only good to so many digits, whatever the tolerance. */
const SUM_NOISE = 1e-12;

function verdictsFor({ totals }: Column, rowsDiffer: boolean, truth: Truth, pair: Pair): string[] {
  const [sum, trimmed, lessOutliers] = totals?.gaps.map((gap) => gap > Math.max(truth.tolerance, SUM_NOISE)) ?? [];
  if (truth.key.matched === 0) {
    return [(sum || trimmed) && !(pair.old.length && pair.new.length) ? 'cardinality' : 'not_compared'];
  }
  if (!rowsDiffer && (truth.sameRows || !(sum || trimmed))) return ['equal', 'rounding'];
  if (sum && !(trimmed && lessOutliers)) return ['tails'];
  if (!rowsDiffer) return ['cardinality'];
  return [trimmed ? 'systemic' : 'values'];
}

function expectTotals(found: ColumnResult, { totals }: Column, types: string[], repeats: boolean): void {
  for (const [at, side] of (['old', 'new'] as const).entries()) {
    if (!totals) continue;
    for (const [shown, total] of [
      [found[side]?.sum, totals.whole],
      [found[side]?.trimmed_sum, totals.trimmed],
    ] as const) {
      if (total === totals.trimmed && shown?.startsWith('≈')) {
        expect(found.differing_rows === 0 || repeats, `${found.name} has bounds from a sample`).toBe(true);
        continue;
      }
      const error = new Decimal(shown ?? 0).minus(total.sums[at] ?? 0).abs();
      const allowed = isFloat(types[at] as string) ? total.size.times(1e-9).toNumber() : 0;
      expect(error.toNumber(), `${found.name} ${side} ${shown}`).toBeLessThanOrEqual(allowed);
    }
  }
}

/** The status must be right for every pair. With `estimates`, a count may be one if it says so. */
export function expectAsOracle(result: TableResult, pair: Pair, { way = '', estimates = false } = {}): void {
  const truth = oracle(pair);
  expect([result.status, result.error], way).toEqual([truth.status, undefined]);
  expect(result.rows).toEqual({ old: pair.old.length, new: pair.new.length });
  if (!(estimates && result.key?.estimated)) expect(result.key, way).toMatchObject(truth.key);

  const found = truth.columns.map(
    (_, index) => result.columns.find(({ name }) => name === `c${index}`) as ColumnResult,
  );
  for (const [index, column] of truth.columns.entries()) {
    const own = found[index] as ColumnResult;
    const about = `${way} ${own.name}: ${own.explanation}`;
    expectTotals(own, column, pair.kinds[index]?.types ?? [], truth.key.duplicates_old > 0);
    // Where rows under one key traded values, nothing tells which of the columns moved.
    const traded = truth.unlike.filter(
      (rows) => rows.old.length + rows.new.length > 2 && !column.differing.includes(rows),
    );
    const most = column.differing.length + traded.length;
    if (estimates && (own.estimated || result.key?.estimated) && most > 0) continue;
    expect(own.differing_rows, about).toBeGreaterThanOrEqual(column.differing.length);
    expect(own.differing_rows, about).toBeLessThanOrEqual(most);
    expect(own.estimated && !estimates, about).toBe(false);
    if (!result.key?.estimated)
      expect(verdictsFor(column, own.differing_rows > 0, truth, pair), about).toContain(own.verdict);
  }
  if (found.every(({ estimated }) => !estimated)) {
    const blamed = found.reduce((sum, { differing_rows }) => sum + differing_rows, 0);
    expect(blamed, 'keys blamed on some column').toBeGreaterThanOrEqual(truth.unlike.length);
  }
}

/** An export lacks no difference and repeats none, even where the counts were estimates. */
export function expectLinesAsOracle(lines: DifferenceLine[], pair: Pair, way: string): void {
  const truth = oracle(pair);
  const named = lines.map((line) => JSON.stringify([line.key, line.kind === 'value' ? line.column : line.kind]));
  expect(new Set(named).size, way).toBe(lines.length);
  for (const kind of ['only_old', 'only_new'] as const) {
    expect(lines.filter((line) => line.kind === kind).length, `${way} ${kind}`).toBe(truth.key[kind]);
  }
  for (const [index, { differing }] of truth.columns.entries()) {
    const count = lines.filter((line) => line.kind === 'value' && line.column === `c${index}`).length;
    const traded = truth.unlike.filter((rows) => rows.old.length + rows.new.length > 2 && !differing.includes(rows));
    expect(count, `${way} c${index}`).toBeGreaterThanOrEqual(differing.length);
    expect(count, `${way} c${index}`).toBeLessThanOrEqual(differing.length + traded.length);
  }
}

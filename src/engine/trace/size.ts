// Whether a difference upstream is large enough to account for one downstream.
import type { ColumnResult, TableResult } from '../../model/result.ts';
import type { Path } from '../../model/sql-graph.ts';
import type { Finding } from './findings.ts';

/** Keys are skewed and arithmetic magnifies, so only what is short by more than this is ruled out. */
const ROWS_MARGIN = 10;
const GAP_MARGIN = 20;
const CONCENTRATED = 0.5;

const rowsOf = ({ rows }: TableResult) => Math.max(rows?.old ?? 0, rows?.new ?? 0, 1);
const median = (values: readonly number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** The most rows of the effect's stage that the cause can touch. */
function reach(cause: Finding, effect: Finding, { joined, grouped }: Path): number {
  if (joined && grouped) return Infinity;
  // One row of a lookup table, such as a currency, may stand for most rows, and then the slices say so.
  const lookup = cause.result.key?.columns.map((name) => name.toLowerCase()) ?? [];
  const slices =
    effect.column?.segments ?? Object.values(effect.result.key?.findings ?? {}).flatMap((each) => each.segments);
  if (joined && slices.some(({ column, share }) => share >= CONCENTRATED && lookup.includes(column.toLowerCase())))
    return Infinity;
  return cause.rows * Math.max(1, rowsOf(effect.result) / rowsOf(cause.result)) * ROWS_MARGIN;
}

/** Of a number's example rows: each one's gap, and that gap as a part of the value. None if a gap has no size. */
function gapsOf(column: ColumnResult | undefined) {
  if (!column?.old?.sum || column.largest_gap_size === undefined) return [];
  return column.examples
    .map((example) => {
      const [old, next] = [Number(example.old), Number(example.new)];
      return {
        absolute: Math.abs(next - old),
        relative: Math.abs(next - old) / Math.max(Math.abs(old), Math.abs(next)),
      };
    })
    .filter(({ relative }) => Number.isFinite(relative));
}

/** A product keeps a gap's part of the value and a subtraction keeps its size, so the cause must be short in both. */
function isTooSlight(cause: Finding, effect: Finding, reached: number): boolean {
  const [causes, effects] = [gapsOf(cause.column), gapsOf(effect.column)];
  if (causes.length === 0 || effects.length === 0) return false;
  const margin = (GAP_MARGIN * Math.min(reached, rowsOf(effect.result))) / effect.rows;
  const largest = cause.column?.largest_gap_size ?? Infinity;
  const typical = median(cause.column?.old?.quantiles?.map(Math.abs).filter(Boolean) ?? []) ?? 0;
  const most = {
    absolute: largest * Math.max(1, rowsOf(cause.result) / rowsOf(effect.result)),
    relative: Math.max(largest / typical, median(causes.map(({ relative }) => relative)) ?? 0),
  };
  const exceeds = (measure: keyof typeof most) =>
    (median(effects.map((gap) => gap[measure])) ?? 0) > margin * most[measure];
  return exceeds('absolute') && exceeds('relative');
}

export function isLargeEnough(cause: Finding, effect: Finding, path: Path): boolean {
  const reached = reach(cause, effect, path);
  return reached >= effect.rows && (path.exact || !isTooSlight(cause, effect, reached));
}

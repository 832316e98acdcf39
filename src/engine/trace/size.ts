// Whether a difference upstream is large enough to account for one downstream. docs/trace.md has the rules in words.
import type { ColumnResult, TableResult } from '../../model/result.ts';
import { Extent, type Path } from '../../model/sql-graph.ts';
import type { Finding } from './findings.ts';

/** Only what is short by more than its margin is ruled out: rows move between groups, keys are skewed, sums magnify. */
const MARGINS = { rows: 3, lookup: 10, unsizedGroup: 30, total: 5, gap: 20 };
/** So many values may lie right at a threshold. */
const BY_CHANCE = 3;
const CONCENTRATED = 0.5;

export const rowsOf = ({ rows }: TableResult) => Math.max(rows?.old ?? 0, rows?.new ?? 0, 1);
const shareOf = ({ rows, result }: Finding) => Math.min(1, rows / rowsOf(result));
const median = (values: readonly number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;

/** A gap as an amount, as a part of its own value, and as a part of the column's typical value. */
type Gap = { readonly amount: number; readonly ofValue: number; readonly ofTypical: number };

/** Among a number's examples, which are its largest gaps. A NULL is off by a whole value. */
function gapOf(column: ColumnResult | undefined): Gap | undefined {
  if (!column?.old?.sum || column.examples.length === 0) return undefined;
  const typical = median(column.old.quantiles?.map(Math.abs).filter(Boolean) ?? []);
  const gaps = column.examples.map((example) => {
    const [old, next] = [Number(example.old), Number(example.new)];
    const value = Math.max(Math.abs(old), Math.abs(next));
    if (example.old === null || example.new === null) return { amount: value || typical, ofValue: 1 };
    return { amount: Math.abs(next - old), ofValue: Math.abs(next - old) / value };
  });
  if (!gaps.every(({ ofValue }) => ofValue > 0)) return undefined;
  const amount = median(gaps.map((gap) => gap.amount));
  return { amount, ofValue: median(gaps.map((gap) => gap.ofValue)), ofTypical: amount / typical };
}

/** The most that the cause can be off. None unless every one of its gaps has a size. */
function largestGapOf({ column }: Finding): { amount: number; part: number } | undefined {
  const [gap, amount] = [gapOf(column), column?.largest_gap_size];
  return gap && amount ? { amount, part: Math.max(gap.ofValue, (gap.ofTypical * amount) / gap.amount) } : undefined;
}

/** One row of a lookup table, such as a currency, may stand for most rows, and then the slices say so. */
function isConcentrated(cause: Finding, { column, result }: Finding): boolean {
  const lookup = cause.result.key?.columns.map((name) => name.toLowerCase()) ?? [];
  const slices = column?.segments ?? Object.values(result.key?.findings ?? {}).flatMap((each) => each.segments);
  return slices.some(
    (slice) => slice.share >= CONCENTRATED && !slice.bounds && lookup.includes(slice.column.toLowerCase()),
  );
}

/** A row bears on its whole group, but moves the group by no more than its own share of it. */
function movesTotalEnough(cause: Finding, effect: Finding, gap: Gap): boolean {
  const moved = Math.max(Math.abs(effect.column?.sum_gap ?? 0), shareOf(effect) * Math.min(gap.ofValue, gap.ofTypical));
  const measures = cause.result.columns.filter(({ name }) => !cause.result.key?.columns.includes(name));
  const totals = (cause.column ? [cause.column] : measures).map(({ sum_gap = 0 }) => Math.abs(sum_gap));
  return moved <= MARGINS.total * Math.max(shareOf(cause), ...totals);
}

/** The most rows of the effect's stage that the cause can touch. */
function reach(cause: Finding, effect: Finding, { joined, spread }: Path, mostRows: number): number {
  if (spread === Extent.all || (joined && isConcentrated(cause, effect))) return Infinity;
  const gap = gapOf(effect.column);
  if (spread && gap && movesTotalEnough(cause, effect, gap)) return Infinity;
  const fanOut = Math.max(1, (joined ? mostRows : rowsOf(effect.result)) / rowsOf(cause.result));
  const margin = spread && !gap ? MARGINS.unsizedGroup : MARGINS.rows;
  return cause.rows * fanOut * Math.max(margin, Math.min(fanOut, MARGINS.lookup));
}

/** A product keeps a gap's part of the value and a subtraction keeps its amount, so the cause must be short in both. */
function isTooSlight(cause: Finding, effect: Finding, path: Path, reached: number): boolean {
  const [most, gap] = [largestGapOf(cause), gapOf(effect.column)];
  if (path.exact || !most) return false;
  const tested = Math.min(reached, Math.max(rowsOf(cause.result), rowsOf(effect.result)));
  const crossing = Math.max(BY_CHANCE, MARGINS.gap * tested * most.part);
  if (path.threshold && path.spread !== Extent.all && effect.rows > crossing) return true;
  if (!gap || (path.threshold && effect.rows <= BY_CHANCE)) return false;
  const allowed = MARGINS.gap * Math.min(reached, rowsOf(effect.result));
  const added = most.amount * Math.max(1, rowsOf(cause.result) / rowsOf(effect.result));
  return effect.rows * gap.amount > allowed * added && effect.rows * gap.ofValue > allowed * most.part;
}

/** `mostRows` is the size of the largest table that the effect is made from, or its own if that is larger. */
export function isLargeEnough(cause: Finding, effect: Finding, path: Path, mostRows: number): boolean {
  const reached = reach(cause, effect, path, mostRows);
  return reached >= effect.rows && !isTooSlight(cause, effect, path, reached);
}

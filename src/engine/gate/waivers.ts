import { type AssessedWaiver, type Excess, type Waiver, WHOLE_COLUMN } from '../../model/gate.ts';
import type { ColumnResult, TableResult, WaiverResult } from '../../model/result.ts';
import { type Difference, differencesIn } from './differences.ts';

/** An estimated count is within this much of the truth. */
const ESTIMATE_ERROR = 0.15;
/** The largest gap among all rows is seldom in the sample. */
const SAMPLE_HEADROOM = 1.5;

export const todayUtc = () => new Date().toISOString().slice(0, 10);

/** Case is ignored, except between two columns that it alone tells apart. */
function differenceFor(column: string | undefined, result: TableResult): Difference | undefined {
  const exact = result.columns.some(({ name }) => name === column);
  const folded = (name?: string) => (exact ? name : name?.toLowerCase());
  return differencesIn(result).find((difference) => folded(difference.column?.name) === folded(column));
}

/** The most rows that may really differ in the whole table: a waiver must hold even then. */
function atMost({ rows, outOf, estimated }: Difference, sample = 1) {
  const inSample = estimated ? Math.max(rows, Math.min(outOf, rows / (1 - ESTIMATE_ERROR))) : rows;
  return { rows: inSample / sample, percent: (100 * inSample) / outOf };
}

function overCeiling({ ceiling }: Waiver, difference: Difference, sample = 1): Excess | undefined {
  const [limit, isShare] = [Number.parseFloat(ceiling), ceiling.endsWith('%')];
  if (difference.column?.verdict === 'missing') {
    return isShare && limit === 100 ? undefined : { kind: 'missing_column' };
  }
  const { rows, percent } = atMost(difference, sample);
  if ((isShare ? percent : rows) <= limit) return undefined;
  return { kind: 'ceiling', rows, share: percent / 100, estimated: difference.estimated || sample < 1 };
}

function overMaxGap({ max_gap }: Waiver, { column }: Difference): Excess | undefined {
  if (max_gap === undefined || (column?.gap_within ?? Number.POSITIVE_INFINITY) <= max_gap) return undefined;
  if (!column || column.verdict === 'missing') return { kind: 'no_gap_to_measure' };
  return { kind: 'max_gap', unsized: column.largest_gap === undefined };
}

export function assessWaivers(result: TableResult, waivers: readonly Waiver[], today = todayUtc()): AssessedWaiver[] {
  return waivers.map((waiver) => {
    if (waiver.expires < today) return { waiver, state: 'expired', excesses: [] };
    const difference = differenceFor(waiver.column, result);
    if (!difference) return { waiver, state: 'unused', excesses: [] };
    const excesses = [overCeiling(waiver, difference, result.sample), overMaxGap(waiver, difference)].filter(
      (excess) => excess !== undefined,
    );
    return { waiver, state: excesses.length > 0 ? 'exceeded' : 'applied', excesses };
  });
}

/** It differs, and each difference is under a waiver of its own. */
export function allWaived(result: TableResult, waivers: readonly Pick<WaiverResult, 'column' | 'state'>[]): boolean {
  const applied = waivers.filter(({ state }) => state === 'applied');
  const waived = new Set(applied.map(({ column }) => differenceFor(column, result)?.column));
  const differences = differencesIn(result);
  return differences.length > 0 && differences.every(({ column }) => waived.has(column));
}

/** The lowest ceiling under which a waiver for a column (or for keys) would apply to this result. */
export function lowestCeiling(result: TableResult, column?: string): string | undefined {
  const difference = differenceFor(column, result);
  if (difference?.column?.verdict === 'missing') return WHOLE_COLUMN;
  return difference && String(Math.ceil(atMost(difference, result.sample).rows));
}

/** A round `max_gap`, such as 0.01, 2 or 500, that covers the gaps that were seen. */
export function suggestedMaxGap(
  { largest_gap_size: seen = 0, largest_gap_sampled }: ColumnResult,
  sample = 1,
): number | undefined {
  if (!(seen > 0 && Number.isFinite(seen))) return undefined;
  const needed = largest_gap_sampled || sample < 1 ? seen * SAMPLE_HEADROOM : seen;
  const exponent = Math.floor(Math.log10(needed));
  return [1, 2, 5, 10].map((lead) => Number(`${lead}e${exponent}`)).find((round) => round >= needed);
}

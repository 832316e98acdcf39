import { readFigure } from '../../model/figure.ts';
import { formatCount, formatShare, plural } from '../../model/format.ts';
import type { Waiver } from '../../model/gate.ts';
import type { ColumnResult, TableResult, WaiverResult } from '../../model/result.ts';
import { type Difference, differencesIn } from './differences.ts';

/** An estimated count is within this much of the truth. */
const ESTIMATE_ERROR = 0.15;
/** A count, however high, was written for values that differ, and must not excuse the loss of the whole column. */
const WHOLE_COLUMN = '100%';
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

function overCeiling({ ceiling }: Waiver, difference: Difference, sample = 1): string | undefined {
  const [limit, isShare] = [Number.parseFloat(ceiling), ceiling.endsWith('%')];
  if (difference.column?.verdict === 'missing') {
    return isShare && limit === 100 ? undefined : `the column is missing, which takes a ceiling of ${WHOLE_COLUMN}`;
  }
  const { rows, percent } = atMost(difference, sample);
  if ((isShare ? percent : rows) <= limit) return undefined;
  const share = formatShare(percent / 100);
  const size =
    difference.estimated || sample < 1
      ? `the count is an estimate and may stand for ${formatCount(rows)} rows (${share})`
      : `it would have to cover ${plural(rows, 'row')} (${share})`;
  return `${size}, above its ceiling of ${ceiling}`;
}

/** The gap itself is a row's value, so it stays out of the sentence, which masking does not reach. */
function overMaxGap({ max_gap }: Waiver, { column }: Difference): string | undefined {
  if (max_gap === undefined || (column?.gap_within ?? Number.POSITIVE_INFINITY) <= max_gap) return undefined;
  if (!column || column.verdict === 'missing') return 'it has a max_gap, and what is missing has no gap to measure';
  const unsized = column.largest_gap === undefined ? ', or by a gap that has no size, as against NULL' : '';
  return `a row is off by more than its max_gap of ${max_gap}${unsized}`;
}

function assess(waiver: Waiver, result: TableResult, today: string): { state: WaiverResult['state']; note?: string } {
  if (waiver.expires < today) return { state: 'expired' };
  const difference = differenceFor(waiver.column, result);
  if (!difference) return { state: 'unused' };
  const reasons = [overCeiling(waiver, difference, result.sample), overMaxGap(waiver, difference)].filter(Boolean);
  if (reasons.length === 0) return { state: 'applied' };
  const note = `The waiver for ${waiver.column ?? 'key counts'} is exceeded: ${reasons.join('; ')}.`;
  return { state: 'exceeded', note };
}

/** Records each waiver with its state, and notes why one is exceeded. The status is left alone. */
export function withWaivers(result: TableResult, waivers: readonly Waiver[], today = todayUtc()): TableResult {
  if (waivers.length === 0) return result;
  const assessed = waivers.map((waiver) => ({ waiver, ...assess(waiver, result, today) }));
  return {
    ...result,
    waivers: assessed.map(({ waiver, state }) => ({ ...waiver, state })),
    notes: [...result.notes, ...assessed.flatMap(({ note }) => note ?? [])],
  };
}

/** It differs, and each difference is under a waiver of its own. */
export function allWaived(result: TableResult): boolean {
  const applied = result.waivers?.filter(({ state }) => state === 'applied') ?? [];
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
export function suggestedMaxGap({ largest_gap }: ColumnResult, sample = 1): number | undefined {
  const { digits, approximate } = readFigure(largest_gap ?? '');
  const seen = Number(digits);
  if (!(seen > 0 && Number.isFinite(seen))) return undefined;
  const needed = approximate || sample < 1 ? seen * SAMPLE_HEADROOM : seen;
  const exponent = Math.floor(Math.log10(needed));
  return [1, 2, 5, 10].map((lead) => Number(`${lead}e${exponent}`)).find((round) => round >= needed);
}

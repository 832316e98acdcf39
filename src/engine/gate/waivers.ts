import { formatCount, formatShare } from '../../model/format.ts';
import type { Waiver } from '../../model/gate.ts';
import type { TableResult, WaiverResult } from '../../model/result.ts';
import { type Difference, differencesIn } from './differences.ts';

/** An estimated count is within this much of the truth. */
const ESTIMATE_ERROR = 0.15;

export const todayUtc = () => new Date().toISOString().slice(0, 10);

const isAbout = (subject: { readonly column?: string }, column: string | undefined) =>
  subject.column?.toLowerCase() === column?.toLowerCase();

/** The most rows that may really differ in the whole table: a waiver must hold even then. */
function atMost({ rows, outOf, estimated }: Difference, sample = 1) {
  const inSample = estimated ? Math.max(rows, Math.min(outOf, rows / (1 - ESTIMATE_ERROR))) : rows;
  return { rows: inSample / sample, percent: (100 * inSample) / outOf };
}

function isUnder(ceiling: string, difference: Difference, sample?: number): boolean {
  const { rows, percent } = atMost(difference, sample);
  return (ceiling.endsWith('%') ? percent : rows) <= Number.parseFloat(ceiling);
}

function stateOf(waiver: Waiver, result: TableResult, today: string): WaiverResult['state'] {
  if (waiver.expires < today) return 'expired';
  const found = differencesIn(result).filter((difference) => isAbout(difference, waiver.column));
  if (found.length === 0) return 'unused';
  return found.every((difference) => isUnder(waiver.ceiling, difference, result.sample)) ? 'applied' : 'exceeded';
}

/** Without this, "≈2,900 rows differ" beside "ceiling 3000 exceeded" would look like a mistake. */
function marginNotes(waivers: readonly WaiverResult[], result: TableResult): string[] {
  return differencesIn(result).flatMap((difference) => {
    const exceeded = waivers.find((waiver) => waiver.state === 'exceeded' && isAbout(waiver, difference.column));
    if (!exceeded || !isUnder(exceeded.ceiling, { ...difference, estimated: false })) return [];
    const { rows, percent } = atMost(difference, result.sample);
    const size = `${formatCount(rows)} rows (${formatShare(percent / 100)})`;
    return [
      `The count for ${difference.column ?? 'keys'} is an estimate and may stand for ${size}, above its ceiling.`,
    ];
  });
}

/** Records each waiver with its state. The status is left alone. */
export function withWaivers(result: TableResult, waivers: readonly Waiver[], today = todayUtc()): TableResult {
  if (waivers.length === 0) return result;
  const states = waivers.map((waiver) => ({ ...waiver, state: stateOf(waiver, result, today) }));
  return { ...result, waivers: states, notes: [...result.notes, ...marginNotes(states, result)] };
}

/** It differs, and each difference is under a waiver of its own. */
export function allWaived(result: TableResult): boolean {
  const applied = result.waivers?.filter(({ state }) => state === 'applied') ?? [];
  const differences = differencesIn(result);
  return differences.length > 0 && differences.every(({ column }) => applied.some((each) => isAbout(each, column)));
}

/** The lowest ceiling, in rows, under which a waiver for a column (or for keys) would apply to this result. */
export function lowestCeiling(result: TableResult, column?: string): string | undefined {
  const difference = differencesIn(result).find((each) => isAbout(each, column));
  return difference && String(Math.ceil(atMost(difference, result.sample).rows));
}

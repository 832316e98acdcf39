// Adds what the gate made of a result. No sentence here holds a row's value, since masking does not reach them.
import { formatCount, formatShare, plural } from '../../model/format.ts';
import {
  type AssessedWaiver,
  type Excess,
  type Judgement,
  type Objection,
  type PinObstacle,
  type Waiver,
  WHOLE_COLUMN,
} from '../../model/gate.ts';
import type { TableResult } from '../../model/result.ts';

export const PIN_OBSTACLES: Record<PinObstacle, string> = {
  unfinished: 'the comparison did not finish',
  not_unique: 'it is not unique',
  no_rows: 'a side has no rows to prove it on',
  sampled: 'it was checked on a sample only (--sample 1 checks every row)',
  some_dates: 'it was checked on some dates only',
};

function wordExcess(excess: Excess, { ceiling, max_gap }: Waiver): string {
  switch (excess.kind) {
    case 'missing_column':
      return `the column is missing, which takes a ceiling of ${WHOLE_COLUMN}`;
    case 'no_gap_to_measure':
      return 'it has a max_gap, and what is missing has no gap to measure';
    case 'max_gap':
      return `a row is off by more than its max_gap of ${max_gap}${excess.unsized ? ', or by a gap that has no size, as against NULL' : ''}`;
    case 'ceiling': {
      const size = excess.estimated
        ? `the count is an estimate and may stand for ${formatCount(excess.rows)} rows`
        : `it would have to cover ${plural(excess.rows, 'row')}`;
      return `${size} (${formatShare(excess.share)}), above its ceiling of ${ceiling}`;
    }
  }
}

function whyExceeded({ waiver, excesses }: AssessedWaiver): string[] {
  const reasons = excesses.map((excess) => wordExcess(excess, waiver)).join('; ');
  return reasons ? [`The waiver for ${waiver.column ?? 'key counts'} is exceeded: ${reasons}.`] : [];
}

export function wordWaivers(result: TableResult, assessed: readonly AssessedWaiver[]): TableResult {
  if (assessed.length === 0) return result;
  return {
    ...result,
    waivers: assessed.map(({ waiver, state }) => ({ ...waiver, state })),
    notes: [...result.notes, ...assessed.flatMap(whyExceeded)],
  };
}

function wordObjection(objection: Objection, { key }: TableResult): string {
  switch (objection.kind) {
    case 'guessed_key':
      return `A blocking table cannot pass on a guessed key. The guess is [${key?.columns.join(', ')}]. Pin it with composite_key, in the explorer or with \`driftscope run --pin\`.`;
    case 'no_shared_key':
      return 'No key is shared, so no value was compared. A waiver cannot cover that.';
    case 'unchecked':
      return `Not compared in full: ${objection.columns.join(', ')}.`;
  }
}

/** An objection is the error of a table that it stops, and a note on one that fails anyway. */
export function wordJudgement(found: TableResult, { status, waivers, objection }: Judgement): TableResult {
  const result = { ...wordWaivers(found, waivers), status };
  if (!objection) return result;
  const sentence = wordObjection(objection, found);
  if (status !== 'ERROR') return { ...result, notes: [...result.notes, sentence] };
  return { ...result, error: sentence, ...(objection.kind === 'guessed_key' && { needs_pinned_key: true }) };
}

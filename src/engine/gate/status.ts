// From what a comparison found to what it means for the gate.
import type { GateTable } from '../../model/gate.ts';
import type { ColumnResult, TableResult } from '../../model/result.ts';
import type { TableSpec } from '../../model/spec.ts';
import { hasNoRows, sharesNoKey } from '../../model/verdicts.ts';
import { allWaived, withWaivers } from './waivers.ts';

function guessAdvice({ key }: TableResult): string {
  const guess = `The guess is [${key?.columns.join(', ')}].`;
  return `A blocking table cannot pass on a guessed key. ${guess} Pin it with composite_key, in the explorer or with \`driftscope run --pin\`.`;
}

/** Beside a difference in keys, the engine lets a column agree on a sample of the shared rows. A waiver must not. */
function isUnchecked({ verdict, estimated, differing_rows }: ColumnResult): boolean {
  return verdict === 'not_compared' || (estimated && differing_rows === 0);
}

/**
 * Adds tier and waivers to the engine's result and sets the status. A difference is WARN if the table does not block
 * or waivers cover all of it. It is an ERROR if a blocking table would get through on a guessed key, or any table with
 * values that were never compared.
 */
export function judge({ tier, blocking, waivers }: GateTable, found: TableResult, today?: string): TableResult {
  const result = { ...withWaivers(found, waivers, today), tier, blocking };
  if (found.status !== 'PASS' && found.status !== 'FAIL') return result;
  const onGuess = blocking && found.key?.source === 'guessed';
  if (found.status === 'FAIL' && !allWaived(result)) {
    const notes = onGuess ? [...result.notes, guessAdvice(found)] : result.notes;
    return { ...result, notes, status: blocking ? 'FAIL' : 'WARN' };
  }
  if (sharesNoKey(found)) {
    const error = 'No key is shared, so no value was compared. A waiver cannot cover that.';
    return hasNoRows(found) ? { ...result, status: 'WARN' } : { ...result, status: 'ERROR', error };
  }
  const unchecked = found.columns.filter(isUnchecked).map(({ name }) => name);
  if (unchecked.length > 0)
    return { ...result, status: 'ERROR', error: `Not compared in full: ${unchecked.join(', ')}.` };
  if (onGuess) return { ...result, status: 'ERROR', error: guessAdvice(found), needs_pinned_key: true };
  return { ...result, status: found.status === 'PASS' ? 'PASS' : 'WARN' };
}

/** The comparison ran to its end, whatever the gate made of it. */
export function wasCompared({ status, needs_pinned_key }: TableResult): boolean {
  return status === 'ERROR' ? needs_pinned_key === true : status !== 'TIMEOUT';
}

/** Nothing about its data is left to fix: its rows agree, or differ only under waivers. */
export function isSettled(result: TableResult): boolean {
  if (!wasCompared(result) || hasNoRows(result)) return false;
  return result.status === 'PASS' || result.status === 'ERROR' || allWaived(result);
}

/** Why a guessed key is not fit to pin, or `undefined` if it proved unique on both sides. */
export function whyNotToPin({ since, until, sample }: TableSpec, found: TableResult): string | undefined {
  const { key, rows } = found;
  if (!key || !rows || !wasCompared(found)) return 'the comparison did not finish';
  if (key.duplicates_old > 0 || key.duplicates_new > 0) return 'it is not unique';
  if (rows.old === 0 || rows.new === 0) return 'a side has no rows to prove it on';
  if (sample !== undefined) return 'it was checked on a sample only (--sample 1 checks every row)';
  return since || until ? 'it was checked on some dates only' : undefined;
}

// From what a comparison found to what it means for the gate.
import type { GateTable } from '../../model/gate.ts';
import type { TableResult } from '../../model/result.ts';
import type { TableSpec } from '../../model/spec.ts';
import { allWaived, withWaivers } from './waivers.ts';

const GUESSED = 'A blocking table cannot pass on a guessed key.';

function guessAdvice({ key }: TableResult): string {
  const guess = `The guess is [${key?.columns.join(', ')}].`;
  return `${GUESSED} ${guess} Pin it with composite_key, in the explorer or with \`driftscope run --pin\`.`;
}

/**
 * Adds tier and waivers to the engine's result and sets the status. A difference is WARN if the table does not block
 * or waivers cover all of it. A blocking table that would get through on a guessed key is an ERROR.
 */
export function judge({ tier, blocking, waivers }: GateTable, found: TableResult, today?: string): TableResult {
  const result = { ...withWaivers(found, waivers, today), tier, blocking };
  if (found.status !== 'PASS' && found.status !== 'FAIL') return result;
  const onGuess = blocking && found.key?.source === 'guessed';
  if (found.status === 'FAIL' && !allWaived(result)) {
    const notes = onGuess ? [...result.notes, guessAdvice(found)] : result.notes;
    return { ...result, notes, status: blocking ? 'FAIL' : 'WARN' };
  }
  const unchecked = found.columns.filter(({ verdict }) => verdict === 'not_compared').map(({ name }) => name);
  if (unchecked.length > 0) return { ...result, status: 'ERROR', error: `Not compared: ${unchecked.join(', ')}.` };
  if (onGuess) return { ...result, status: 'ERROR', error: guessAdvice(found) };
  return { ...result, status: found.status === 'PASS' ? 'PASS' : 'WARN' };
}

/** The comparison ran to its end, whatever the gate made of it. */
export function wasCompared({ status, error }: TableResult): boolean {
  return status === 'ERROR' ? (error?.startsWith(GUESSED) ?? false) : status !== 'TIMEOUT';
}

/** Nothing about its data is left to fix: it agrees, or differs only under waivers. */
export function isSettled(result: TableResult): boolean {
  return wasCompared(result) && (result.status === 'PASS' || result.status === 'ERROR' || allWaived(result));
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

// From what a comparison found to what it means for the gate.
import type { GateTable, Judgement, PinObstacle } from '../../model/gate.ts';
import type { ColumnResult, TableResult } from '../../model/result.ts';
import type { TableSpec } from '../../model/spec.ts';
import { hasNoRows, sharesNoKey, wasCompared } from '../../model/verdicts.ts';
import { allWaived, assessWaivers } from './waivers.ts';

/** Beside a difference in keys, the engine lets a column agree on a sample of the shared rows. A waiver must not. */
export function isUnchecked({ verdict, estimated, differing_rows }: ColumnResult): boolean {
  return verdict === 'not_compared' || (estimated && differing_rows === 0);
}

/**
 * A difference is WARN if the table does not block or waivers cover all of it. It is an ERROR if a blocking table
 * would get through on a guessed key, or any table with values that were never compared.
 */
export function judgementOf(table: GateTable, found: TableResult, today?: string): Judgement {
  const waivers = assessWaivers(found, table.waivers, today);
  if (found.status !== 'PASS' && found.status !== 'FAIL') return { waivers, status: found.status };
  const guess = table.blocking && found.key?.source === 'guessed' ? ({ kind: 'guessed_key' } as const) : undefined;
  const states = waivers.map(({ waiver, state }) => ({ column: waiver.column, state }));
  if (found.status === 'FAIL' && !allWaived(found, states))
    return { waivers, status: table.blocking ? 'FAIL' : 'WARN', objection: guess };
  if (sharesNoKey(found)) {
    return hasNoRows(found)
      ? { waivers, status: 'WARN' }
      : { waivers, status: 'ERROR', objection: { kind: 'no_shared_key' } };
  }
  const columns = found.columns.filter(isUnchecked).map(({ name }) => name);
  if (columns.length > 0) return { waivers, status: 'ERROR', objection: { kind: 'unchecked', columns } };
  if (guess) return { waivers, status: 'ERROR', objection: guess };
  return { waivers, status: found.status === 'PASS' ? 'PASS' : 'WARN' };
}

/** Nothing about its data is left to fix: its rows agree, or differ only under waivers. */
export function isSettled(result: TableResult): boolean {
  if (!wasCompared(result) || hasNoRows(result)) return false;
  return result.status === 'PASS' || result.status === 'ERROR' || allWaived(result, result.waivers ?? []);
}

/** Why a guessed key is not fit to pin, or `undefined` if it proved unique on both sides. */
export function pinObstacle({ since, until, sample }: TableSpec, found: TableResult): PinObstacle | undefined {
  const { key, rows } = found;
  if (!key || !rows || !wasCompared(found)) return 'unfinished';
  if (key.duplicates_old > 0 || key.duplicates_new > 0) return 'not_unique';
  if (rows.old === 0 || rows.new === 0) return 'no_rows';
  if (sample !== undefined) return 'sampled';
  return since || until ? 'some_dates' : undefined;
}

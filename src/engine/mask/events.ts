import type { PlannedColumn, Progress, QueryRecord } from '../events.ts';
import { maskedTypes } from './columns.ts';
import type { Decided } from './decided.ts';

/** Slices, looked-up keys, bounds and key hashes are all literals in the SQL, so none of its text is kept. */
export function maskedQuery(query: QueryRecord): Decided<QueryRecord> {
  const { number, table, side, purpose, state, seconds, rows, bytesScanned, id } = query;
  const leftRunning =
    query.leftRunning &&
    `${id ? `Query ${id}` : 'A query'} on the ${side} side could not be stopped: cancel it in the warehouse.`;
  const sql = '-- A statement can hold values from the rows, so --mask keeps its text hidden.';
  return { number, table, side, purpose, sql, state, seconds, rows, bytesScanned, id, leftRunning };
}

function maskedPlannedColumn({ name, types }: PlannedColumn): Decided<PlannedColumn> {
  return { name, types: maskedTypes(types), sum_gap: undefined, trimmed_gap: undefined };
}

export function maskedProgress({ step, fraction, waiting, columns }: Progress): Decided<Progress> {
  return { step, fraction, waiting, columns: columns.map(maskedPlannedColumn) };
}

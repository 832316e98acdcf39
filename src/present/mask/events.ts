import type { Activity, EventFacts, PlannedColumn, Progress, QueryRecord } from '../../model/events.ts';
import { wordNote } from '../words/notes.ts';
import { maskedTypes } from './columns.ts';
import type { Decided } from './decided.ts';
import { maskedTable } from './table.ts';

/** Slices, looked-up keys, bounds and key hashes are all literals in the SQL, so none of its text is kept. */
function maskedQuery(query: QueryRecord): Decided<QueryRecord> {
  const { number, table, side, purpose, state, seconds, rows, bytesScanned, id } = query;
  const leftRunning = query.leftRunning && wordNote({ kind: 'left_running', side, id });
  const sql = '-- A statement can hold values from the rows, so --mask keeps its text hidden.';
  return { number, table, side, purpose, sql, state, seconds, rows, bytesScanned, id, leftRunning };
}

function maskedPlannedColumn({ name, types }: PlannedColumn): Decided<PlannedColumn> {
  return { name, types: maskedTypes(types), sum_gap: undefined, trimmed_gap: undefined };
}

function maskedProgress({ step, fraction, waiting, columns }: Progress<Activity>): Decided<Progress<Activity>> {
  return { step, fraction, waiting, columns: columns.map(maskedPlannedColumn) };
}

export function maskedEvent(event: EventFacts): Decided<EventFacts> {
  return event.type === 'query'
    ? { type: 'query', query: maskedQuery(event.query) }
    : { type: 'progress', result: maskedTable(event.result), progress: maskedProgress(event.progress) };
}

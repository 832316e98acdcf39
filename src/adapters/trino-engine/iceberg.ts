// Pins an Iceberg table to its current snapshot, so that every statement reads the same rows.
import type { SendStatement, TableSource } from '../../engine/driver.ts';
import { isProblem, type Problem } from '../../model/errors.ts';
import { haveSameFields } from './field-ids.ts';

/** The branch `main` is what a plain query reads. The newest snapshot may be another branch's, or rolled back. */
export const currentSnapshotSql = (refs: string) =>
  `(SELECT CAST(snapshot_id AS VARCHAR) FROM ${refs} WHERE name = 'main')`;

/** A failure to pin only means reading the table as it is. If the table itself is at fault, the next statement says so. */
export function refusalToPin(error: unknown): Problem {
  if (isProblem(error, 'query', 'no_such_table', 'connection', 'input', 'too_wide', 'changed')) return error;
  throw error;
}

export function unpinned(source: TableSource, why: string): TableSource {
  return { ...source, notes: [`The Iceberg table ${source.relation} is not held to one snapshot: ${why}`] };
}

export async function pinned(source: TableSource, id: string | undefined, send: SendStatement): Promise<TableSource> {
  if (id === undefined || !/^-?\d+$/.test(id)) return unpinned(source, 'it has none yet.');
  const relation = `${source.relation} FOR VERSION AS OF ${id}`;
  // A snapshot is read with the columns that the table had when it was written.
  const same = await haveSameFields([source.relation, relation], source.columns, send).catch(refusalToPin);
  if (same instanceof Error) return unpinned(source, same.message);
  if (same === undefined) return unpinned(source, 'its query plan does not show whether its columns have changed.');
  if (!same) return unpinned(source, 'its columns have changed since the last.');
  return { ...source, relation, snapshot: `Iceberg snapshot ${id}` };
}

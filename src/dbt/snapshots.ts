import type { Dialect } from '../queries/dialect.ts';
import type { RawNode } from './schema.ts';

export type Snapshot = {
  /** Columns that record when dbt ran, and so need not match. */
  readonly bookkeeping: readonly string[];
  readonly validTo: string;
  /** SQL for what `validTo` holds on a current row, when that is not NULL. */
  readonly currentValidTo?: string;
  /** Set when a deletion is recorded as a current row that carries this flag. */
  readonly isDeleted?: string;
};

const BOOKKEEPING = ['dbt_scd_id', 'dbt_updated_at', 'dbt_valid_from', 'dbt_valid_to', 'dbt_is_deleted'];

export function snapshotOf({ resource_type, config }: RawNode): Snapshot | undefined {
  if (resource_type !== 'snapshot') return undefined;
  const named = (column: string) => config?.snapshot_meta_column_names?.[column] ?? column;
  return {
    bookkeeping: [...new Set([...BOOKKEEPING, ...BOOKKEEPING.map(named)])],
    validTo: named('dbt_valid_to'),
    currentValidTo: config?.dbt_valid_to_current ?? undefined,
    isDeleted: config?.hard_deletes === 'new_record' ? named('dbt_is_deleted') : undefined,
  };
}

/** An SQL condition that keeps a snapshot's current rows. */
export function currentRows({ validTo, currentValidTo, isDeleted }: Snapshot, dialect: Dialect): string {
  const end = dialect.identifier(validTo);
  // The setting is SQL for one engine, but the day that it names can be spelled for any.
  const day = currentValidTo?.match(/\d{4}-\d\d-\d\d/)?.[0];
  const marked = day ? `CAST(${end} AS DATE) = DATE '${day}'` : `${end} = ${currentValidTo}`;
  const open = currentValidTo ? `(${end} IS NULL OR ${marked})` : `${end} IS NULL`;
  if (!isDeleted) return open;
  return `${open} AND coalesce(lower(${dialect.text(dialect.identifier(isDeleted))}), 'false') <> 'true'`;
}

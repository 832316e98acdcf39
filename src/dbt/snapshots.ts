import type { SnapshotHistory } from '../model/spec.ts';
import type { RawNode } from './schema.ts';

export type Snapshot = Omit<SnapshotHistory, 'entity'> & {
  /** The columns that dbt adds, by their usual names and by those that this snapshot gives them. */
  readonly bookkeeping: readonly string[];
  readonly validTo: string;
};

const BOOKKEEPING = ['dbt_scd_id', 'dbt_updated_at', 'dbt_valid_from', 'dbt_valid_to', 'dbt_is_deleted'];

/** An `updated_at` that reads the clock, or is the literal that `run_started_at` leaves behind. */
const RUN_TIME =
  /\b(current_(timestamp|date)|localtimestamp|sysdate|(now|getdate)\s*\()|^\W*(\w+\W+)?'\d{4}-\d\d-\d\d/i;

function reproducibleDates(config: RawNode['config']): Snapshot['reproducible'] {
  const { strategy, updated_at, hard_deletes, invalidate_hard_deletes } = config ?? {};
  const fromData = strategy === 'timestamp' || Boolean(updated_at);
  if (!fromData || RUN_TIME.test(updated_at ?? '')) return 'none';
  return invalidate_hard_deletes || (hard_deletes ?? 'ignore') !== 'ignore' ? 'all_but_deletions' : 'all';
}

export function snapshotOf({ resource_type, config }: RawNode): Snapshot | undefined {
  if (resource_type !== 'snapshot') return undefined;
  const named = (column: string) => config?.snapshot_meta_column_names?.[column] ?? column;
  return {
    bookkeeping: [...new Set([...BOOKKEEPING, ...BOOKKEEPING.map(named)])],
    validFrom: named('dbt_valid_from'),
    validTo: named('dbt_valid_to'),
    updatedAt: named('dbt_updated_at'),
    currentValidTo: config?.dbt_valid_to_current ?? undefined,
    isDeleted: config?.hard_deletes === 'new_record' ? named('dbt_is_deleted') : undefined,
    reproducible: reproducibleDates(config),
  };
}

// How a dbt snapshot is compared: which rows, by what key, and without which of dbt's own columns.
import type { Snapshot } from '../dbt/snapshots.ts';
import { fitsPattern } from '../model/names.ts';
import { type Both, both } from '../model/sides.ts';
import { type SnapshotHistory, type SnapshotSpec, type TableSpec, VERSIONS_AGO } from '../model/spec.ts';
import type { Dialect } from '../queries/dialect.ts';
import { isDeletion, isOpen } from '../queries/snapshot.ts';

const isAmong = (names: readonly string[] | undefined, name: string) =>
  names?.some((each) => fitsPattern(each, name)) ?? false;

/** Ignores dbt's own columns, but for those in the key and those that are `compared`. */
function leavingOut(
  spec: TableSpec,
  { bookkeeping }: Snapshot,
  compared: readonly string[],
  snapshot: SnapshotSpec,
): TableSpec {
  const leftOut = bookkeeping.filter((name) => !isAmong(compared, name) && !isAmong(spec.key?.columns, name));
  return { ...spec, ignore: [...(spec.ignore ?? []), ...leftOut], snapshot: { ...snapshot, leftOut } };
}

export function currentRowsSpec(spec: TableSpec, snapshot: Snapshot, dialects: Both<Dialect>): TableSpec {
  const { validTo, currentValidTo, isDeleted } = snapshot;
  const where = both((side) => {
    const [own, dialect] = [spec.where?.[side], dialects[side]];
    // A filter of the user's on the validity column replaces dbt's, for a side that is set up differently.
    if (own && [validTo, 'dbt_valid_to'].some((name) => own.toLowerCase().includes(name.toLowerCase()))) return own;
    return [
      isOpen(dialect.identifier(validTo), currentValidTo),
      isDeleted && `NOT (${isDeletion(dialect.identifier(isDeleted), dialect)})`,
      own && `(${own}\n)`,
    ]
      .filter(Boolean)
      .join(' AND ');
  });
  return leavingOut({ ...spec, where }, snapshot, [], { validTo, currentOnly: true });
}

/** `entity` is dbt's key, which all versions of a row share. */
export function historySpec(spec: TableSpec, snapshot: Snapshot, entity: readonly string[] | undefined): TableSpec {
  const { validFrom, validTo, updatedAt, currentValidTo, isDeleted } = snapshot;
  // Ignoring the start is how a config says that `updated_at` is itself a load time.
  const reproducible = isAmong(spec.ignore, validFrom) ? 'none' : snapshot.reproducible;
  const history: SnapshotHistory = { entity, validFrom, updatedAt, currentValidTo, isDeleted, reproducible };
  const version = reproducible === 'none' ? VERSIONS_AGO : validFrom;
  const key = spec.key?.source === 'dbt' ? { ...spec.key, columns: [...spec.key.columns, version] } : spec.key;
  const dates = { all: [validFrom, updatedAt, validTo], all_but_deletions: [validFrom, updatedAt], none: [] };
  const compared = [...dates[reproducible], ...(isDeleted ? [isDeleted] : [])];
  return leavingOut({ ...spec, key }, snapshot, compared, { validTo, currentOnly: false, history });
}

// Puts a dbt snapshot's two sides in a form that does not depend on when dbt ran.

import { sameName } from '../../../model/names.ts';
import { type Both, both, SIDES } from '../../../model/sides.ts';
import { type SnapshotHistory, type SnapshotSpec, type TableSpec, VERSIONS_AGO } from '../../../model/spec.ts';
import type { Dialect } from '../../../queries/dialect.ts';
import { endByUpdate, isDeletion, isOpen, unless, type Versions, versionsAgo } from '../../../queries/snapshot.ts';
import type { TableSource } from '../../driver.ts';
import { SideColumns } from './side-columns.ts';

export const IS_CURRENT = 'dbt_row_is_current';
const END_BY_UPDATE = 'dbt_valid_to_on_update';

/** A deletion record is dated by the run that noticed it, so it goes without dates. */
function undateDeletions(columns: SideColumns, { isDeleted, validFrom, updatedAt, reproducible }: SnapshotHistory) {
  if (isDeleted === undefined) return;
  const deletion = columns.find(isDeleted) ? isDeletion(columns.sqlOf(isDeleted), columns.dialect) : '1 = 0';
  columns.put(isDeleted, `(${deletion})`, 'boolean');
  if (reproducible === 'none') return;
  for (const name of [validFrom, updatedAt].filter((each) => columns.find(each))) {
    columns.put(name, unless(deletion, columns.sqlOf(name)));
  }
}

function withHistory(columns: SideColumns, validTo: string, history: SnapshotHistory): TableSource {
  const { entity, validFrom, updatedAt, isDeleted, currentValidTo, reproducible } = history;
  columns.adopt('dbt_valid_from', validFrom);
  columns.adopt('dbt_valid_to', validTo);
  columns.adopt('dbt_updated_at', updatedAt);
  columns.adopt('dbt_is_deleted', isDeleted);
  undateDeletions(columns, history);
  const open = isOpen(columns.sqlOf(validTo), currentValidTo);
  if (currentValidTo) columns.put(validTo, unless(open, columns.sqlOf(validTo)));
  const [from, to] = [columns.sqlOf(validFrom), columns.sqlOf(validTo)];
  if (reproducible === 'all') return columns.source;

  columns.put(IS_CURRENT, `(${open})`, 'boolean');
  if (!entity) return columns.source;
  const versions: Versions = { entity: entity.map((name) => columns.sqlOf(name)), from, to };
  if (reproducible === 'none') {
    columns.putWindow(VERSIONS_AGO, versionsAgo(versions), 'bigint');
    return columns.source;
  }
  // A column with no value in a text file has no true type, and no end to compare.
  const { blank, type = '' } = columns.find(validTo) ?? {};
  const typeOfDates = blank ? (columns.find(validFrom)?.type ?? type) : type;
  columns.putWindow(
    END_BY_UPDATE,
    endByUpdate(blank ? { ...versions, to: unless('1 = 1', from) } : versions),
    typeOfDates,
  );
  return columns.source;
}

/** It holds column names only, so it is shown under `mask` too. */
export function snapshotNote(
  { validTo, currentOnly, leftOut = [], history }: SnapshotSpec,
  sources: Both<TableSource>,
): string {
  const present = leftOut.filter((name) =>
    SIDES.some((side) => sources[side].columns.some((each) => sameName(each.name, name))),
  );
  const { entity, reproducible = 'all', isDeleted } = history ?? {};
  return [
    currentOnly
      ? 'Only the current rows of this dbt snapshot were compared (snapshot_rows: current).'
      : 'This dbt snapshot was compared with its history.',
    present.length > 0 && `Left out of dbt's own columns: ${present.join(', ')}.`,
    reproducible !== 'all' && `${IS_CURRENT} says whether a version is still open.`,
    entity && reproducible === 'none' && `${VERSIONS_AGO} numbers a row's versions, from 0 for the latest.`,
    entity &&
      reproducible === 'all_but_deletions' &&
      `${END_BY_UPDATE} is ${validTo} where the next version starts at that moment, and otherwise NULL.`,
    isDeleted && reproducible !== 'none' && 'Deletion records were compared without their dates.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Leaves any other table as it is. */
export function snapshotSources(
  sources: Both<TableSource>,
  dialects: Both<Dialect>,
  spec: TableSpec,
): Both<TableSource> {
  if (!spec.snapshot) return sources;
  const { validTo, history } = spec.snapshot;
  const shaped = both((side) =>
    history ? withHistory(new SideColumns(sources[side], side, dialects[side], spec), validTo, history) : sources[side],
  );
  return {
    ...shaped,
    new: { ...shaped.new, notes: [...(shaped.new.notes ?? []), snapshotNote(spec.snapshot, shaped)] },
  };
}

// Puts a dbt snapshot's two sides in a form that does not depend on when dbt ran.

import type { SnapshotNote } from '../../../model/facts.ts';
import { sameName } from '../../../model/names.ts';
import { type Both, both, SIDES } from '../../../model/sides.ts';
import {
  END_BY_UPDATE,
  IS_CURRENT,
  type SnapshotHistory,
  type SnapshotSpec,
  type TableSpec,
  VERSIONS_AGO,
} from '../../../model/spec.ts';
import type { Dialect } from '../../../queries/dialect.ts';
import { endByUpdate, isDeletion, isOpen, unless, type Versions, versionsAgo } from '../../../queries/snapshot.ts';
import type { TableSource } from '../../driver.ts';
import { SideColumns } from './side-columns.ts';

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

export function snapshotNote(
  { validTo, currentOnly, leftOut = [], history }: SnapshotSpec,
  sources: Both<TableSource>,
): SnapshotNote {
  const present = leftOut.filter((name) =>
    SIDES.some((side) => sources[side].columns.some((each) => sameName(each.name, name))),
  );
  const { entity, reproducible = 'all', isDeleted } = history ?? {};
  return {
    kind: 'snapshot',
    currentOnly,
    validTo,
    leftOut: present,
    reproducible,
    hasEntity: entity !== undefined,
    recordsDeletions: isDeleted !== undefined,
  };
}

/** Leaves any other table as it is. */
export function snapshotSources(
  sources: Both<TableSource>,
  dialects: Both<Dialect>,
  spec: TableSpec,
): Both<TableSource> {
  if (!spec.snapshot) return sources;
  const { validTo, history } = spec.snapshot;
  return both((side) =>
    history ? withHistory(new SideColumns(sources[side], side, dialects[side], spec), validTo, history) : sources[side],
  );
}

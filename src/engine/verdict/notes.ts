import { formatCount, formatShare, plural } from '../../model/format.ts';
import type { ColumnResult, KeyResult, TableResult } from '../../model/result.ts';
import { SIDES } from '../../model/sides.ts';
import type { TableSpec } from '../../model/spec.ts';
import { agrees } from '../../model/verdicts.ts';

export const NO_DATE_COLUMN = 'The table has no date_col, so all dates were compared.';

/** Why a table in which nothing is known to differ has no verdict, if it has none. */
export function uncomparedError(columns: readonly ColumnResult[]): string | undefined {
  const first = columns.find(({ verdict }) => !agrees(verdict));
  return first && `Column ${first.name} was not compared. ${first.explanation}`;
}

/** The remarks that follow from a table's counts and settings. */
export function notesOn({ rows, key }: TableResult, spec?: TableSpec): string[] {
  const empty = SIDES.filter((side) => rows?.[side] === 0);
  return [
    empty.length === 2 && 'There are no rows on either side.',
    empty.length === 1 && `The ${empty[0]} side has no rows.`,
    !spec?.dateColumn && (spec?.since ?? spec?.until) && NO_DATE_COLUMN,
    ...(key ? keyNotes(key) : []),
  ].filter((note) => typeof note === 'string');
}

function keyNotes(key: KeyResult): (string | false)[] {
  const { duplicates_old, duplicates_new, null_keys, matched, only_old, only_new } = key;
  const shared = formatShare(matched / (matched + only_old + only_new));
  return [
    duplicates_old + duplicates_new > 0 &&
      `The key is not unique: ${plural(duplicates_old, 'surplus row')} on the old side and ${formatCount(duplicates_new)} on the new. Rows that share a key were compared as multisets.`,
    null_keys.old + null_keys.new > 0 &&
      `The key holds a NULL in ${plural(null_keys.old, 'row')} on the old side and ${formatCount(null_keys.new)} on the new. NULL is matched like any other value.`,
    key.estimated &&
      `The sides share about ${shared} of their keys, so the key counts are estimates. --exact counts them exactly.`,
  ];
}

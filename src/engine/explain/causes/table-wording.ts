// What to say about a pattern of the whole table. It is given names and counts only, so it serves under `mask` too.
import { formatShare } from '../../../model/format.ts';
import type { Cause } from '../../../model/result.ts';
import { otherSide, type Side } from '../../../model/sides.ts';

type Wording = Pick<Cause, 'evidence' | 'advice'>;

/** `column` is set when the rows are on both sides and differ in it. */
export function neverClosed(share: number, side: Side, column?: string): Wording {
  const rows = column
    ? `on which ${column} differs are closed on the ${otherSide(side)} side and, on the ${side},`
    : `that only the ${side} side has are`;
  return {
    evidence: `${formatShare(share)} of the rows ${rows} still current in a dbt snapshot.`,
    advice: `If they were deleted at the source, the ${side} snapshot never closed them: set \`hard_deletes: invalidate\` on it.`,
  };
}

export const FAN_OUT_ADVICE =
  'Usually a join whose other table has more than one row for the join key: make that table unique first. If the copies are identical, a load may have run twice.';

/** `last` names the column, and may add its last value. */
export function loadBehind(share: number, side: Side, last: string): Wording {
  const behind = otherSide(side);
  return {
    evidence: `${formatShare(share)} of the rows that only the ${side} side has date from the ${behind} side's last ${last} or later.`,
    advice: `The ${behind} side is a load behind. Load it, or stop both sides at one moment with date_col and --until.`,
  };
}

export function onSameRows(names: readonly string[]): Wording {
  const listed = names.length > 8 ? [...names.slice(0, 7), `${names.length - 7} more`] : names;
  return {
    evidence: `${listed.slice(0, -1).join(', ')} and ${listed.at(-1)} differ on the same rows.`,
    advice: 'They probably share one cause: look for the input or the join that feeds them all.',
  };
}

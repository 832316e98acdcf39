import type { CauseFacts, TablePatterns } from '../../model/causes.ts';
import { formatCount, formatEstimate, formatShare, plural } from '../../model/format.ts';
import type { Cause } from '../../model/result.ts';
import { otherSide, type Side } from '../../model/sides.ts';
import { listed } from './lists.ts';

export type Wording = Pick<Cause, 'brief' | 'evidence' | 'advice'>;

/** `undefined` for a cause that the first release saved without its side or its columns. */
type Words<Parameters> = (cause: CauseFacts, parameters?: Parameters) => Wording | undefined;

function repeats(side: Side, { keys, otherKeys, mostCopies }: TablePatterns['join_fan_out']): string {
  const times = mostCopies === 2 ? 'twice' : `up to ${formatCount(mostCopies)} times`;
  return `${plural(keys, 'key')} ${keys === 1 ? 'appears' : 'appear'} ${times} on the ${side} side, against ${formatCount(otherKeys)} on the ${otherSide(side)}.`;
}

export const TABLE_CAUSES: { readonly [Name in keyof TablePatterns]: Words<TablePatterns[Name]> } = {
  snapshot_hard_deletes({ share, side, columns: [column] = [] }) {
    if (!side) return undefined;
    // It names a column when the rows are on both sides and differ in it.
    const rows = column
      ? `on which ${column} differs are closed on the ${otherSide(side)} side and, on the ${side},`
      : `that only the ${side} side has are`;
    return {
      brief: 'hard deletes',
      evidence: `${formatShare(share)} of the rows ${rows} still current in a dbt snapshot.`,
      advice: `If they were deleted at the source, the ${side} snapshot never closed them: set \`hard_deletes: invalidate\` on it.`,
    };
  },
  join_fan_out: ({ side }, counts) =>
    side && {
      brief: 'join fan-out',
      evidence: counts ? repeats(side, counts) : `Keys repeat more on the ${side} side.`,
      advice:
        'Usually a join whose other table has more than one row for the join key: make that table unique first. If the copies are identical, a load may have run twice.',
    },
  after_last_load({ share, side, sampled = false, columns: [column = 'date'] = [] }, load) {
    if (!side) return undefined;
    const behind = otherSide(side);
    const lost = load?.earlier ? ` Lateness does not explain the other ${formatEstimate(load.earlier, sampled)}.` : '';
    return {
      brief: `not yet loaded in ${behind}`,
      evidence: `${formatShare(share)} of the rows that only the ${side} side has date from the ${behind} side's last ${column}${load ? ` (${load.last})` : ''} or later.${lost}`,
      advice: `The ${behind} side is a load behind. Load it, or stop both sides at the same ${column} with date_col and --until common.`,
    };
  },
  same_rows: ({ columns }) =>
    columns && {
      brief: 'on the same rows',
      evidence: `${listed(columns, 8)} differ on the same rows.`,
      advice: 'They probably share one cause: look for the input or the join that feeds them all.',
    },
};

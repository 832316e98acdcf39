// The main pass: each column's statistics and checksums, a batch of columns at a time.
import type { Problem } from '../../model/errors.ts';
import { type Both, SIDES, type Side } from '../../model/sides.ts';
import type { Quantization } from '../../queries/quantization.ts';
import type { Column } from '../../queries/scan.ts';
import { mostRows } from '../keys/key-summary.ts';
import type { QuerySession } from '../runner.ts';
import { type Pass, type SideProfile, trimmedCount } from './profile.ts';
import { checkedQuantizations, profileBoth } from './reuse.ts';
import { floorOf, type Totals, totalsOf } from './totals.ts';

export type MeasuredColumn = {
  readonly column: Column;
  readonly profiles: Both<SideProfile>;
  readonly totals?: Totals;
  /** The absolute difference that is forgiven near zero. */
  readonly floor: number;
  /** For the row search alone. There are none if the rows do not pair up one to one. */
  readonly checksums: {
    /** The first on which they are equal, so that every row in them agrees. */
    readonly matching?: Quantization;
    /** They were taken, and none is equal. */
    readonly differ: boolean;
    /** Some values are not equal, though they may agree. */
    readonly rounded: boolean;
  };
};

/** A column that a side could not read. */
export type RefusedColumn = { readonly column: Column; readonly side: Side; readonly problem: Problem };
export type MeasuredBatch = { readonly measured: MeasuredColumn[]; readonly refused: RefusedColumn[] };

const SMALL_TABLE_CELLS = 3_000_000;
/** Tail values that one statement may bring back. */
const MOST_EXTREMES = 1_000_000;

/** Even batches; on a large local table that someone is watching, a small one goes first. */
function batchSizes(pass: Pass, watched: boolean): number[] {
  const { columnCount, limits, keys, trim, remote } = pass;
  const rows = mostRows(keys);
  const opening = watched && !remote && rows * columnCount > SMALL_TABLE_CELLS && columnCount > 4 ? 2 : 0;
  const most = Math.max(1, Math.min(limits.batchColumns, MOST_EXTREMES / (2 * trimmedCount(trim, rows) + 1)));
  const batches = Math.ceil((columnCount - opening) / most);
  const even = Array.from({ length: batches }, () => Math.ceil((columnCount - opening) / batches));
  return opening ? [opening, ...even] : even;
}

function checksumsOf(pass: Pass, column: Column, profiles: Both<SideProfile>): MeasuredColumn['checksums'] {
  const checked = checkedQuantizations(pass, column);
  const matching = checked.find((_, index) => profiles.old[`checksum${index}`] === profiles.new[`checksum${index}`]);
  const roundedAway = SIDES.some((side) => Number(profiles[side].hidden ?? 0) !== 0);
  const rounded = roundedAway || (checked.length > 0 && (matching?.cells !== 'finest' || matching.millis === true));
  return { matching, differ: checked.length > 0 && !matching, rounded };
}

async function measureBatch(session: QuerySession, pass: Pass, batch: readonly Column[]): Promise<MeasuredBatch> {
  const answers = await profileBoth(session, pass, batch);
  const refused: RefusedColumn[] = [];
  const usable = batch.flatMap((column, index) => {
    const answer = answers[index] as (typeof answers)[number];
    const side = SIDES.find((each) => answer[each] instanceof Error);
    if (side) refused.push({ column, side, problem: answer[side] as Problem });
    return side ? [] : [{ column, profiles: answer as Both<SideProfile> }];
  });
  const numbers = usable.flatMap((each) =>
    each.column.rule.kind === 'number' ? [{ ...each, rule: each.column.rule }] : [],
  );
  const totals = await totalsOf(session, pass.keys.table, numbers, pass.trim);
  const measured = usable.map(({ column, profiles }) => ({
    column,
    profiles,
    totals: totals[numbers.findIndex((each) => each.column === column)],
    floor: floorOf(column, profiles),
    checksums: checksumsOf(pass, column, profiles),
  }));
  return { measured, refused };
}

/** `priority` names the column that the user is looking at, if anyone is watching. */
export async function* measureColumns(
  session: QuerySession,
  pass: Pass,
  columns: readonly Column[],
  priority: () => string | undefined,
): AsyncIterable<MeasuredBatch> {
  const waiting = [...columns];
  const watched = priority() !== undefined;
  const sizes = batchSizes(pass, watched);
  const running = new Map<number, Promise<[number, MeasuredBatch]>>();
  // Two at a time, so that the engines work while answers are being read. A watcher's first batch has them to itself.
  for (let most = watched && !session.remote ? 1 : 2; waiting.length || running.size; most = 2) {
    while (waiting.length && running.size < most) {
      const wanted = waiting.findIndex(({ name }) => name === priority());
      if (wanted > 0) waiting.unshift(...waiting.splice(wanted, 1));
      const id = waiting.length;
      const batch = measureBatch(session, pass, waiting.splice(0, sizes.shift()));
      running.set(
        id,
        batch.then((done) => [id, done]),
      );
    }
    const [id, batch] = await Promise.race(running.values());
    running.delete(id);
    yield batch;
  }
}

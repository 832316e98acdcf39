import { type Both, both, onBoth, otherSide, SIDES, type Side } from '../../model/sides.ts';
import { levelsFor } from '../../queries/cells.ts';
import { FINEST_GRID, passGrids, withCutVariant } from '../../queries/quantization.ts';
import type { Column, KeyedTable, Table } from '../../queries/scan.ts';
import {
  type Duplicates,
  denseKeysStatement,
  duplicatesStatement,
  type KeySummary,
  keySummaryStatement,
} from '../../queries/statements/keys.ts';
import { survey } from '../rows/checksum/estimate.ts';
import { listDifferences } from '../rows/checksum/sketch.ts';
import { changedMeanwhile, type QuerySession } from '../runner.ts';
import { mayBeKey } from './guess/names.ts';

export type KeySummaries = {
  /** A variant for each way in which the coarser side may have shortened a timestamp in the key. */
  readonly variants: readonly { readonly table: KeyedTable; readonly summary: Both<KeySummary> }[];
  readonly duplicates: Both<Duplicates>;
};

export type KeyCounts = {
  readonly table: KeyedTable;
  readonly summary: Both<KeySummary>;
  readonly duplicates: Both<Duplicates>;
  readonly levels: number;
  readonly matched: number;
  /** Of `matched`, the keys whose fractional values agree only within the tolerance. */
  readonly nearKeys?: number;
  readonly only: Both<number>;
  /** Hashes of one-sided keys, lowest first: all of them, unless `listedShare` is below 1. */
  readonly onlyHashes: Both<BigInt64Array>;
  readonly listedShare: number;
  readonly estimated: boolean;
  readonly uneven: boolean;
};

const ESTIMATE_KEYS = 80_000;

export function keyedTables(table: Table, columns: readonly Column[], sample: number | undefined): KeyedTable[] {
  const rules = columns.map(({ rule }) => rule);
  // A table of nothing but measures has one for its key, and two engines seldom agree on a float's last bits.
  const tolerant = columns.some(mayBeKey)
    ? []
    : rules.flatMap((rule) => passGrids(rule, true)).filter(({ coarseness }) => coarseness > 0);
  return [...withCutVariant(rules, FINEST_GRID), ...tolerant.slice(0, 1)].map((grid) => ({
    ...table,
    key: { columns, grid },
    sample,
  }));
}

const sameKeys = ({ old: a, new: b }: Both<KeySummary>) =>
  a.rows === b.rows && a.highSum === b.highSum && a.lowSum === b.lowSum;

export const NO_DUPLICATES: Duplicates = { surplus: 0, keys: 0, mostCopies: 1, hashes: [] };

/** The side to ask when either would do: one that needs a single pass for its tails. */
export function leadingSide({ dialects }: Table): Side {
  return dialects.old.maxExtremes > 0 || dialects.new.maxExtremes === 0 ? 'old' : 'new';
}

async function findRepeats(
  session: QuerySession,
  table: KeyedTable,
  side: Side,
  summary: Both<KeySummary>,
): Promise<Duplicates> {
  const { rows } = summary[side];
  const quick = denseKeysStatement(table, side, summary[side]);
  if (rows <= 1 || (quick && (await session.ask(side, quick)) === rows)) return NO_DUPLICATES;
  return session.ask(side, duplicatesStatement(table, side, session.limits.repeatedKeys));
}

/** Rows and repeated keys. When both sides hold the same keys, one of them is searched for repeats. */
export async function summariseKeys(
  session: QuerySession,
  tables: readonly KeyedTable[],
  onRows?: (rows: Both<number>) => void,
): Promise<KeySummaries> {
  const variants = [];
  for (const table of tables) {
    const summary = await session.askBoth((side) => keySummaryStatement(table, side));
    onRows?.(both((side) => summary[side].rows));
    if (sameKeys(summary)) {
      const duplicates = await findRepeats(session, table, leadingSide(table), summary);
      return { variants: [{ table, summary }], duplicates: both(() => duplicates) };
    }
    variants.push({ table, summary });
  }
  const [{ table, summary }] = variants as [(typeof variants)[number]];
  return { variants, duplicates: await onBoth((side) => findRepeats(session, table, side, summary)) };
}

export async function countKeys(session: QuerySession, taken: KeySummaries, exact: boolean): Promise<KeyCounts> {
  const [first] = taken.variants as [KeySummaries['variants'][number]];
  const levels = levelsFor(first.summary.old.rows + first.summary.new.rows);
  if (sameKeys(first.summary)) {
    return {
      ...first,
      duplicates: taken.duplicates,
      levels,
      matched: first.summary.old.rows - taken.duplicates.old.surplus,
      only: both(() => 0),
      onlyHashes: both(() => new BigInt64Array()),
      listedShare: 1,
      estimated: false,
      uneven: false,
    };
  }

  const narrowingFor = (fold: (side: Side) => boolean) => both((side) => ({ levels, aside: [], fold: fold(side) }));
  const trial = narrowingFor((side) => taken.variants.length > 1 || taken.duplicates[side].surplus > 0);
  const surveyed = [];
  for (const variant of taken.variants)
    surveyed.push({ ...variant, ...(await survey(session, variant.table, trial, [])) });
  const { table, summary, keys, keysPerLevel } = surveyed.reduce((a, b) => (b.keys.expected < a.keys.expected ? b : a));
  const duplicates =
    table === first.table ? taken.duplicates : await onBoth((side) => findRepeats(session, table, side, summary));

  const distinct = both((side) => summary[side].rows - duplicates[side].surplus);
  const fewer: Side = distinct.old <= distinct.new ? 'old' : 'new';
  const more = otherSide(fewer);
  const excess = distinct[more] - distinct[fewer];
  const entries = Math.min(Math.max(keys.most, excess), distinct.old + distinct.new);
  const shareAlmostNothing = keys.expected > 0.8 * (distinct.old + distinct.new);
  const affordable = entries <= session.limits.exactKeys || !(session.remote || shareAlmostNothing);
  const listAll = distinct[fewer] > 0 && (exact || affordable);
  // A sample is the survey's lower levels, whose keys it has counted.
  const fitting = Math.ceil(Math.log2(entries / Math.min(ESTIMATE_KEYS, session.limits.exactKeys)) / 2);
  const firstLevel = listAll ? 0 : Math.max(0, Math.min(levels - 1, fitting));
  const listedShare = 4 ** -firstLevel;

  const search = { tracks: [], share: listedShare, entries: entries * listedShare, dirtyCells: keys.dirty };
  const narrowing = narrowingFor((side) => duplicates[side].surplus > 0);
  const onlyHashes = keys.dirty.length
    ? await listDifferences(session, table, narrowing, search)
    : both(() => new BigInt64Array());

  // The sides' distinct counts are exact, so one figure gives the other two.
  const covered = keysPerLevel[fewer].slice(firstLevel).reduce((sum, count) => sum + count, 0);
  const matched = covered && Math.max(0, Math.round((1 - onlyHashes[fewer].length / covered) * distinct[fewer]));
  const only = both((side) => distinct[side] - matched);
  if (listedShare === 1 && SIDES.some((side) => only[side] !== onlyHashes[side].length)) throw changedMeanwhile();

  const estimated = listedShare < 1 && distinct[fewer] > 0;
  const uneven = matched > 0 && repeatsDiffer(summary, duplicates, onlyHashes, listedShare);
  return { table, summary, duplicates, levels, matched, only, onlyHashes, listedShare, estimated, uneven };
}

/** Whether the key checksums still differ once each one-sided key is taken out once. */
function repeatsDiffer(
  summary: Both<KeySummary>,
  duplicates: Both<Duplicates>,
  only: Both<BigInt64Array>,
  share: number,
) {
  if (duplicates.old.surplus !== duplicates.new.surplus) return true;
  if (duplicates.old.surplus === 0 || share < 1) return false;
  const rest = both((side) =>
    only[side].reduce((sum, hash) => sum - hash, (summary[side].highSum << 30n) + summary[side].lowSum),
  );
  return rest.old !== rest.new;
}

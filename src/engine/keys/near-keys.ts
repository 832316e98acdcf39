// A fractional key may agree with its partner and still hash to something else. Such keys are paired by their values.
import { forgives, someLeaf } from '../../model/rule.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';
import type { Column } from '../../queries/scan.ts';
import type { KeySet } from '../../queries/statements/value-pages.ts';
import { type KeyRows, type RowValues, withKey } from '../rows/fetch-rows.ts';
import { ALL_KEYS, keySetOf } from '../rows/hashes.ts';
import { pairRows, unpaired } from '../rows/pair-rows.ts';
import { type RowsPart, readRows, tooManyToPair } from '../rows/read-rows.ts';
import { repeatedKeys } from '../rows/shared-rows.ts';
import type { QuerySession } from '../runner.ts';
import type { KeyCounts, KeyMatch } from './key-counts.ts';

export type NearKeys = {
  /** The counts before these keys were paired, which are what SQL sees. */
  readonly byHash: KeyMatch;
  /** The paired rows, under the old side's hash. */
  readonly rows: RowsPart;
  /** The new side's hash, where it is another. */
  readonly partners: ReadonlyMap<string, string>;
};

type Row = { readonly hash: string; readonly values: RowValues; partner?: Row };

/** The keys that have more rows on one side than on the other: these, among others. */
export async function unequalKeys(session: QuerySession, counts: KeyCounts): Promise<KeySet> {
  const { only, onlyHashes, uneven, estimated } = counts.near?.byHash ?? counts;
  if (estimated || SIDES.some((side) => onlyHashes[side].length < only[side])) return ALL_KEYS;
  const repeated = uneven ? await repeatedKeys(session, counts) : keySetOf([]);
  if (repeated === ALL_KEYS) return ALL_KEYS;
  return keySetOf([...repeated.ids, ...SIDES.flatMap((side) => Array.from(onlyHashes[side], String))]);
}

/** Gives nothing if the rows are too many to hold. */
async function readUnequal(session: QuerySession, counts: KeyCounts, keys: KeySet, columns: readonly Column[]) {
  const found = both((): Row[] => []);
  for await (const part of readRows(session, counts, keys, columns)) {
    for (const [hash, rows] of part.rows) {
      if (rows.old.length === rows.new.length) continue;
      for (const side of SIDES) for (const values of rows[side]) found[side].push({ hash, values });
    }
    if (SIDES.some((side) => found[side].length * columns.length > session.limits.pairedValues)) return undefined;
  }
  return found;
}

/** Pairs on the first values of each row, which are these columns'. Gives the rows that are left. */
function pairOn(columns: readonly Column[], rows: Both<readonly Row[]>): Both<Row[]> {
  const partners = pairRows(
    columns.map(({ rule }) => ({ rule, floor: 0 })),
    both((side) => rows[side].map(({ values }) => values)),
  );
  for (const [index, row] of rows.old.entries()) {
    row.partner = rows.new[partners.old[index] as number];
    if (row.partner) row.partner.partner = row;
  }
  return unpaired(rows, partners);
}

const isNear = ({ hash, partner }: Row) => partner !== undefined && partner.hash !== hash;

/** `compared` are all the columns. Whole rows are paired first, since two keys of one side may both be near a third. */
export async function withNearKeys(
  session: QuerySession,
  counts: KeyCounts,
  compared: readonly Column[],
): Promise<KeyCounts> {
  const { table, only, uneven, summary } = counts;
  const key = table.key.columns;
  const fractional = key.some(({ rule }) => someLeaf(rule, (leaf) => leaf.kind === 'number' && forgives(leaf)));
  if (!fractional || !(uneven || SIDES.every((side) => only[side] > 0))) return counts;

  const columns = withKey(table, compared);
  const keys = await unequalKeys(session, counts);
  const keysAlone = await readUnequal(session, counts, keys, key);
  if (keysAlone) pairOn(key, keysAlone);
  // Sides of unequal length differ, whichever keys are near each other.
  if (keysAlone ? !keysAlone.old.some(isNear) : summary.old.rows !== summary.new.rows) return counts;
  const rows = keysAlone && (await readUnequal(session, counts, keys, columns));
  if (!rows) {
    const advice = 'Pin a key without fractions, or round them with an SQL expression in the config.';
    throw tooManyToPair(only.old, 'have a fractional key that is not exactly the same on the other side', advice);
  }
  pairOn(key, pairOn(columns, rows));
  return recounted(counts, rows, columns);
}

function recounted(counts: KeyCounts, rows: Both<readonly Row[]>, columns: readonly Column[]): KeyCounts {
  const hashes = both((side) => new Set(rows[side].map(({ hash }) => hash)));
  const isShared = (hash: string) => hashes.old.has(hash) && hashes.new.has(hash);
  const paired = both((side) => new Set(rows[side].flatMap(({ hash, partner }) => (partner ? [hash] : []))));
  const alone = both((side) => [...hashes[side]].filter((hash) => !isShared(hash) && !paired[side].has(hash)));

  const byKey = new Map<string, KeyRows>();
  const partners = new Map<string, string>();
  for (const { hash, values, partner } of rows.old) {
    if (!partner) continue;
    const known = byKey.get(hash) ?? both((): RowValues[] => []);
    byKey.set(hash, known);
    known.old.push(values);
    known.new.push(partner.values);
    if (partner.hash !== hash) partners.set(hash, partner.hash);
  }
  return {
    ...counts,
    matched: counts.summary.old.rows - counts.duplicates.old.surplus - alone.old.length,
    only: both((side) => alone[side].length),
    onlyHashes: both((side) => BigInt64Array.from(alone[side], BigInt).sort()),
    estimated: false,
    uneven: SIDES.some((side) =>
      rows[side].some(({ hash, partner }) => !partner && (isShared(hash) || paired[side].has(hash))),
    ),
    near: { byHash: counts, rows: { rows: byKey, columns, done: 1 }, partners },
  };
}

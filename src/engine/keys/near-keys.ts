// A float key may agree with its partner and still hash to something else. Such keys are paired by their values.
import { Halt } from '../../model/halt.ts';
import { hasFloat, type Rule } from '../../model/rule.ts';
import { type Both, both, otherSide, SIDES, type Side } from '../../model/sides.ts';
import { DEFAULT_TOLERANCE } from '../../model/spec.ts';
import type { Column } from '../../queries/scan.ts';
import type { KeySet } from '../../queries/statements/value-pages.ts';
import { type KeyRows, type RowValues, withKey } from '../rows/fetch-rows.ts';
import { ALL_KEYS, keySetOf } from '../rows/hashes.ts';
import { pairRows, unpaired } from '../rows/pair-rows.ts';
import { type RowsPart, readRows } from '../rows/read-rows.ts';
import { repeatedKeys } from '../rows/shared-rows.ts';
import type { QuerySession } from '../runner.ts';
import { mayBeKey } from './guess/names.ts';
import type { KeyCounts, KeyMatch } from './key-counts.ts';
import { distinctKeys } from './key-summary.ts';

export type NearKeys = {
  /** The counts before these keys were paired, which are what SQL sees. */
  readonly byHash: KeyMatch;
  /** The paired rows, under the old side's hash. */
  readonly rows: RowsPart;
  /** The new side's hash, where it is another. */
  readonly partners: ReadonlyMap<string, string>;
  /** Each side's hashes that found a partner, and the keys among them that have rows to spare. */
  readonly paired: ReadonlySet<string>;
  readonly uneven: ReadonlyMap<string, KeyRows>;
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

/** Stops if the rows are too many to hold. */
async function readUnequal(session: QuerySession, counts: KeyCounts, keys: KeySet, columns: readonly Column[]) {
  const found = both((): Row[] => []);
  for await (const part of readRows(session, counts, keys, columns)) {
    for (const [hash, rows] of part.rows) {
      if (rows.old.length === rows.new.length) continue;
      for (const side of SIDES) for (const values of rows[side]) found[side].push({ hash, values });
    }
    if (SIDES.some((side) => found[side].length * columns.length > session.limits.pairedValues)) {
      return { rows: found, whole: false };
    }
  }
  return { rows: found, whole: true };
}

/** Pairs on the first values of each row, which follow these rules. Gives the rows that are left. */
function pairOn(rules: readonly Rule[], rows: Both<readonly Row[]>): Both<Row[]> {
  const partners = pairRows(
    rules.map((rule) => ({ rule, floor: 0 })),
    both((side) => rows[side].map(({ values }) => values)),
  );
  for (const [index, row] of rows.old.entries()) {
    row.partner = rows.new[partners.old[index] as number];
    if (row.partner) row.partner.partner = row;
  }
  return unpaired(rows, partners);
}

/** What is forgiven in a measure would take one large id for the next: past half a cent, a key may lose only its last bits. */
function asKey(rule: Rule): Rule {
  if (rule.kind === 'time') return { ...rule, absoluteMicros: 0 };
  if (rule.kind !== 'number') return rule;
  const lastBits = rule.typeNoise === Infinity ? 2 ** -23 : 2 ** -50;
  const tolerance = hasFloat(rule) ? Math.min(rule.tolerance, DEFAULT_TOLERANCE) : 0;
  return { ...rule, tolerance, typeNoise: Math.min(rule.typeNoise, lastBits), asWritten: false, absolute: 0 };
}

const isNear = ({ hash, partner }: Row) => partner !== undefined && partner.hash !== hash;

/** `compared` are all the columns. Whole rows are paired first, since two keys of one side may both be near a third. */
export async function withNearKeys(
  session: QuerySession,
  counts: KeyCounts,
  compared: readonly Column[],
): Promise<KeyCounts> {
  const { table, only, uneven } = counts;
  const key = table.key.columns;
  const fractional = key.some(({ rule }) => rule.kind === 'number' && hasFloat(rule));
  if (!fractional || !(uneven || SIDES.every((side) => only[side] > 0))) return counts;

  // Relabelled values cannot pair rows, so they come last and have no rule here.
  const plain = withKey(
    table,
    compared.filter(({ relabelled }) => !relabelled),
  );
  const columns = [...new Set([...plain, ...compared])];
  const onlyMeasures = !plain.some(mayBeKey);
  const rules = plain.map(({ rule }, index) => (index < key.length && !onlyMeasures ? asKey(rule) : rule));
  const keyRules = rules.slice(0, key.length);
  const keys = await unequalKeys(session, counts);
  const keysAlone = await readUnequal(session, counts, keys, key);
  pairOn(keyRules, keysAlone.rows);
  if (!keysAlone.rows.old.some(isNear)) return counts;

  const { rows, whole } = keysAlone.whole ? await readUnequal(session, counts, keys, columns) : keysAlone;
  if (!whole) throw new Halt({ kind: 'near_keys', rows: only.old });
  pairOn(keyRules, pairOn(rules, rows));
  return recounted(counts, rows, columns);
}

/** These rows of one side and their partners, by that side's hash. */
function withPartners(side: Side, rows: readonly Row[]): Map<string, KeyRows> {
  const byHash = new Map<string, KeyRows>();
  for (const { hash, values, partner } of rows) {
    const known = byHash.get(hash) ?? both((): RowValues[] => []);
    byHash.set(hash, known);
    known[side].push(values);
    if (partner) known[otherSide(side)].push(partner.values);
  }
  return byHash;
}

function recounted(counts: KeyCounts, rows: Both<readonly Row[]>, columns: readonly Column[]): KeyCounts {
  const hashes = both((side) => new Set(rows[side].map(({ hash }) => hash)));
  const isShared = (hash: string) => hashes.old.has(hash) && hashes.new.has(hash);
  const paired = both((side) => new Set(rows[side].flatMap(({ hash, partner }) => (partner ? [hash] : []))));
  const alone = both((side) => [...hashes[side]].filter((hash) => !isShared(hash) && !paired[side].has(hash)));

  const spare = both((side) => new Set(rows[side].flatMap(({ hash, partner }) => (partner ? [] : [hash]))));
  const isUneven = (side: Side, hash: string) => spare[side].has(hash) && (isShared(hash) || paired[side].has(hash));
  const uneven = SIDES.flatMap((side) => [
    ...withPartners(
      side,
      rows[side].filter(({ hash }) => isUneven(side, hash)),
    ),
  ]);
  return {
    ...counts,
    matched: distinctKeys(counts).old - alone.old.length,
    only: both((side) => alone[side].length),
    onlyHashes: both((side) => BigInt64Array.from(alone[side], BigInt).sort()),
    estimated: false,
    uneven: uneven.length > 0,
    near: {
      byHash: counts,
      rows: {
        rows: withPartners(
          'old',
          rows.old.filter(({ partner }) => partner),
        ),
        columns,
        done: 1,
      },
      partners: new Map(rows.old.filter(isNear).map(({ hash, partner }) => [hash, (partner as Row).hash])),
      paired: new Set([...paired.old, ...paired.new]),
      uneven: new Map(uneven),
    },
  };
}

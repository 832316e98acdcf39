// Reads both sides' rows under any number of keys, in bounded memory.
import { Problem } from '../../model/errors.ts';
import { formatCount } from '../../model/format.ts';
import { type Both, both, SIDES } from '../../model/sides.ts';
import { ALL_HASHES, type Column, type HashRange } from '../../queries/scan.ts';
import {
  isTextual,
  type KeySet,
  largeKeysStatement,
  textLengthStatement,
  unpackValues,
  valuePageStatement,
} from '../../queries/statements/value-pages.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import type { QuerySession } from '../runner.ts';
import { type KeyRows, type RowValues, withKey } from './fetch-rows.ts';
import { listableKeys, lowestFirst } from './hashes.ts';

export type RowsPart = {
  /** By key hash, each key whole. A row holds a value for each of `columns`, and then the hash of `hashed`. */
  readonly rows: ReadonlyMap<string, KeyRows>;
  /** The key's columns, then the others. */
  readonly columns: readonly Column[];
  /** The share of the hash range that has been read, this part included. */
  readonly done: number;
  /** It is one large key, less the rows that have a partner. */
  readonly unpairedOnly?: boolean;
};

/** A key with more rows than a page holds. A page of them comes in `pieces` cells. */
export type LargeKey = {
  readonly hash: string;
  readonly copies: Both<number>;
  readonly pageRows: number;
  readonly pieces: number;
};

type Options = {
  readonly hashed?: readonly Column[];
  /** Takes each large key in place of a part. Without it they are held whole, up to a limit. */
  onLargeKey?(key: LargeKey): Promise<void>;
};

type Source = Pick<KeyCounts, 'table' | 'summary' | 'duplicates'>;
type PlannedPage = {
  readonly range: HashRange;
  readonly keys: KeySet;
  readonly listed: boolean;
  readonly rows: number;
};

const BYTES_PER_NUMBER = 20;
const CELL_BYTES = 64_000;
/** Athena fails on a row of 32 MB. */
const LARGEST_CELL_BYTES = 2_000_000;
/** Up to this many texts are read without asking how long they are. */
const FEW_TEXTS = 20_000;
const USUAL_TEXT_BYTES = 100;

const widthOf = ({ from, to }: HashRange) => Number(to - from) / Number(ALL_HASHES.to);
const mostOf = (count: (side: 'old' | 'new') => number) => Math.max(...SIDES.map(count));

/** At most this many rows of a side are in these keys, if none has more than `copies`. */
function rowsIn({ summary, duplicates }: Source, { dropBits, ids }: KeySet, copies: number): number {
  if (dropBits > 0) return (mostOf((side) => summary[side].rows) * ids.length * 2 ** dropBits) / Number(ALL_HASHES.to);
  return Math.min(ids.length * copies, ids.length + mostOf((side) => duplicates[side].surplus));
}

async function bytesPerRow(session: QuerySession, source: Source, columns: readonly Column[], rows: number) {
  const texts = columns.filter(isTextual);
  const numbers = BYTES_PER_NUMBER * (1 + columns.length);
  if (rows * texts.length <= FEW_TEXTS) return numbers + USUAL_TEXT_BYTES * texts.length;
  const lengths = await session.askBoth((side) => textLengthStatement(source.table, side, texts));
  return numbers + mostOf((side) => lengths[side]);
}

/** Halves the hash range until each part fits in a page, or holds one large key, which cannot be cut. */
function planPages(
  session: QuerySession,
  source: Source,
  keys: KeySet,
  pageRows: number,
  large: ReadonlyMap<bigint, number>,
  excluded: readonly string[],
) {
  const { table, summary, duplicates } = source;
  const listable = Math.min(...SIDES.map((side) => listableKeys(table.dialects[side], session.limits)));
  const copies = Math.min(
    pageRows / 4,
    mostOf((side) => duplicates[side].mostCopies),
  );
  const total = mostOf((side) => summary[side].rows);
  const smallShare = Math.max(0, 1 - [...large.values()].reduce((sum, rows) => sum + rows, 0) / total);
  const shift = BigInt(keys.dropBits);

  function pagesIn(range: HashRange, all: readonly string[]): PlannedPage[] {
    const ids = all.filter((id) => BigInt(id) >= range.from >> shift && BigInt(id) << shift < range.to);
    if (ids.length === 0) return [];
    const listed = ids.length <= listable;
    const read = (hash: bigint) => hash >= range.from && hash < range.to && !excluded.includes(String(hash));
    const largeRows = [...large].flatMap(([hash, rows]) => (read(hash) ? [rows] : []));
    const inRange = total * widthOf(range);
    const inKeys = rowsIn(source, { ...keys, ids }, copies);
    const small = listed && keys.dropBits === 0 ? inKeys : smallShare * (listed ? Math.min(inRange, inKeys) : inRange);
    const rows = largeRows.reduce((sum, each) => sum + each, small);
    const fits = rows <= pageRows || (largeRows.length === 1 && small <= pageRows);
    if (fits || range.to - range.from === 1n) return [{ range, keys: { ...keys, ids }, listed, rows }];
    const middle = (range.from + range.to) / 2n;
    return [...pagesIn({ ...range, to: middle }, ids), ...pagesIn({ ...range, from: middle }, ids)];
  }
  return pagesIn(ALL_HASHES, keys.ids);
}

/** The copies of each key that has more than `least` on a side. */
async function manyCopies(session: QuerySession, { table, duplicates }: Source, least: number) {
  if (SIDES.every((side) => duplicates[side].mostCopies <= least)) return new Map<string, Both<number>>();
  const ask = (also: readonly string[]) => session.askBoth((side) => largeKeysStatement(table, side, least, also));
  const first = await ask([]);
  const hashes = lowestFirst([...first.old.keys(), ...first.new.keys()]);
  const counts = SIDES.every((side) => first[side].size === hashes.length) ? first : await ask(hashes);
  return new Map(hashes.map((hash) => [hash, both((side) => counts[side].get(hash) ?? 0)]));
}

export function unpackGroup(cells: Both<readonly string[]>, width: number, wanted?: (hash: string) => boolean) {
  const rows = new Map<string, KeyRows>();
  for (const side of SIDES) {
    for (const values of cells[side].map(unpackValues)) {
      for (let at = 0; at + width < values.length; at += width + 1) {
        const hash = values[at] as string;
        if (wanted && !wanted(hash)) continue;
        const known = rows.get(hash) ?? { old: [] as RowValues[], new: [] as RowValues[] };
        rows.set(hash, known);
        known[side].push(values.slice(at + 1, at + 1 + width));
      }
    }
  }
  return rows;
}

export function tooManyToPair(rows: number, why: string, advice: string): Problem {
  return new Problem('limit', `${formatCount(rows)} rows ${why}, which is too many to pair one by one. ${advice}`);
}

export const largeKeyProblem = (rows: number): Problem =>
  tooManyToPair(rows, 'share one key and may differ', 'Pin a key that repeats less, or compare a slice.');

/** The parts come in the order of their hashes. */
export async function* readRows(
  session: QuerySession,
  source: Source,
  keys: KeySet,
  others: readonly Column[],
  { hashed = [], onLargeKey }: Options = {},
): AsyncIterable<RowsPart> {
  if (keys.ids.length === 0) return;
  const { table, duplicates } = source;
  const columns = withKey(table, others);
  const mostCopies = mostOf((side) => duplicates[side].mostCopies);
  const bytes = await bytesPerRow(session, source, columns, rowsIn(source, keys, mostCopies));
  const pageRows = Math.max(4, Math.floor(session.limits.pageBytes / bytes));
  const piecesFor = (rows: number) => Math.ceil((Math.min(rows, mostCopies) * bytes) / LARGEST_CELL_BYTES);

  const weights = new Map<bigint, number>();
  const excluded: string[] = [];
  for (const [hash, copies] of await manyCopies(session, source, Math.floor(pageRows / 4))) {
    const rows = mostOf((side) => copies[side]);
    const wanted = keys.ids.includes(`${BigInt(hash) >> BigInt(keys.dropBits)}`);
    if (!wanted || (onLargeKey && rows > pageRows)) {
      excluded.push(hash);
      if (wanted) await onLargeKey?.({ hash, copies, pageRows, pieces: piecesFor(pageRows) });
    } else if (rows > pageRows && rows * columns.length > session.limits.pairedValues) throw largeKeyProblem(rows);
    weights.set(BigInt(hash), rows);
  }

  for (const { range, keys: own, listed, rows } of planPages(session, source, keys, pageRows, weights, excluded)) {
    const groups = Math.ceil((rows * bytes) / CELL_BYTES) || 1;
    const groupWidth = (range.to - range.from) / BigInt(groups) + 1n;
    const page = { range, keys: listed ? own : undefined, excluded, groupWidth, pieces: piecesFor(rows), hashed };
    const answers = await session.askBoth((side) => valuePageStatement(table, side, columns, page));

    const ids = new Set(listed ? [] : own.ids);
    const wanted = listed ? undefined : (hash: string) => ids.has(`${BigInt(hash) >> BigInt(own.dropBits)}`);
    for (const group of [...new Set([...answers.old.keys(), ...answers.new.keys()])].sort((a, b) => a - b)) {
      const cells = both((side) => answers[side].get(group) ?? []);
      const end = range.from + BigInt(group + 1) * groupWidth;
      const done = widthOf({ from: 0n, to: end < range.to ? end : range.to });
      yield { rows: unpackGroup(cells, columns.length + Number(hashed.length > 0), wanted), columns, done };
      await session.pause();
    }
  }
}

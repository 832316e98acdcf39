// One more pass that reads the slicing columns of the rows that differ, and of a sample of all rows to hold them against.
import type { Subject } from '../../model/drill.ts';
import type { KeyFinding } from '../../model/result.ts';
import { type Both, both, SIDES, type Side } from '../../model/sides.ts';
import { LEAST_FOR_A_SEGMENT } from '../../model/standing-out.ts';
import type { Raw } from '../../model/values.ts';
import type { Column, KeyedTable } from '../../queries/scan.ts';
import { rowsStatement } from '../../queries/statements/rows.ts';
import type { Dimension } from '../../queries/statements/slices.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import { mostRows } from '../keys/key-summary.ts';
import { type Fetched, groupByKey, type KeyRows, type RowValues, withKey } from '../rows/fetch-rows.ts';
import { byHash, listableKeys, placeOf } from '../rows/hashes.ts';
import type { QuerySession } from '../runner.ts';
import type { Evidence } from '../verdict/verdict.ts';
import { type Coded, coded, type Feature, type Slicing } from './features.ts';

/** The keys of one subject, lowest hash first, and the side on which to look at them. */
export type SubjectKeys = {
  readonly subject: Subject;
  readonly side: Side;
  readonly hashes: readonly string[];
  readonly total: number;
  /** Tells which of a repeated key's rows differs: the column, and its value for each of `hashes`. */
  readonly culprit?: { readonly column: Column; readonly values: readonly Raw[] };
};

const KEYS_PER_SUBJECT = 1000;
const BASELINE_ROWS = 1500;
/** The wider the table, the fewer keys are listed. */
const MOST_CELLS = 800_000;
/** Leaves room for the baseline and for keys that repeat. */
const ROWS_OVER_KEYS = 4;

export function keySubjects({
  only,
  onlyHashes,
  duplicates,
}: KeyCounts): (SubjectKeys & { subject: { keys: KeyFinding } })[] {
  return SIDES.flatMap((side) => [
    {
      subject: { keys: `only_${side}` as const },
      side,
      hashes: Array.from(onlyHashes[side].subarray(0, KEYS_PER_SUBJECT), String),
      total: only[side],
    },
    {
      subject: { keys: `duplicates_${side}` as const },
      side,
      hashes: duplicates[side].hashes,
      total: duplicates[side].keys,
    },
  ]).filter(({ total }) => total > 0);
}

export function columnSubject({ column, finding }: Evidence): SubjectKeys {
  const differences = finding.differences.slice(0, KEYS_PER_SUBJECT);
  const repeats = differences.some(({ copies }) => copies.old > 1);
  return {
    subject: { column: column.name },
    side: 'old',
    hashes: differences.map(({ hash }) => hash),
    total: finding.count,
    culprit: repeats ? { column, values: differences.map(({ old }) => old) } : undefined,
  };
}

/** One side's rows in a line, so that each has a number. */
type Numbered = {
  rows: RowValues[];
  firstOf: Map<string, number>;
  baseline: { hash: string; row: number }[];
  coded?: Coded[];
};

export class SegmentSample {
  readonly rows: ReadonlyMap<string, KeyRows>;
  readonly columns: readonly Column[];
  readonly dimensions: readonly Dimension[];
  readonly baselineShare: number;
  readonly #features: readonly Feature[];
  readonly #sides: Both<Numbered>;

  constructor(rows: ReadonlyMap<string, KeyRows>, columns: readonly Column[], slicing: Slicing, share: number) {
    this.rows = rows;
    this.columns = columns;
    this.dimensions = slicing.dimensions;
    this.baselineShare = share;
    this.#features = slicing.features.filter(({ read }) => columns.includes(read));
    this.#sides = both((side) => {
      const numbered: Numbered = { rows: [], firstOf: new Map(), baseline: [] };
      for (const [hash, ofKey] of rows) {
        numbered.firstOf.set(hash, numbered.rows.length);
        for (const row of ofKey[side]) {
          if (placeOf(hash) < share) numbered.baseline.push({ hash, row: numbered.rows.length });
          numbered.rows.push(row);
        }
      }
      return numbered;
    });
  }

  /** Those of the subject's keys that were read. */
  keysOf({ hashes, side }: SubjectKeys): KeyRows[] {
    return hashes.flatMap((hash) => this.rows.get(hash) ?? []).filter((rows) => rows[side].length > 0);
  }

  /** For each of those keys, the number of its row: of a repeated key, the row that differs. */
  rowsOf({ hashes, side, culprit }: SubjectKeys): Map<string, number> {
    const telling = culprit ? this.columns.indexOf(culprit.column) : -1;
    const numbers = new Map<string, number>();
    for (const [index, hash] of hashes.entries()) {
      const rows = this.rows.get(hash)?.[side] ?? [];
      const at = rows.findIndex((row) => row[telling] === culprit?.values[index]);
      if (rows.length > 0) numbers.set(hash, (this.#sides[side].firstOf.get(hash) ?? 0) + Math.max(0, at));
    }
    return numbers;
  }

  /** The numbers of the rows that were drawn from the table at large, up to the `last` hash. */
  baseline(side: Side, last?: string): number[] {
    return this.#sides[side].baseline.filter(({ hash }) => !last || byHash(hash, last) <= 0).map(({ row }) => row);
  }

  /** By the row's number. Empty if the column was not read. */
  valuesOf(column: Column, side: Side): Raw[] {
    const index = this.columns.indexOf(column);
    return index < 0 ? [] : this.#sides[side].rows.map((row) => row[index] ?? null);
  }

  coded(side: Side): readonly Coded[] {
    this.#sides[side].coded ??= this.#features.map((each) => coded(each, side, this.valuesOf(each.read, side)));
    return this.#sides[side].coded;
  }
}

/** As many of the `features` as leave half of a statement for its list of keys. */
function columnsToRead(table: KeyedTable, needed: readonly Column[], features: readonly Feature[]): Column[] {
  const columns = withKey(table, [...needed, ...features.map(({ read }) => read)]);
  const fits = (side: Side) =>
    Buffer.byteLength(rowsStatement(table, side, columns, { hashes: ['0'] }).sql) <
    0.45 * table.dialects[side].maxStatementBytes;
  if (features.length === 0 || SIDES.every(fits)) return columns;
  return columnsToRead(table, needed, features.slice(0, Math.floor(0.75 * features.length)));
}

/** What `rowsStatement` would give, if the rows are held with all of these columns. */
function fromHeld(
  held: Fetched,
  side: Side,
  columns: readonly Column[],
  { features }: Slicing,
  wanted: (hash: string) => boolean,
) {
  const sources = columns.map((column) => features.find(({ read }) => read === column)?.column ?? column);
  const places = sources.map((column) => held.columns.indexOf(column));
  if (places.includes(-1)) return undefined;
  const valuesOf = (row: RowValues) =>
    places.map((place, at) =>
      sources[at] === columns[at] ? (row[place] ?? null) : String(Number(row[place] !== null)),
    );
  return [...held.rows].flatMap(([hash, rows]) =>
    wanted(hash) ? rows[side].map((row) => ({ hash, values: valuesOf(row) })) : [],
  );
}

export async function readSegmentSample(
  session: QuerySession,
  { table, summary, held }: KeyCounts,
  subjects: readonly SubjectKeys[],
  slicing: Slicing,
  extra: readonly Column[],
): Promise<SegmentSample> {
  const { limits } = session;
  const culprits = subjects.flatMap(({ culprit }) => culprit?.column ?? []);
  const needed = [...slicing.dimensions.map(({ column }) => column), ...culprits, ...extra];
  const sliceable = subjects.filter(({ total }) => slicing.features.length > 0 && total >= LEAST_FOR_A_SEGMENT);
  const columns = columnsToRead(table, needed, sliceable.length > 0 ? slicing.features : []);
  const baselineShare = Math.min(1, BASELINE_ROWS / mostRows({ summary }));
  const rows = new Map<string, KeyRows>();
  await Promise.all(
    SIDES.map(async (side) => {
      const own = subjects.filter((subject) => subject.side === side);
      const listable = Math.min(listableKeys(table.dialects[side], limits), limits.mostListedKeys / 2);
      const room = Math.min(listable, MOST_CELLS / columns.length);
      const hashes = evenly(own, room);
      if (hashes.length === 0) return;
      const share = own.some((subject) => sliceable.includes(subject)) ? baselineShare : 0;
      const limit = Math.min(limits.fetchRows, Math.ceil((ROWS_OVER_KEYS * MOST_CELLS) / columns.length));
      const listed = new Set(hashes);
      const answer =
        (held && fromHeld(held, side, columns, slicing, (hash) => listed.has(hash) || placeOf(hash) < share)) ??
        (await session.ask(side, rowsStatement(table, side, columns, { hashes, share, limit })));
      groupByKey({ ...both(() => []), [side]: answer }, rows);
    }),
  );
  return new SegmentSample(rows, columns, slicing, baselineShare);
}

/** The first keys of each subject, as many as there is room for. Subjects that share their keys share the room. */
function evenly(subjects: readonly SubjectKeys[], room: number): string[] {
  const taken = new Set<string>();
  for (let at = 0; at < KEYS_PER_SUBJECT; at++) {
    const next = new Set(subjects.flatMap(({ hashes }) => hashes[at] ?? []).filter((hash) => !taken.has(hash)));
    if (at > 0 && taken.size + next.size > room) break;
    for (const hash of next) taken.add(hash);
  }
  return [...taken];
}

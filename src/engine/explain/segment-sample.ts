// One more pass that reads the slicing columns of the rows that differ, and of a sample of all rows to hold them against.
import type { Subject } from '../../model/drill.ts';
import type { KeyFinding } from '../../model/result.ts';
import { both, SIDES, type Side } from '../../model/sides.ts';
import { LEAST_FOR_A_SEGMENT } from '../../model/standing-out.ts';
import type { Raw } from '../../model/values.ts';
import type { Column } from '../../queries/scan.ts';
import { rowsStatement } from '../../queries/statements/rows.ts';
import type { Dimension } from '../../queries/statements/slices.ts';
import type { KeyCounts } from '../keys/key-counts.ts';
import { mostRows } from '../keys/key-summary.ts';
import { groupByKey, type KeyRows, type RowValues, withKey } from '../rows/fetch-rows.ts';
import { listableKeys, placeOf } from '../rows/hashes.ts';
import type { QuerySession } from '../runner.ts';
import type { Evidence } from '../verdict/verdict.ts';
import { tally } from './causes/pattern.ts';
import { labelOf } from './dimensions.ts';
import type { Counts, Spread } from './segments.ts';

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

export class SegmentSample {
  readonly rows: ReadonlyMap<string, KeyRows>;
  readonly columns: readonly Column[];
  readonly dimensions: readonly Dimension[];
  readonly baselineShare: number;
  readonly #baselines = new Map<Side, Counts[]>();

  constructor(
    rows: ReadonlyMap<string, KeyRows>,
    columns: readonly Column[],
    dimensions: readonly Dimension[],
    share: number,
  ) {
    this.rows = rows;
    this.columns = columns;
    this.dimensions = dimensions;
    this.baselineShare = share;
  }

  /** Those of the subject's keys that were read. */
  keysOf({ hashes, side }: SubjectKeys): KeyRows[] {
    return hashes.flatMap((hash) => this.rows.get(hash) ?? []).filter((rows) => rows[side].length > 0);
  }

  spreads(subject: SubjectKeys): Spread[] {
    const { side, hashes, culprit } = subject;
    const count = (rows: readonly RowValues[]) =>
      this.dimensions.map((dimension) => {
        const index = this.columns.indexOf(dimension.column);
        return new Map(tally(rows.map((row) => labelOf(dimension, side, row[index] ?? null))));
      });
    const baseline =
      this.#baselines.get(side) ??
      count([...this.rows].flatMap(([hash, rows]) => (placeOf(hash) < this.baselineShare ? rows[side] : [])));
    this.#baselines.set(side, baseline);

    const telling = culprit ? this.columns.indexOf(culprit.column) : -1;
    const picked = hashes.flatMap((hash, index) => {
      const rows = this.rows.get(hash)?.[side] ?? [];
      const row = rows.find((each) => each[telling] === culprit?.values[index]) ?? rows[0];
      return row ? [row] : [];
    });
    return count(picked).map((differing, index) => ({
      dimension: this.dimensions[index] as Dimension,
      differing,
      baseline: baseline[index] as Counts,
    }));
  }
}

export async function readSegmentSample(
  session: QuerySession,
  { table, summary }: KeyCounts,
  subjects: readonly SubjectKeys[],
  dimensions: readonly Dimension[],
  extra: readonly Column[],
): Promise<SegmentSample> {
  const culprits = subjects.flatMap(({ culprit }) => culprit?.column ?? []);
  const columns = withKey(table, [...dimensions.map(({ column }) => column), ...culprits, ...extra]);
  const baselineShare = Math.min(1, BASELINE_ROWS / mostRows({ summary }));
  const rows = new Map<string, KeyRows>();
  await Promise.all(
    SIDES.map(async (side) => {
      const own = subjects.filter((subject) => subject.side === side);
      const room = Math.min(listableKeys(table.dialects[side], session.limits), session.limits.mostListedKeys / 2);
      const all = new Set(own.flatMap(({ hashes }) => hashes));
      const each = all.size <= room ? Infinity : Math.max(1, Math.floor(room / own.length));
      const hashes = [...new Set(own.flatMap((subject) => subject.hashes.slice(0, each)))];
      if (hashes.length === 0) return;
      const sliceable = dimensions.length > 0 && own.some(({ total }) => total >= LEAST_FOR_A_SEGMENT);
      const choice = { hashes, share: sliceable ? baselineShare : 0, limit: session.limits.fetchRows };
      const answer = await session.ask(side, rowsStatement(table, side, columns, choice));
      groupByKey({ ...both(() => []), [side]: answer }, rows);
    }),
  );
  return new SegmentSample(rows, columns, dimensions, baselineShare);
}

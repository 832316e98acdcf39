// One more pass that reads the slicing columns of the rows that differ, and of a sample of all rows to hold them against.
import type { Subject } from '../../model/drill.ts';
import type { KeyFinding } from '../../model/result.ts';
import { both, SIDES, type Side } from '../../model/sides.ts';
import { rowsStatement } from '../../queries/row-statements.ts';
import type { Column } from '../../queries/scan.ts';
import type { Dimension } from '../../queries/slice-statements.ts';
import { tally } from '../causes/pattern.ts';
import { groupByKey, type KeyRows, listableKeys, withKey } from '../fetch-rows.ts';
import type { KeyCounts } from '../key-counts.ts';
import { placeOf } from '../narrowing/sketch.ts';
import type { Session } from '../runner.ts';
import type { Evidence } from '../verdict.ts';
import { labelOf } from './dimensions.ts';
import type { Counts, Spread } from './segments.ts';

/** The keys of one subject, lowest hash first, and the side on which to look at them. */
export type SubjectKeys = {
  readonly subject: Subject;
  readonly side: Side;
  readonly hashes: readonly string[];
  readonly total: number;
};

const KEYS_PER_SUBJECT = 1000;
const BASELINE_ROWS = 1500;
export const LEAST_FOR_A_SEGMENT = 3;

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
  const hashes = finding.differences.slice(0, KEYS_PER_SUBJECT).map(({ hash }) => hash);
  return { subject: { column: column.name }, side: 'old', hashes, total: finding.count };
}

export class Surroundings {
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
    const { side } = subject;
    // Rows under one key need not share a slice, but one of them is a fair pick on both counts.
    const count = (keys: readonly KeyRows[]) =>
      this.dimensions.map((dimension) => {
        const index = this.columns.indexOf(dimension.column);
        return new Map(tally(keys.map((rows) => labelOf(dimension, side, rows[side][0]?.[index] ?? null))));
      });
    const baseline =
      this.#baselines.get(side) ??
      count(
        [...this.rows].flatMap(([hash, rows]) =>
          placeOf(hash) < this.baselineShare && rows[side].length ? [rows] : [],
        ),
      );
    this.#baselines.set(side, baseline);
    return count(this.keysOf(subject)).map((differing, index) => ({
      dimension: this.dimensions[index] as Dimension,
      differing,
      baseline: baseline[index] as Counts,
    }));
  }
}

export async function readSurroundings(
  session: Session,
  { table, census }: KeyCounts,
  subjects: readonly SubjectKeys[],
  dimensions: readonly Dimension[],
  extra: readonly Column[],
): Promise<Surroundings> {
  const columns = withKey(table, [...dimensions.map(({ column }) => column), ...extra]);
  const baselineShare = Math.min(1, BASELINE_ROWS / Math.max(census.old.rows, census.new.rows));
  const rows = new Map<string, KeyRows>();
  await Promise.all(
    SIDES.map(async (side) => {
      const own = subjects.filter((subject) => subject.side === side);
      const room = Math.min(listableKeys(table.dialects[side], session.limits), session.limits.leadBudget / 2);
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
  return new Surroundings(rows, columns, dimensions, baselineShare);
}

// Where a subject's keys lie, or some of them.
import type { SegmentFacts } from '../../../model/facts.ts';
import { LEAST_FOR_A_SEGMENT } from '../../../model/standing-out.ts';
import type { Column } from '../../../queries/scan.ts';
import type { Coded } from '../features.ts';
import type { SegmentSample, SubjectKeys } from '../segment-sample.ts';
import { meeting, type Rows } from './condition.ts';
import { concentration, type Found, findSlices } from './search.ts';

/** How much of a group its slice must hold, and how much of the slice the group must fill, to set it apart. */
const APART = { held: 0.5, filled: 0.75 };

function rowsAmong(own: readonly number[], base: readonly number[]): Rows {
  const mine = new Set(own);
  return { own, base, others: base.filter((row) => !mine.has(row)) };
}

export class Locator {
  readonly #sample: SegmentSample;
  readonly #subject: SubjectKeys;
  readonly #barred: ReadonlySet<Column>;
  readonly #rowOf: ReadonlyMap<string, number>;

  /** No condition is on a column that is `barred`. */
  constructor(sample: SegmentSample, subject: SubjectKeys, barred: ReadonlySet<Column> = new Set()) {
    this.#sample = sample;
    this.#subject = subject;
    this.#barred = barred;
    this.#rowOf = sample.rowsOf(subject);
  }

  /** The slices of these keys, starting with any that are `known`. Of the `hidden` keys, nobody can tell if they belong. */
  slices(hashes: readonly string[], { hidden = [], known }: { hidden?: readonly string[]; known?: Found[] } = {}) {
    const own = this.#rows(hashes);
    if (own.length < LEAST_FOR_A_SEGMENT) return [];
    const unclear = new Set(this.#rows(hidden));
    const base = this.#couldDiffer(own).filter((row) => !unclear.has(row));
    return findSlices({ features: this.#features(), rows: rowsAmong(own, base) }, known);
  }

  /** The slices as parts of these keys. */
  measured(hashes: readonly string[], slices: readonly Found[]): SegmentFacts[] {
    const rows = rowsAmong(this.#rows(hashes), this.#sample.baseline(this.#subject.side));
    const sampled = this.#sample.baselineShare < 1 || this.#rowOf.size < this.#subject.total;
    return slices.map((found) => {
      const { share, size } = concentration(rows, found);
      const conditions = found.map(({ feature, place }) => ({ column: feature.column.name, place }));
      return { conditions, share, size, ...(sampled && { sampled }) };
    });
  }

  /** Those of all the subject's keys. */
  segments(): SegmentFacts[] {
    return this.measured(this.#subject.hashes, this.slices(this.#subject.hashes));
  }

  /** Whether these keys have a slice to themselves `among` some that include them. */
  standApart(hashes: readonly string[], among: readonly string[]): boolean {
    const rows = rowsAmong(this.#rows(hashes), this.#rows(among));
    const [found] = rows.own.length < LEAST_FOR_A_SEGMENT ? [] : findSlices({ features: this.#features(), rows });
    const held = found ? meeting(rows.own, found).length : 0;
    return held > APART.held * rows.own.length && held >= APART.filled * meeting(rows.base, found ?? []).length;
  }

  /** Whether most of these keys lie in the slices of some `others`. With no slice, those may be anywhere. */
  lieIn(hashes: readonly string[], others: readonly string[]): boolean {
    const slices = this.slices(others, { hidden: hashes });
    const rows = this.#rows(hashes);
    return slices.length === 0 || 2 * new Set(slices.flatMap((found) => meeting(rows, found))).size > rows.length;
  }

  #rows(hashes: readonly string[]): number[] {
    return hashes.flatMap((hash) => this.#rowOf.get(hash) ?? []);
  }

  #features(): Coded[] {
    return this.#sample.coded(this.#subject.side).filter(({ column }) => !this.#barred.has(column));
  }

  /** A fault that changes only values cannot show where there is none, so those rows say nothing of its slice. */
  #couldDiffer(own: readonly number[]): readonly number[] {
    const { side, subject, hashes, total } = this.#subject;
    // Beyond the last key that is listed, it is not known which rows differ.
    const base = this.#sample.baseline(side, hashes.length < total ? hashes.at(-1) : undefined);
    const name = 'column' in subject ? subject.column : undefined;
    const codes = this.#sample.coded(side).find(({ column }) => column.name === name)?.codes;
    return codes && own.every((row) => codes[row]) ? base.filter((row) => codes[row]) : base;
  }
}
